"""A lasting opinion, such as "Olives are disgusting", as a claim about whoever holds it."""

from memories.extraction.parser import phrases
from memories.extraction.parser.lexicon import nouns, sentiments, topics, word_set
from memories.extraction.parser.specifics import is_specific, is_vague
from memories.extraction.parser.tree import Word

# Praise of "the" anything else is mostly a compliment on what the listener has shown.
_PRODUCTS = word_set("shopping technology work")
_LASTING_TIMES = word_set("autumn spring summer time winter")
# A longer one is mostly a reflection, and no taste.
_LONGEST_SUBJECT = 5
_SEEMING = word_set("be look taste")


def attributed(verb: Word, speaker: str) -> Word:
    """The clause as "I find olives disgusting", or as it was if it gives no such opinion."""
    thing, quality = verb.subject, verb.child("acomp", "attr")
    if thing is None or quality is None or verb.lemma not in _SEEMING or verb.child("neg"):
        return verb
    if verb.lemma == "look" and thing.lemma not in topics.BUSINESS:
        return verb
    if not verb.is_present or not _is_lasting(verb, thing, quality):
        return verb
    finding = Word("find", "find", "VBP", "ROOT")
    finding.lefts = [Word("I", "i", "PRP", "nsubj", party=speaker)]
    finding.rights = [thing.copy("dobj"), quality.copy("oprd")]
    finding.rights[1].remove(*filter(_is_for_speaker, finding.rights[1].rights))
    first = finding.rights[0].words()[0]
    first.text = first.text if first.is_name or not first.text.istitle() else first.lower
    return finding


def _is_for_speaker(link: Word) -> bool:
    return link.lower == "for" and any(word.party for word in link.rights)


def _is_lasting(verb: Word, thing: Word, quality: Word) -> bool:
    said = {quality.lower, phrases.label(quality)}  # "a bad idea"
    is_scorn = bool(said & sentiments.SCORN)
    if not is_scorn and not said & sentiments.PRAISE:
        return False
    is_dear = thing.lemma in nouns.ACQUAINTANCES and topics.TOPICS.get(thing.lemma) != "work"
    if not (thing.is_noun or thing.tag == "VBG") or is_dear:
        return False
    if thing.entity == "PERSON" and thing.lemma not in topics.TOPICS:
        return False
    if any(phrases.is_time(word) and word.lemma not in _LASTING_TIMES for word in verb.words()):
        return False
    if verb.child("xcomp", "advcl", "ccomp") or not all(
        map(_is_for_speaker, verb.dependents("prep"))
    ):
        return False
    if quality.child("compound", "poss", "relcl", "xcomp") or not (
        is_scorn or all(map(_is_for_speaker, quality.rights))
    ):
        return False
    words = thing.words()
    if len(words) > _LONGEST_SUBJECT:
        return False
    if thing.lemma in topics.BUSINESS or any(
        topics.TOPICS.get(w.lemma) in _PRODUCTS for w in words
    ):
        return True
    if is_vague(thing):
        return False
    return is_scorn or (not thing.determiner and (is_specific(thing) or thing.is_plural))
