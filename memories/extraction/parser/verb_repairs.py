"""Finding the verb where the parser has taken it for a noun: "work", "runs", "plans"."""

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import verbs
from memories.extraction.parser.tree import NOUN_MODIFIERS, Word


def true_root(root: Word, dictionary: Dictionary) -> Word:
    _lift_subject(root)
    if verb := _verb_after_pronoun(root):
        return verb
    if root.subject is None:
        if root.child("expl"):
            return root
        return (
            _verb_after_nouns(root, dictionary) or _verb_inside_compound(root, dictionary) or root
        )
    auxiliary = root.child("aux")
    is_uninflected = root.tag in {"NN", "NNS", "VB"} and not dictionary.verb_behind(root.lower)
    if auxiliary and auxiliary.lemma == "have" and auxiliary in root.lefts and is_uninflected:
        return _promoted(auxiliary, root)
    if not root.is_verb and root.carrier is root:
        make_verb(root, dictionary)
    return root


def _lift_subject(root: Word) -> None:
    """The parser at times hangs the subject on the auxiliary: "We are married"."""
    auxiliary = root.carrier
    if root.subject is None and auxiliary in root.lefts and auxiliary.subject in auxiliary.lefts:
        position = root.lefts.index(auxiliary)
        root.lefts[position:position], auxiliary.lefts = auxiliary.lefts, []


def _verb_after_pronoun(root: Word) -> Word | None:
    """As in "I cycle to work", where "cycle" has been taken for a noun."""
    words = root.words()
    if len(words) < 2 or words[0].lower not in {"i", "we"}:
        return None
    liking = next((w for w in root.lefts if w.lower in verbs.ATTITUDES), None)
    if liking and liking.role in {"aux", "parataxis"}:  # "I hate cooking"
        position = root.lefts.index(liking)
        liking.lefts[:0], root.lefts = root.lefts[:position], root.lefts[position + 1 :]
        liking.role, liking.rights = "ROOT", [root]
        liking.tag = "VB" if liking.child("aux") else "VBP"
        root.role = "xcomp" if root.is_verb else "dobj"
        return liking
    if words[1] is not root:
        return None
    if root.is_verb or root.lower not in verbs.COMMON:
        return None
    words[0].role, root.tag, root.lemma = "nsubj", "VBP", root.lower
    for word in root.dependents("appos"):
        word.role = "dobj"
    return root


def make_verb(word: Word, dictionary: Dictionary) -> None:
    if word.lower in verbs.COMMON:
        word.tag, word.lemma = "VBP", word.lower
    elif word.lower.endswith("s") and (lemma := dictionary.verb_behind(word.lower)):
        word.tag, word.lemma = "VBZ", lemma


def settle_tense(verb: Word, dictionary: Dictionary) -> None:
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


def _verb_after_nouns(root: Word, dictionary: Dictionary) -> Word | None:
    """As in "My flight lands at six", read as one long noun phrase."""
    modifiers = root.dependents(*NOUN_MODIFIERS)
    if not (modifiers and root.rights and _may_be_verb(root, dictionary)):
        return None
    if not (_can_be_noun(modifiers[-1]) or root.is_verb):
        return None
    root.remove(*modifiers)
    subject = modifiers.pop()
    subject.role, subject.lefts = "nsubj", modifiers + subject.lefts
    subject.tag = subject.tag if _can_be_noun(subject) else "NN"
    root.lefts.append(subject)
    make_verb(root, dictionary)
    for word in root.dependents("appos"):
        word.role = "dobj"
    return root


def _verb_inside_compound(root: Word, dictionary: Dictionary) -> Word | None:
    """As in "Stress triggers migraines", read as a row of nouns."""
    before = [word for child in root.lefts for word in child.words()]
    position = next((i for i, word in enumerate(before) if i and _may_be_verb(word, dictionary)), 0)
    if not root.is_noun or not position or not _can_be_noun(before[position - 1]):
        return None
    if any(word.role not in NOUN_MODIFIERS for word in before):
        return None
    for word in before:
        word.lefts, word.rights = [], []
    subject, verb = before[position - 1 : position + 1]
    subject.role, subject.lefts = "nsubj", before[: position - 1]
    root.role, root.lefts = "dobj", before[position + 1 :]
    verb.role, verb.lefts, verb.rights = "ROOT", [subject], [root]
    make_verb(verb, dictionary)
    return verb


def _can_be_noun(word: Word) -> bool:
    return word.is_noun or word.tag == "VBG"


def _may_be_verb(word: Word, dictionary: Dictionary) -> bool:
    return word.lower.endswith("s") and dictionary.verb_behind(word.lower) in verbs.COMMON
