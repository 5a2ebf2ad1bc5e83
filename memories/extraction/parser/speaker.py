"""Finding the speaker in a tree."""

from memories.extraction.parser.lexicon import nouns, topics, verbs, word_set
from memories.extraction.parser.tree import Word

_FIRST_PERSON = word_set("i me my myself our ourselves us we")
# What customers do with "your" product, which is then simply the product.
_CUSTOM = word_set("buy download install order purchase subscribe upgrade use")
# Nobody need be shown which one "this project" is, nor, in a chat with a service, "your app".
_AT_HAND = topics.BUSINESS | word_set("""
    codebase company computer headphone job laptop phone plan platform printer repo repository role
    router service software team tool
""")
_OFFERED = _AT_HAND | word_set("""
    interface newsletter price pricing staff support
""")


def settle_pointers(root: Word, *, has_listener: bool) -> None:
    for head, word in list(root.links()):
        is_at_hand = (
            word.lower in {"that", "these", "this"}
            and word.role == "det"
            and head.lemma in _AT_HAND
        )
        is_offered = word.lower == "your" and head.lemma in _OFFERED
        if not has_listener and (is_at_hand or is_offered):
            _make_definite(word)
        elif word.lower == "here" and head.child("dobj") and head.carrier.tag == "VBP":
            head.remove(word)  # "We do not use Jira here"


def mark(root: Word, speaker: str) -> None:
    """Mark the first person. "We" is the speaker's team in talk of work, and else the speaker."""
    words = root.words()
    is_work = root.lemma in verbs.TEAMWORK or any(
        topics.TOPICS.get(word.lemma) in {"work", "technology"} for word in words
    )
    is_customer = root.lemma in _CUSTOM and words[0].lower in {"i", "we"}
    for word in words:
        if _is_own_family(word):
            word.drop("det")
            _own(word, word.lower, "NNS" if word.is_plural else "NN", speaker)
        elif word.lower == "we" and is_work:
            word.lemma = "team"
            _own(word, "team", "NN", speaker)
        elif word.lower == "your" and is_customer:
            _make_definite(word)
        elif word.lower in _FIRST_PERSON and word.tag.startswith("PRP") and word.text != "US":
            word.party = speaker


def mark_in_note(root: Word, speaker: str, *, is_subject: bool) -> None:
    """In a note the speaker is "the user", and "he" or "she" once they are its subject."""
    for word in root.words():
        if is_subject and word.lower in {"he", "her", "his", "she", "their"}:
            if word.role in {"nsubj", "nsubjpass", "poss"}:
                word.party = speaker
        elif _is_the_user(word):
            word.drop("det", "case")
            word.party, word.tag = speaker, "PRP"


def _make_definite(word: Word) -> None:
    word.text, word.lemma, word.tag, word.role = "the", "the", "DT", "det"


def _own(word: Word, text: str, tag: str, speaker: str) -> None:
    word.text, word.tag = text, tag
    word.lefts.insert(0, Word("my", "my", "PRP$", "poss", party=speaker))


def _is_own_family(word: Word) -> bool:
    """As in "Dad lives in York" and "The kids start school"."""
    if word.role not in {"nsubj", "poss"} or word.child("prep", "relcl"):
        return False
    return " ".join(left.lower for left in [*word.lefts, word]) in nouns.HOUSEHOLD


def _is_the_user(word: Word) -> bool:
    if word.lower != "user" or word.role == "compound" or word.child("amod", "compound"):
        return False
    return word.determiner == "the" or (word.text == "User" and not word.determiner)
