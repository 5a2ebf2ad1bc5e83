"""One statement denies what the other affirms."""

from reflection.rules import likeness
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame, tokens_of
from reflection.rules.lexicon import grammar, kinds, places
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.synonyms import term, terms

_ATTITUDES = terms("like want trust prefer")
_LOOSE_PARTINGS = terms("leave drop ditch abandon retire")
_WORK_AND_TOOLS = terms("work use")


def denial(earlier: Frame, later: Frame) -> Finding | None:
    if earlier.negated == later.negated:
        return _reversed_preference(earlier, later)
    no, yes = (earlier, later) if earlier.negated else (later, earlier)
    if not (_is_in_force(no, yes) and _denies(no, yes) and likeness.same_subject(no, yes)):
        return None
    is_whole = not (earlier.words - _widened(later) - grammar.GENERIC - grammar.HOLDING)
    if no is later and not no.rest and no.verb:  # "no longer smokes" ends "smokes ten a day"
        is_whole = earlier.verb == no.verb and not earlier.names
    is_whole = is_whole or (no is later and all(kinds.kinds_of(w) & no.words for w in yes.words - {yes.verb}) and bool(yes.rest))
    if no.verb in _ATTITUDES:
        return Finding("attitude", "They give opposite attitudes to the same thing.", is_whole)
    return Finding("polarity", "One denies what the other states.", is_whole)


def _is_in_force(no: Frame, yes: Frame) -> bool:
    """Whether the denial reaches the time that the other speaks of."""
    if "intended" in (no.tense, yes.tense) or "sometimes" in no.cues or "former" in yes.cues:
        return False
    if "only" in no.cues and "not" in no.cues:  # "not always"
        return False
    if likeness.at_other_times(no, yes):
        return False
    if no.tense == "present":
        if likeness.times_of(no) and not likeness.times_of(yes):
            return False
        return yes.tense == "present" or (yes.is_passive and no.is_passive)
    if "never" in no.cues:
        return True
    if yes.tense == "present":
        return yes.is_passive and no.is_passive
    is_one_event = bool(likeness.times_of(no) and likeness.times_of(yes))
    is_definite = bool(no.subject) or any(each.determiner in {"the", "my"} for each in no.rest[:1])
    return is_one_event or ((is_definite or bool(no.names)) and not likeness.times_of(no))


def _widened(frame: Frame) -> frozenset[str]:
    """Its words, and all that follows from them."""
    found = set(frame.words) | {frame.verb}
    for word in tuple(found):
        found |= kinds.kinds_of(word) | grammar.ENTAILED.get(word, frozenset())
    return frozenset(found)


def _denies(no: Frame, yes: Frame) -> bool:
    affirmed = _widened(yes)
    things = no.words - {no.verb}
    essential = things - grammar.GENERIC
    if not essential - no.subject_words:
        essential |= things - no.subject_words
    for word in essential - affirmed:
        is_place = word in places.PLACES and any(places.lies_in(each, word) for each in yes.words)
        if not is_place:
            return False
    if not _verb_fits(no, yes, affirmed) or not _values_fit(no, yes):
        return False
    if "jobless" in no.cues:
        return any(each.link in {"at", "for", "as"} and each.words for each in yes.rest[:1])
    if not things - no.subject_words and (no.verb in grammar.EMPTY | grammar.MANY or not no.verb):
        # "Does not know" denies nothing in particular, but "does not drink" does.
        return no.verb == "drink" and term("alcohol") in affirmed
    if (yes.words - no.words) & kinds.IMITATIONS and things & kinds.CONTENTS.keys():
        return False
    return bool(things - essential - no.subject_words) or _heads_fit(no, yes)


def _verb_fits(no: Frame, yes: Frame, affirmed: frozenset[str]) -> bool:
    if yes.verb in no.words or (no.verb in affirmed and no.verb not in grammar.EMPTY):
        return True
    if not no.verb:
        is_loose = term(no.verb_word) in _LOOSE_PARTINGS
        return yes.verb in (_WORK_AND_TOOLS if is_loose else grammar.HOLDING)
    if no.verb in grammar.EMPTY or no.verb in {"own", "use"}:
        return no.verb in affirmed or yes.verb in grammar.HOLDING
    return no.verb in {"eat", "drink"} and yes.verb in {"have", "order"}


def _values_fit(no: Frame, yes: Frame) -> bool:
    """ "Does not have three cats" leaves room for two."""
    given = [token.value for token in tokens_of(yes.rest) if token.value]
    return all(
        any(each.dimension == token.value.dimension and not each.differs_from(token.value) for each in given)
        for token in tokens_of(phrase for phrase in no.rest if phrase.link not in {"since", "for"})
        if token.value and not (no.tense == "past" and token.value.dimension == "date")
    )


def _heads_fit(no: Frame, yes: Frame) -> bool:
    """Not liking coffee says nothing of coffee cake."""
    for phrase in yes.rest:
        is_mentioned = any(kinds.kinds_of(token.term) & no.words for token in phrase.tokens)
        last = phrase.words[-1] if phrase.words else None
        if not is_mentioned or last is None or last.is_name or last.word in STATES:
            continue
        is_slight = last.term in grammar.GENERIC or last.term in grammar.EMPTY
        if not is_slight and not kinds.kinds_of(last.term) & no.words:
            return False
    return True


def _reversed_preference(earlier: Frame, later: Frame) -> Finding | None:
    if earlier.negated or earlier.tense != "present" or later.tense != "present":
        return None
    if earlier.verb != later.verb or earlier.subject_words != later.subject_words:
        return None
    for first, second in ((earlier, later), (later, earlier)):
        chosen = second.words - second.subject_words - {second.verb} - first.words
        is_firm = second.rejected or second.verb == "prefer"
        if chosen and is_firm and chosen <= first.rejected:
            is_whole = first is later or bool(second.rejected)
            return Finding("attitude", "They prefer the same things in opposite orders.", is_whole)
    return None
