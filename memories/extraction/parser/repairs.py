"""Mending the mistakes that a small parser makes again and again.

Most come from words that can be a noun or a verb: "work", "runs", "plans".
"""

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import chatter, nouns, verbs, word_set
from memories.extraction.parser.tree import Word

_NAMED_ENTITIES = word_set("GPE LANGUAGE NORP PERSON")
_NOUN_MODIFIERS = ("det", "poss", "amod", "compound", "nummod", "nmod")
_OBJECTS = ("dobj", "pobj", "attr")
_PARTICLES = word_set("in off on out up")
_NAME_BEARERS = nouns.ACQUAINTANCES | nouns.ANIMALS
_CALENDAR = nouns.WEEKDAYS | nouns.MONTHS - {"march", "may"}


def repaired(root: Word, dictionary: Dictionary) -> Word:
    root = _with_true_root(root, dictionary)
    _settle_tense(root, dictionary)
    _drop_sentence_capital(root.words()[0], dictionary)
    for head, word in list(root.links()):
        if word in head.children:
            _reattach(root, head, word, dictionary)
            _restore_capital(root, head, word, dictionary)
    for _, word in list(root.links()):
        _separate_name(word)
    return root


def _with_true_root(root: Word, dictionary: Dictionary) -> Word:
    auxiliary = root.child("aux")
    if root.subject and auxiliary and auxiliary.lemma == "have" and root.tag in {"NN", "NNS", "VB"}:
        return _promoted(auxiliary, root) if not dictionary.verb_behind(root.lower) else root
    if root.subject:
        _drop_empty_subject(root)
        if not root.is_verb and root.carrier is root:
            _make_verb(root, dictionary)
        return root
    if root.child("expl"):
        return root
    # "My flight lands at six", read as one long noun phrase.
    modifiers = root.dependents(*_NOUN_MODIFIERS)
    if (
        modifiers
        and (_can_be_noun(modifiers[-1]) or root.is_verb)
        and root.rights
        and _verb_form(root, dictionary)
    ):
        root.remove(*modifiers)
        subject = modifiers.pop()
        subject.role, subject.lefts = "nsubj", modifiers + subject.lefts
        subject.tag = subject.tag if _can_be_noun(subject) else "NN"
        root.lefts.append(subject)
        _make_verb(root, dictionary)
        for word in root.dependents("appos"):
            word.role = "dobj"
        return root
    return _verb_inside_compound(root, dictionary) or root


def _drop_empty_subject(verb: Word) -> None:
    """From "It is my birthday tomorrow", "My birthday is tomorrow"."""
    subject, occasion = verb.subject, verb.child("attr")
    if (
        subject
        and subject.lower == "it"
        and occasion
        and occasion.owner
        and occasion.lemma in nouns.YEARLY
    ):
        when = occasion.dependents("npadvmod", "prep")
        occasion.remove(*when)
        verb.remove(occasion)
        verb.rights[:0] = when
        verb.replace(subject, occasion)


def _promoted(auxiliary: Word, root: Word) -> Word:
    """As in "I have type 1 diabetes", where "have" is no auxiliary."""
    position = root.lefts.index(auxiliary)
    auxiliary.lefts, root.lefts = root.lefts[:position], root.lefts[position + 1 :]
    if noun := root.child("dobj"):
        root.remove(noun)
        noun.lefts.insert(0, root)
        noun.rights += root.rights
        root.role, root.tag, root.rights = "compound", "NN", []
        root = noun
    root.role = "dobj"
    auxiliary.role, auxiliary.rights = "ROOT", [root]
    return auxiliary


def _verb_inside_compound(root: Word, dictionary: Dictionary) -> Word | None:
    """As in "Stress triggers migraines", read as a row of nouns."""
    before = [word for child in root.lefts for word in child.words()]
    position = next((i for i, word in enumerate(before) if i and _verb_form(word, dictionary)), 0)
    if not root.is_noun or not position or not _can_be_noun(before[position - 1]):
        return None
    if any(word.role not in _NOUN_MODIFIERS for word in before):
        return None
    for word in before:
        word.lefts, word.rights = [], []
    subject, verb = before[position - 1 : position + 1]
    subject.role, subject.lefts = "nsubj", before[: position - 1]
    root.role, root.lefts = "dobj", before[position + 1 :]
    verb.role, verb.lefts, verb.rights = "ROOT", [subject], [root]
    _make_verb(verb, dictionary)
    return verb


def _can_be_noun(word: Word) -> bool:
    return word.is_noun or word.tag == "VBG"


def _verb_form(word: Word, dictionary: Dictionary) -> bool:
    return word.lower.endswith("s") and dictionary.verb_behind(word.lower) in verbs.COMMON


def _make_verb(word: Word, dictionary: Dictionary) -> None:
    if word.lower in verbs.COMMON:
        word.tag, word.lemma = "VBP", word.lower
    elif word.lower.endswith("s") and (lemma := dictionary.verb_behind(word.lower)):
        word.tag, word.lemma = "VBZ", lemma


def _settle_tense(verb: Word, dictionary: Dictionary) -> None:
    if verb.carrier is not verb or verb.tag not in {"VB", "VBP", "VBN"} or verb.lemma == "be":
        return
    if verb.role == "ROOT" and (subject := verb.subject):
        if verb.tag == "VBN" or (verb.lower in verbs.UNCHANGED_PASTS and subject.tag == "PRP"):
            verb.tag = "VBD"
        elif verb.tag == "VB" and subject.tag in {"PRP", "NNS"}:
            verb.tag = "VBP"
    is_inflected = verb.tag != "VBN" and not dictionary.is_verb(verb.lower)
    if is_inflected and (lemma := dictionary.verb_behind(verb.lower)):
        verb.tag, verb.lemma = "VBZ" if verb.lower.endswith("s") else "VBD", lemma


def _reattach(root: Word, head: Word, word: Word, dictionary: Dictionary) -> None:
    if word.role == "conj" and head.is_verb:
        _settle_conjunct(head, word, dictionary)
    elif word.role == "conj" and _is_second_predicate(root, head, word):
        head.remove(word, *head.dependents("cc"))
        root.rights.append(word)
        _make_verb(word, dictionary)
    elif word.role == "conj" and head.role == "pobj":
        _settle_gapping(root, head, word)
    elif word.role in {"amod", "nmod"} and word.child("conj") and word.lower in nouns.LANGUAGES:
        head.remove(word)  # "French, German and a little Italian"
        last = word.words()[-1]
        last.rights.append(head.copy("conj"))
        head.text, head.lemma, head.lefts, head.rights = word.text, word.lemma, [], word.rights
        if last.lower == "little":
            last.text, last.lemma, last.rights = f"little {last.rights[0].text}", "little", []
    elif word.is_verb and word.role in {"xcomp", "ccomp", "advcl", "acomp"} and not word.lefts:
        if not dictionary.is_verb(word.lower) and not dictionary.verb_behind(word.lower):
            word.role, word.tag = "dobj", "NN"
    elif word.lower == "never" or (word.lower == "longer" and word.child("neg", "advmod")):
        word.role = "neg"
    elif word.role == "compound" and not head.child("poss") and (owner := word.child("poss")):
        word.remove(owner)
        head.lefts.insert(0, owner)
    elif word.role == "prep" and head.is_verb and not word.children and word.lower in _PARTICLES:
        word.role = "prt"
    elif word.role == "appos" and word.lower in {"all", "both"}:
        head.remove(word)


def _settle_conjunct(verb: Word, word: Word, dictionary: Dictionary) -> None:
    """What is joined to a verb is another verb, or else belongs with the last object."""
    if word.rights and not word.is_verb and not word.dependents(*_NOUN_MODIFIERS):
        _make_verb(word, dictionary)
    is_bare = not word.children and word.lemma not in verbs.COMMON and word.tag in {"VB", "VBP"}
    if word.is_verb and not is_bare:
        _settle_tense(word, dictionary)
        return
    before = verb.rights[: verb.rights.index(word)]
    roles = ("acomp", "attr") if word.tag == "JJ" else _OBJECTS
    objects = [last for child in before for last in child.words() if last.role in roles]
    if objects and not word.subject:
        joints = verb.dependents("cc")
        verb.remove(word, *joints)
        objects[-1].rights += [*joints, word]
        word.tag = "NN" if word.is_verb else word.tag


def _settle_gapping(verb: Word, noun: Word, second: Word) -> None:
    """In "use Jira for tickets and Slack for chat", Slack goes with Jira."""
    direct, echo = verb.child("dobj"), second.child("prep")
    link = next((word for word in verb.dependents("prep") if noun in word.rights), None)
    if direct and echo and link and link.lower == echo.lower:
        joints = noun.dependents("cc")
        noun.remove(second, *joints)
        verb.remove(link)
        direct.rights += [link, *joints, second]


def _is_second_predicate(root: Word, head: Word, word: Word) -> bool:
    """As in "I live in Oslo and work at Acme", where "work" has been joined to "Oslo"."""
    if head.role not in _OBJECTS or word.lefts or root.carrier.tag not in {"VBP", "VBZ"}:
        return False
    preposition = word.child("prep")
    agrees = word.lower.endswith("s") == (root.carrier.tag == "VBZ")
    phrase = f"{word.lemma} {preposition.lower}" if preposition else ""
    return agrees and word.lemma in verbs.COMMON and phrase in verbs.RELATIONS


def _separate_name(name: Word) -> None:
    """In "my colleague Ravi" the head is the colleague, whichever the parser chose."""
    role = next((word for word in name.lefts if word.lemma in _NAME_BEARERS), None)
    if not (name.is_name and name.owner and role and role.text.islower()):
        return
    position = name.lefts.index(role)
    given = Word(
        name.text, name.lemma, name.tag, "appos", name.entity, lefts=name.lefts[position + 1 :]
    )
    name.text, name.lemma, name.tag, name.entity = role.text, role.lemma, "NN", ""
    name.lefts, name.rights = name.lefts[:position] + role.lefts, [given, *name.rights]


def _drop_sentence_capital(first: Word, dictionary: Dictionary) -> None:
    may_be_name = first.is_name or first.entity or (first.tag == "NN" and first.role != "compound")
    if (
        first.text.istitle()
        and first.text != "I"
        and not may_be_name
        and dictionary.knows(first.lower)
    ):
        first.text = first.lower


def _restore_capital(root: Word, head: Word, word: Word, dictionary: Dictionary) -> None:
    if word.role.startswith("nsubj") and word.text.istitle() and not dictionary.knows(word.lower):
        word.tag = "NNP" if not word.is_plural and word.tag != "PRP" else word.tag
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
        return head.lemma in verbs.NAMING or head.lemma in _NAME_BEARERS
    if word.role == "attr":
        return head.subject is not None and head.subject.lemma == "name"
    if head.lower == "at" and root.lemma == "work":
        return True
    is_unusual = word.tag == "NNP" or word.entity == "GPE" or not dictionary.knows(word.lower)
    return head.lower in {"at", "from", "in", "to"} and is_unusual and root.lemma in verbs.PLACING
