"""Whether a clause is worth remembering, and can be understood with nothing around it."""

import re
from enum import StrEnum

from memories.extraction.parser import phrases
from memories.extraction.parser.lexicon import chatter, nouns, topics, verbs, word_set
from memories.extraction.parser.prose import any_of
from memories.extraction.parser.tree import Word

_HEDGE = re.compile(any_of(chatter.HEDGES | {"I think", "I guess", "I believe", "not sure"}), re.I)
_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd")
_INTRANSITIVE = word_set("""
    crash die divorce drink drive expire fail graduate marry meditate move pass resign retire smoke
    snore swim
""")
_GENERAL_TRUTHS = (frozenset(verbs.RELATIONS) | frozenset(verbs.CONVERSES)) - word_set("""
    be_in be_at get have know like love make mean play
""")
_LONGEST_CLAUSE = 40


class Flaw(StrEnum):
    UNCERTAIN = "uncertain"
    UNRESOLVED = "unclear_reference"
    SMALL_TALK = "small_talk"


def is_hedged(text: str) -> bool:
    return _HEDGE.search(text) is not None


def flaw(verb: Word) -> Flaw | None:
    words = verb.words()
    if _is_unreal(verb, words):
        return Flaw.UNCERTAIN
    if any(_is_unresolved(word) for word in words):
        return Flaw.UNRESOLVED
    if len(words) > _LONGEST_CLAUSE or _is_small_talk(verb, words):
        return Flaw.SMALL_TALK
    return None


def action_of(verb: Word) -> Word:
    """The verb that carries the meaning: "visit" in "am going to visit"."""
    inner = verb.child("xcomp")
    if inner and inner.is_verb and not verb.child("dobj") and verb.lemma not in verbs.LIKING:
        return verb if verb.lemma in verbs.DISLIKING else action_of(inner)
    return verb


def _is_unreal(verb: Word, words: list[Word]) -> bool:
    modals = {word.lower for word in words if word.tag == "MD"}
    if modals & chatter.DOUBTFUL_MODALS or ("must" in modals and verb.child("acomp", "attr")):
        return True
    if verb.lemma == "want":
        return action_of(verb).lemma not in verbs.STRIVING or verb.tag == "VBD"
    return any(word.lower in {"almost", "nearly"} for word in verb.lefts)


def _is_unresolved(word: Word) -> bool:
    if word.party or word.referent:
        return False
    if word.tag in {"PRP", "PRP$"}:
        return not word.lower.endswith(("self", "selves")) or word.lower.startswith("your")
    return False


def _points_outside(head: Word, word: Word) -> bool:
    if word.lower not in chatter.POINTERS or word.role in {"mark", "expl"} or word.tag == "WDT":
        return False
    return not (word.role == "det" and phrases.is_time(head) and word.lower in {"this", "these"})


def _is_small_talk(verb: Word, words: list[Word]) -> bool:
    subject = verb.subject or verb.child("attr")
    action = action_of(verb)
    if subject is None or any(_points_outside(head, word) for head, word in verb.links()):
        return True
    if verb.lemma in chatter.IMPRESSIONS or any(
        word.tag in {"WP", "WP$"} and word.role != "nsubj" for word in words
    ):
        return True
    if any(word.lower == "how" for word in words) and action.lemma not in {"learn", "know"}:
        return True
    predicate = [word for child in verb.rights for word in child.words()]
    is_specific = any(_is_specific(word) for word in predicate)
    if _is_empty(action, is_specific=is_specific) or _is_opinion(action, subject):
        return True
    if any(word.party for word in phrases.conjuncts(subject)):
        return _is_passing(verb, action, subject, is_specific=is_specific)
    return not _is_worth_describing(subject, verb, is_specific=is_specific)


def _is_specific(word: Word) -> bool:
    return word.is_name or (word.tag == "CD" and word.lower != "one") or word.lemma in topics.TOPICS


def _is_vague(noun: Word) -> bool:
    if noun.lemma not in chatter.VAGUE or noun.is_name:
        return False
    if noun.child("compound", "nummod") or (noun.lemma == "experience" and noun.child("prep")):
        return False
    content = noun.object_of("of")
    return content is None or noun.lemma not in {"bit", "bunch", "lot", "ton"} or _is_vague(content)


def _is_empty(action: Word, *, is_specific: bool) -> bool:
    """Whether the predicate has nothing to it: "I did", "I learned a lot"."""
    complement = action.child(*_COMPLEMENTS)
    if complement is not None:
        is_span = phrases.is_time(complement) and complement.role == "dobj"
        return _is_vague(complement) or (is_span and not complement.child("nummod", "compound"))
    objects = [word for word in action.words() if word.role == "pobj"]
    if objects and _is_vague(objects[0]):
        return True
    if action.lemma in _INTRANSITIVE or action.lemma in topics.TOPICS:
        return False
    has_more = action.child("prep", "xcomp", "ccomp", "agent", "npadvmod", "advcl", "advmod")
    return has_more is None or (
        has_more.role == "advmod"
        and not is_specific
        and not objects
        and action.lemma in chatter.LIGHT_VERBS | {"be", "go"}
    )


def _is_opinion(action: Word, subject: Word) -> bool:
    complement = action.child("acomp", "attr", "oprd")
    if action.lemma in {"make", "keep", "give", "bring", "help"} and not subject.party:
        affected = action.child("ccomp", "dative", "dobj")
        if affected and (affected.party or (affected.subject and affected.subject.party)):
            return not any(topics.TOPICS.get(word.lemma) == "health" for word in action.words())
    if complement is None:
        return action.tag == "VBN" and action.lower in chatter.MOODS
    if complement.lower in {"good", "bad", "great", "terrible"} and complement.object_of("at"):
        return False
    if complement.lower in {"afraid", "scared"} and complement.object_of("of"):
        return False
    if complement.lower in chatter.OPINIONS:
        return True
    if complement.lower in chatter.MOODS:
        is_person = (
            subject.party or subject.lemma in nouns.ACQUAINTANCES or subject.entity == "PERSON"
        )
        return bool(is_person) or complement.lower in {"fine", "ok", "okay", "here", "there"}
    is_praised = any(word.lower in chatter.OPINIONS for word in complement.dependents("amod"))
    return is_praised and complement.lemma not in nouns.TYPES and complement.lemma != "fan"


def _is_passing(verb: Word, action: Word, subject: Word, *, is_specific: bool) -> bool:
    """For what speakers say of themselves."""
    is_due = verb.lemma == "expect" and verb.tag == "VBG"
    if not is_due and (verb.lemma in chatter.TALKING or action.lemma in chatter.TALKING):
        return not (verb.lemma == "agree" and verb.tag == "VBD" and is_specific)
    if subject.lower == "we" and verb.lemma == "be" and verb.child("attr"):
        return True
    is_dated = any(phrases.is_clock_time(word) for word in verb.words())
    modal = verb.carrier.lower if verb.carrier.tag == "MD" else ""
    is_obliged = modal == "must" or (verb.lemma in {"have", "need", "get"} and action is not verb)
    if is_obliged or verb.lemma == "look":
        return not (is_dated and is_obliged) and not (
            verb.lemma == "look" and verb.object_of("after")
        )
    if modal == "will" and not is_dated and not any(word.is_name for word in verb.words()):
        return True
    return action.lemma in chatter.LIGHT_VERBS and not is_specific and not is_dated


def _is_worth_describing(subject: Word, verb: Word, *, is_specific: bool) -> bool:
    if _is_vague(subject) or (
        subject.lemma in nouns.TIMES and not subject.child("compound", "poss")
    ):
        return (
            subject.lemma in nouns.TIMES
            and any(word.party for word in verb.words())
            and is_specific
        )
    if subject.tag in {"DT", "WDT", "WP", "CD"} and not subject.rights:
        return False
    if subject.is_name or subject.owner:
        return True
    if verb.child("expl"):
        return is_specific
    if subject.determiner == "the":
        is_known = subject.lemma in nouns.TYPES or subject.lemma in nouns.ATTRIBUTES
        return (
            is_specific
            or is_known
            or any(
                word.role in {"compound", "nummod"} or _is_specific(word)
                for word in subject.words()
            )
            or _states_relation(verb)
        )
    return is_specific and verb.lemma != "be" or _states_relation(verb) or _is_definition(verb)


def _states_relation(verb: Word) -> bool:
    head = verb.child("attr", "acomp") or verb
    keys = [head.lemma, *(f"{head.lemma} {word.lower}" for word in head.dependents("prep"))]
    is_ordered = verb.object_of("before", "after", "during") is not None
    return is_ordered or not _GENERAL_TRUTHS.isdisjoint(keys)


def _is_definition(verb: Word) -> bool:
    complement = verb.child("attr")
    if complement is None:
        return any(phrases.is_clock_time(word) for child in verb.rights for word in child.words())
    return (
        verb.subject is not None
        and verb.subject.tag != "VBG"
        and complement.determiner in {"a", "an"}
        and not complement.rights
    )
