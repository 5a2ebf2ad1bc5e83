"""One statement denies what the other affirms."""

from memories.extraction.parser.lexicon import nouns
from reflection.rules import likeness
from reflection.rules.findings import OPPOSITE_ATTITUDES, Finding
from reflection.rules.frames import Frame, content, tokens_of
from reflection.rules.lexicon import feelings, grammar, kinds, places
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.synonyms import term, terms
from reflection.rules.values import Value

_DENIES = "One denies what the other states."
_SLIGHT = (
    terms("gym club studio first")
    | grammar.GENERIC
    | grammar.EMPTY
    | grammar.PASTIMES
    | grammar.MEASURES
)
_ATTITUDES = terms("like want trust prefer")
_LOOSE_PARTINGS = terms("leave drop ditch abandon retire close")
_PURSUITS = frozenset(map(term, nouns.PASTIMES | nouns.INSTRUMENTS))
_ENGAGING = terms("do use involve attend")
_ENDING = ("quit", "stopped", "gave", "given")
_PRACTISING = terms("write run play work manage")
_POSSESSING = terms("hold possess carry keep")
_BODIES = terms("band board choir church club committee course group orchestra society team union")
_WITHIN = frozenset({"at", "for", "in", "on", "with"})
_GETTING = terms("get receive")
_BROAD_KINDS = terms("food music sport game drink")
_ABSENT = terms("miss want remember lose")
_WORK_AND_TOOLS = terms("work use")


def denial(earlier: Frame, later: Frame) -> Finding | None:
    if earlier.negated == later.negated:
        return _reversed_preference(earlier, later)
    no, yes = (earlier, later) if earlier.negated else (later, earlier)
    if not (_is_in_force(no, yes, no is later) and _denies(no, yes)):
        return None
    is_converse = no.verb in _GETTING and yes.verb == "send" and yes.subject_words <= no.words
    if not (likeness.same_subject(no, yes) or (is_converse and not no.subject)):
        return Finding("polarity", _DENIES) if _is_retired_tool(no, yes) else None
    is_whole = _replaces(earlier, later)
    if no.verb in _ATTITUDES:
        return Finding("attitude", OPPOSITE_ATTITUDES, is_whole)
    return Finding("polarity", _DENIES, is_whole)


def _is_retired_tool(no: Frame, yes: Frame) -> bool:
    """What the team no longer uses, none of its services does."""
    is_system = any(each.head not in kinds.BEINGS and not each.is_name for each in yes.subject[:1])
    return is_system and no.subject_words == {"team"} and no.verb in {"", "use"} and bool(no.names)


def _replaces(earlier: Frame, later: Frame) -> bool:
    left = earlier.words - _widened(later) - grammar.GENERIC - grammar.HOLDING - {term("active")}
    if not later.negated:
        return not left
    # "No longer eats meat" ends "eats steak".
    return all(kinds.kinds_of(word) & later.words for word in left)


def _is_in_force(no: Frame, yes: Frame, is_later: bool) -> bool:
    """Whether the denial reaches the time that the other speaks of."""
    if no.tense == yes.tense == "intended":
        return "unsure" not in no.cues | yes.cues
    if "intended" in (no.tense, yes.tense) or "sometimes" in no.cues or "former" in yes.cues:
        return False
    if "only" in no.cues and "not" in no.cues:  # "not always"
        return False
    if likeness.at_other_times(no, yes):
        return False
    if no.tense == "present" and not no.cues >= {"never", "perfect"}:
        if likeness.times_of(no) and not _values_of(yes):
            return False
        return yes.tense == "present" or (yes.is_passive and no.is_passive)
    if "never" in no.cues or ("perfect" in no.cues and yes.tense == "past" and not no.subject):
        return not likeness.times_of(no) or bool(likeness.times_of(yes))
    if yes.tense == "present":
        is_report = is_later and bool(no.subject) and no.subject[0].determiner == "the"
        return (yes.is_passive and no.is_passive) or (is_report and not likeness.times_of(no))
    is_one_event = bool(likeness.times_of(no) and likeness.times_of(yes))
    is_definite = bool(no.subject) or any(each.determiner in {"the", "my"} for each in no.rest[:1])
    return is_one_event or ((is_definite or bool(no.names)) and not likeness.times_of(no))


def _widened(frame: Frame) -> frozenset[str]:
    """Its words, and all that follows from them."""
    found = set(frame.words) | {frame.verb}
    for word in tuple(found):
        found |= kinds.kinds_of(word) | grammar.ENTAILED.get(word, frozenset())
    if any(each.facet("weekday") in {"saturday", "sunday"} for each in likeness.times_of(frame)):
        found.add("weekend")
    return frozenset(found)


def _denies(no: Frame, yes: Frame) -> bool:
    affirmed = _widened(yes)
    things = no.words - {no.verb} - ({"life"} if "never" in no.cues else set())
    essential = things - (grammar.GENERIC - no.names)
    if not essential - no.subject_words:
        essential |= things - no.subject_words
    for phrase in no.rest:  # "happy with the price" is not "happy with the support"
        rivals = [each for each in yes.rest if each.link == phrase.link and phrase.link]
        if any(content(each.tokens) - no.words for each in rivals):
            essential |= things & {phrase.head} if len(phrase.words) == 1 else set()
    if no.verb == "like" and _is_other_taste(no, yes, things - affirmed):
        return False
    for word in essential - affirmed:
        is_place = word in places.PLACES and any(places.lies_in(each, word) for each in yes.words)
        if not is_place:
            return False
    if not _verb_fits(no, yes, affirmed) or not _values_fit(no, yes):
        return False
    if "jobless" in no.cues:
        return any(each.link in {"at", "for", "as"} and each.words for each in yes.rest[:2])
    is_bare = not things - no.subject_words and not (
        no.subject and (no.is_passive or _values_of(no))
    )
    if is_bare and (no.verb in grammar.EMPTY | grammar.MANY or not no.verb):
        if "ended" in no.cues and no.verb == yes.verb and no.verb in terms("teach study travel"):
            return True
        # "Does not know" denies nothing in particular, but "does not drink" does.
        return no.verb == "drink" and term("alcohol") in affirmed
    if (yes.words - no.words) & kinds.IMITATIONS and things & kinds.CONTENTS.keys():
        return False
    return bool(things - essential - no.subject_words) or _heads_fit(no, yes)


def _is_other_taste(no: Frame, yes: Frame, unmatched: frozenset[str]) -> bool:
    """Morning meetings are not morning runs, and a sister's favourite is her own."""
    owners = content(token for each in yes.rest[:1] for token in each.owners)
    if term("favourite") in yes.words and (owners & kinds.PEOPLE) - no.words:
        return True
    detail = yes.words - yes.subject_words - no.words - {yes.verb}
    is_unrelated = any(not kinds.kinds_of(word) & no.words for word in detail)
    return bool(unmatched - no.subject_words - _BROAD_KINDS) and is_unrelated


def _verb_fits(no: Frame, yes: Frame, affirmed: frozenset[str]) -> bool:
    asides = (each for each in yes.rest[1:] if each.link != "of")
    is_aside = no.verb in content(tokens_of(asides)) and no.verb != yes.verb
    if no.verb == "go" and yes.verb in {"live", "work", term("locate")}:
        return False
    if no.verb == "use" and yes.verb == "be" and yes.subject and not no.subject:
        return False  # what one does not use may be anything
    if no.verb == "like" and yes.verb in no.words | {"want"} and yes.verb != "like":
        return False  # one can hate cleaning, and clean
    if no.verb == term("consume"):
        return yes.verb in kinds.CONSUMING
    if yes.verb in no.words or (no.verb in affirmed and no.verb not in grammar.EMPTY):
        return not is_aside
    if _is_engaged_in(no, yes) or (no.verb in _GETTING and yes.verb == "send" and yes.subject):
        return True
    if no.verb == "use" and yes.verb == "work" and yes.rest and yes.rest[0].link in {"for", "at"}:
        return False
    if not no.verb:
        is_loose = term(no.verb_word) in _LOOSE_PARTINGS and not no.words & _PURSUITS
        return yes.verb in (_WORK_AND_TOOLS if is_loose else grammar.HOLDING)
    if no.verb in grammar.EMPTY or no.verb in {"own", "use"}:
        return no.verb in affirmed or yes.verb in grammar.HOLDING | {term("include")}
    return no.verb in {"eat", "drink"} and yes.verb in {"have", "order"}


def _is_engaged_in(no: Frame, yes: Frame) -> bool:
    """Whoever does not do a thing at all does not do it in any particular way."""
    is_own = any(
        each.determiner == "my" and not each.owners and content(each.tokens) & no.words
        for each in yes.rest
    )
    if no.verb in {"have", "own"}:
        return yes.verb in _POSSESSING or (is_own and yes.verb not in grammar.PARTING | _ABSENT)
    if no.verb in {"support", "offer", term("include")}:
        return yes.verb == "work" and bool(yes.subject)
    if not no.verb and no.rest and no.rest[0].determiner == "the" and no.rest[0].head in _BODIES:
        return any(each.head == no.rest[0].head and each.link in _WITHIN for each in yes.rest)
    is_wholesale = no.verb in _ENGAGING or (not no.verb and no.verb_word.startswith(_ENDING))
    is_active = yes.verb not in feelings.DETACHED | feelings.AGAINST | {"be"}
    is_direct = yes.verb in _PRACTISING and bool(yes.rest) and yes.rest[0].link in {"", "on"}
    return is_wholesale and (is_active or is_direct)


def _values_of(frame: Frame) -> list[Value]:
    return [token.value for token in tokens_of(frame.subject + frame.rest) if token.value]


def _values_fit(no: Frame, yes: Frame) -> bool:
    """ "Does not have three cats" leaves room for two."""
    given = _values_of(yes)
    return all(
        any(
            each.dimension == token.value.dimension and not each.differs_from(token.value)
            for each in given
        )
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
        is_slight = last.term in _SLIGHT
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
