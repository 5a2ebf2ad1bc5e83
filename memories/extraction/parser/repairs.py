"""Mending the mistakes that a small parser makes again and again."""

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import nouns, verbs, word_set
from memories.extraction.parser.tree import AUXILIARIES, Word

_NAMED_ENTITIES = word_set("GPE LANGUAGE NORP PERSON")
_NOUN_MODIFIERS = ("det", "poss", "amod", "compound", "nummod")
_OBJECTS = ("dobj", "pobj", "attr")


def repair(root: Word, dictionary: Dictionary) -> None:
    _restore_verb(root, dictionary)
    for head, word in list(root.links()):
        if word not in head.children:
            continue
        if word.role == "conj" and head.is_verb:
            _settle_conjunct(head, word, dictionary)
        elif word.role == "conj" and _is_second_predicate(root, head, word):
            head.remove(word, *head.dependents("cc"))
            root.rights.append(word)
            _make_verb(word, dictionary)
        elif word.role in {"xcomp", "ccomp", "advcl"} and word.tag == "VB" and not word.children:
            if head.lemma not in {"help", "go", "let", "make"}:  # "can not eat gluten"
                word.role, word.tag = "dobj", "NN"
        elif word.role == "advmod" and word.lower in {"never", "longer"} and head.is_verb:
            word.role = "neg" if word.lower == "never" or word.lefts else word.role
        _restore_capital(head, word, dictionary)


def _restore_verb(root: Word, dictionary: Dictionary) -> None:
    """A root with a subject is a verb, whatever its tag."""
    subject = root.subject
    if subject is None:
        return
    if not root.is_verb and not root.child(*AUXILIARIES):
        _make_verb(root, dictionary)
    elif root.tag == "VB" and root.carrier is root and subject.tag in {"PRP", "NNS"}:
        root.tag = "VBP"
    elif root.tag == "VBN" and root.carrier is root:
        root.tag = "VBD"


def _make_verb(word: Word, dictionary: Dictionary) -> None:
    if word.lower in verbs.COMMON:
        word.tag, word.lemma = "VBP", word.lower
    elif word.lower.endswith("s") and (lemma := dictionary.verb_behind(word.lower)):
        word.tag, word.lemma = "VBZ", lemma


def _settle_conjunct(verb: Word, word: Word, dictionary: Dictionary) -> None:
    """What is joined to a verb is another verb, or else belongs with the last object."""
    if word.rights and not word.is_verb and not word.dependents(*_NOUN_MODIFIERS):
        _make_verb(word, dictionary)
    is_bare = not word.children and word.lemma not in verbs.COMMON and word.tag in {"VB", "VBP"}
    if word.is_verb and not is_bare:
        return
    before = verb.rights[: verb.rights.index(word)]
    roles = ("acomp",) if word.tag == "JJ" else _OBJECTS
    objects = [last for child in before for last in child.words() if last.role in roles]
    if objects and not word.subject:
        joints = verb.dependents("cc")
        verb.remove(word, *joints)
        objects[-1].rights += [*joints, word]
        word.tag = "NN" if word.is_verb else word.tag


def _is_second_predicate(root: Word, head: Word, word: Word) -> bool:
    """As in "I live in Oslo and work at Acme", where "work" has been joined to "Oslo"."""
    if head.role not in _OBJECTS or word.lefts or root.carrier.tag not in {"VBP", "VBZ"}:
        return False
    preposition = word.child("prep")
    agrees = word.lower.endswith("s") == (root.carrier.tag == "VBZ")
    phrase = f"{word.lemma} {preposition.lower}" if preposition else ""
    return agrees and word.lemma in verbs.COMMON and phrase in verbs.RELATIONS


def _restore_capital(head: Word, word: Word, dictionary: Dictionary) -> None:
    if not (word.text.islower() and word.text.isalpha()) or word.lemma in nouns.TYPES:
        if word.lower in nouns.LANGUAGES and word.tag != "VB":
            word.text = word.text.capitalize()
        return
    is_given_name = word.role in {"oprd", "appos"} and (
        head.lemma in verbs.NAMING or head.lemma in nouns.ACQUAINTANCES | nouns.ANIMALS
    )
    if word.role == "attr" and head.subject and head.subject.lemma == "name":
        is_given_name = True
    is_proper = word.tag == "NNP" and (
        word.entity in _NAMED_ENTITIES
        or (head.lower in {"at", "from", "in", "to"} and not dictionary.knows(word.lower))
    )
    if (is_given_name and not word.children) or is_proper or word.lower in nouns.WEEKDAYS:
        word.text, word.tag = word.text.capitalize(), "NNP"
