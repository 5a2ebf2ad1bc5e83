"""Giving capitals to names that were typed without, and to nothing else."""

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import chatter, nouns, verbs, word_set
from memories.extraction.parser.tree import Word

_NAMED_ENTITIES = word_set("GPE LANGUAGE NORP PERSON")
_CALENDAR = nouns.WEEKDAYS | nouns.MONTHS - {"march", "may"}


def drop_sentence_capital(first: Word, dictionary: Dictionary) -> None:
    may_be_name = first.is_name or first.entity or (first.tag == "NN" and first.role != "compound")
    if (
        first.text.istitle()
        and first.text != "I"
        and not may_be_name
        and dictionary.knows(first.lower)
    ):
        first.text = first.lower


def restore_capital(root: Word, head: Word, word: Word, dictionary: Dictionary) -> None:
    if word.role.startswith("nsubj") and word.text.istitle() and not dictionary.knows(word.lower):
        word.tag = "NNP" if not word.is_plural and word.tag != "PRP" else word.tag
    if word.is_noun and word.text.istitle() and word.entity in {"GPE", "PERSON"}:
        word.tag = "NNP"
    if not (word.text.islower() and word.text.isalpha()):
        return
    if word.lower in nouns.LANGUAGES - {"polish"}:
        word.text = word.text.capitalize()
    elif word.lower in _CALENDAR or _is_uncapitalised_name(root, head, word, dictionary):
        word.text, word.tag = word.text.capitalize(), "NNP"


def _is_uncapitalised_name(root: Word, head: Word, word: Word, dictionary: Dictionary) -> bool:
    if word.lemma in nouns.TYPES or word.lemma in nouns.TIMES or word.lemma in chatter.VAGUE:
        return False
    if word.tag == "NNP" and word.entity in _NAMED_ENTITIES:
        return True
    if word.children or not word.is_noun:
        return False
    if word.role in {"oprd", "appos"}:
        return head.lemma in verbs.NAMING or head.lemma in nouns.NAME_BEARERS
    if word.role == "attr":
        return head.subject is not None and head.subject.lemma == "name"
    if head.lower == "at" and root.lemma == "work" and root.subject and not root.subject.determiner:
        return True
    is_unusual = word.tag == "NNP" or word.entity == "GPE" or not dictionary.knows(word.lower)
    return head.lower in {"at", "from", "in", "to"} and is_unusual and root.lemma in verbs.PLACING
