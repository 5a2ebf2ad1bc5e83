"""The same thing with two dates, amounts, codes or kinds."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from reflection.rules import likeness
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame
from reflection.rules.lexicon import grammar, kinds
from reflection.rules.lexicon.synonyms import terms
from reflection.rules.measures import Measure

_HEADS = terms("person employee user seat")
_MONEY = "amount of money"
_TIMES = frozenset({"date", "time", "frequency"})
_UNMARKED = ({"number", "age"}, {"number", _MONEY})
_SETTINGS = terms(
    "late early flight fly plane support answer explanation laptop computer write build"
)
_SELF_EVIDENT_WORDS = terms("turn old pay drive own phone car timezone religion currency live sign")
_CONTACTING = terms("contact email phone call sms mobile receive")
# What was set still holds.
_SETTLING = terms("turn set schedule approve book fix agree confirm plan build write")
_ALIKE = (terms("short concise"), terms("long detailed"))
_YEAR_DAYS = 365
# Over a shorter gap, an age that is one higher is more often a slip than a birthday.
_BIRTHDAY_GAP_DAYS = 90
_MILESTONES = terms("born marry graduate")
_OPEN = terms("open close closed available busy free")


def two_values(
    earlier: Frame, later: Frame, ours: Sequence[Measure], theirs: Sequence[Measure]
) -> tuple[Finding, Measure, Measure] | None:
    if not (ours and theirs and _are_comparable(earlier, later)):
        return None
    differing = list(_differences(ours, theirs))
    if not differing or _explain_each_other([first for first, _ in differing], ours):
        return None
    first, second = differing[0]
    dimension = first.value.dimension
    if dimension in {"number", _MONEY} and (earlier.words ^ later.words) & grammar.NOT_HAVING:
        return None
    apart = {first.word, second.word} | _wording(earlier, later, first, second)
    loosely = apart | (likeness.renamings(earlier, later) if dimension != "date" else set())
    if not likeness.same_topic(earlier, later, loosely, any_verb=dimension not in _TIMES):
        return None
    if not _is_single(earlier, later, first, loosely):
        return None
    covered = {each.value.dimension for each in theirs} | {"frequency"}
    is_whole = likeness.adds_nothing(earlier, later, apart) and all(
        each.value.dimension in covered for each in ours
    )
    return Finding("value", f"They give two values for the {dimension}.", is_whole), first, second


def _explain_each_other(differing: Sequence[Measure], given: Sequence[Measure]) -> bool:
    """Another figure for another year, another price for another quantity."""
    dimensions = {each.value.dimension for each in differing}
    if "time zone" in dimensions and any(each.value.dimension == "time" for each in given):
        return True
    if len(dimensions) > 1:
        return not dimensions <= _TIMES or bool(differing[0].value.facet("recurs"))
    return len({each.of for each in differing}) > 1


def _wording(earlier: Frame, later: Frame, first: Measure, second: Measure) -> set[str]:
    """The words in which two statements of such a value may differ."""
    dimension = first.value.dimension
    found: set[str] = set()
    if dimension in {"email address", "phone number", "channel", "time of day"}:
        found |= _CONTACTING
    if dimension == _MONEY:
        is_fee = first.value.facet("per") and second.value.facet("per")
        if is_fee or (earlier.words & later.words) - grammar.GENERIC:
            found |= {"pay", "cost"}
        if {earlier.verb, later.verb} == {"be", "have"}:
            found.add("budget")
    if dimension == "priority":
        found |= terms("priority severity")
    if dimension == "duration":
        found |= {"end", "valid"}
    odd = (earlier.words ^ later.words) - grammar.GENERIC
    if dimension in _TIMES and len(odd) == 2 and any(odd <= e for e in grammar.ALIKE_FOR_DATES):
        found |= odd
    if "limit" in earlier.words | later.words:
        found |= {"limit", "allow", "support", "accept"}
    if first.word:
        found |= {word for pair in _ALIKE if pair & {first.word, second.word} for word in pair}
        found |= terms(dimension) | {"prefer", "want", "like"} | _SETTINGS
    if first.is_self_evident:
        found |= grammar.MEASURES | _SELF_EVIDENT_WORDS
    return found


def _are_comparable(earlier: Frame, later: Frame) -> bool:
    if "intended" in (earlier.tense, later.tense):
        return (
            earlier.tense == later.tense
            and bool(earlier.subject)
            and "unsure" not in earlier.cues | later.cues
        )
    if earlier.tense == later.tense == "present":
        return True
    if {earlier.verb, later.verb} == {"cost", "pay"}:
        return True
    past = [frame for frame in (earlier, later) if frame.tense == "past"]
    if len(past) == 1:
        # "Was refunded $60" and "the refund is $45".
        is_named = any(past[0].verb in frame.subject_words for frame in (earlier, later))
        return is_named or past[0].verb in _SETTLING
    return all(_happened_once(frame) for frame in past)


def _happened_once(frame: Frame) -> bool:
    is_definite = all(each.determiner != "a" for each in frame.rest)
    if frame.verb == "be" or frame.verb in grammar.EMPTY:
        return bool(frame.subject) and is_definite
    is_particular = bool(frame.subject or frame.names) or any(e.determiner for e in frame.rest)
    return (
        frame.verb in grammar.ONCE and is_definite and (is_particular or frame.verb in _MILESTONES)
    )


def _differences(
    ours: Sequence[Measure], theirs: Sequence[Measure]
) -> Iterator[tuple[Measure, Measure]]:
    for at, first in enumerate(ours):
        rivals = [each for each in theirs if _are_rivals(first, each)]
        peers = [each for each in ours[:at] if _are_rivals(first, each)]
        if len(rivals) > 1 and len(peers) < len(rivals) and first.value.dimension == "time":
            rivals = [rivals[len(peers)]]  # "from 9 to 5"
        if rivals and all(_differ(first, each) for each in rivals):
            yield first, rivals[0]


def _are_rivals(first: Measure, second: Measure) -> bool:
    dimensions = {first.value.dimension, second.value.dimension}
    if len(dimensions) > 1:  # a bare number may be either
        return dimensions in _UNMARKED and not (first.of or second.of)
    links = {first.link, second.link}
    is_bounded = links & {"since", "after", "before"} or links >= {"from", "until"}
    if len(links) > 1 and is_bounded and dimensions <= _TIMES:
        return False
    counted = {first.of, second.of} - {""}
    return (
        len(counted) < 2
        or first.of in second.among
        or second.of in first.among
        or counted <= _HEADS
    )


def _differ(first: Measure, second: Measure) -> bool:
    if first.word and {first.word, second.word} in _ALIKE:
        return False
    if first.word:
        return not (
            first.word in kinds.kinds_of(second.word) or second.word in kinds.kinds_of(first.word)
        )
    ours, theirs = first.value.facet("per"), second.value.facet("per")
    if ours and theirs and ours != theirs:
        return False
    return first.value.differs_from(second.value)


def _is_single(earlier: Frame, later: Frame, measure: Measure, apart: set[str]) -> bool:
    dimension = measure.value.dimension
    shared = (earlier.words & later.words) - apart
    if measure.is_self_evident or (measure.word and shared):
        return True
    if not shared:
        is_fee = dimension == _MONEY and "cost" in earlier.words | later.words
        is_plain = bool(measure.word) or dimension in {"length", "version"} or is_fee
        is_of_one = bool(earlier.subject) and earlier.subject == later.subject
        return is_plain or is_of_one or measure.link == "since"
    if dimension == "date" and earlier.tense == "present":
        # One can swim on Mondays and on Fridays, and fly in May and in June.
        is_habit = not earlier.subject and not shared & (grammar.MEASURES | {"birthday", "born"})
        is_own = any(each.determiner in {"the", "my"} for each in earlier.rest)
        return not (is_habit and not is_own and measure.link != "since") and not shared & _OPEN
    return True


def is_passing_of_time(
    frame: Frame, first: Measure, second: Measure, then: datetime, now: datetime
) -> bool:
    """Whether time alone explains it: people age, and one appointment follows another."""
    gap = (now - then).days
    old, new = first.value, second.value
    is_elapsed = old.dimension == "duration" and first.link == "for"
    if (old.dimension == "age" or is_elapsed) and old.span and new.span:
        years = (new.span[0] - old.span[1]) / (_YEAR_DAYS * 86_400 if is_elapsed else 1)
        return gap >= _BIRTHDAY_GAP_DAYS and 0 < years <= gap / _YEAR_DAYS + 1
    year, month, day = (old.facet(part) for part in ("year", "month", "day"))
    if isinstance(year, int) and isinstance(month, int) and isinstance(day, int):
        has_passed = _parts(then.date()) <= (year, month, day) < _parts(now.date())
        return has_passed and bool(frame.words & grammar.OCCASIONS)
    return False


def _parts(day: date) -> tuple[int, int, int]:
    return day.year, day.month, day.day
