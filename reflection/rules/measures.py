"""The same thing with two dates, amounts, codes or kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from reflection.rules import likeness
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame, Phrase, tokens_of
from reflection.rules.lexicon import attributes, grammar, kinds
from reflection.rules.lexicon.synonyms import term, terms
from reflection.rules.tokens import Token
from reflection.rules.values import Value

_TIMES = frozenset({"date", "time", "frequency"})
_SELF_EVIDENT = frozenset({"age", "email address", "phone number", *kinds.OF_PEOPLE.values()})
_SELF_EVIDENT_WORDS = terms("turn old pay drive own phone car timezone religion currency live sign")
_SETTINGS = terms(
    "late early flight fly plane support answer explanation laptop computer write build"
)
_STYLES = frozenset({"length", "tone", "seat", "theme"})
_CONTACTING = terms("contact email phone call sms mobile receive")
# What was set, or signed, still holds.
_SETTLING = terms("turn set schedule approve book fix agree confirm plan build write")
_UNMARKED = ({"number", "age"}, {"number", "amount of money"})
_OLDEST = 120
_YEAR_DAYS = 365
# Over a shorter gap, an age that is one higher is more often a slip than a birthday.
_BIRTHDAY_GAP_DAYS = 90


@dataclass(frozen=True, slots=True)
class Measure:
    value: Value
    of: str = ""  # what is counted or numbered
    word: str = ""  # the term that gives it, if it is a kind
    link: str = ""
    among: tuple[str, ...] = ()  # the words after a number: "a six-node cluster" counts nodes

    @property
    def is_self_evident(self) -> bool:
        """Whether it needs no other word to say what it is of."""
        return self.value.dimension in _SELF_EVIDENT


def of(frame: Frame) -> Iterator[Measure]:
    if frame.negated or frame.cues & {"listed", "also", "former", "sometimes", "implied"}:
        return
    for phrase in frame.rest:
        if phrase.link in {"who", "which"}:  # it picks out one of several
            return
        for at, token in enumerate(phrase.tokens):
            if token.value and not (phrase.link == "since" and "changed" in frame.cues):
                yield _measure(frame, phrase, at, token.value)
            elif kind := _kind(frame, phrase, token):
                yield Measure(Value(kind, facets=(("kind", token.term),)), word=token.term)


def _measure(frame: Frame, phrase: Phrase, at: int, value: Value) -> Measure:
    if value.dimension != "number" or not value.span:
        return Measure(value, link=phrase.link)
    before = phrase.tokens[at - 1].term if at else ""
    counted = [token.term for token in phrase.tokens[at + 1 :] if not token.value]
    number = value.span[0]
    is_being = frame.verb in {"be", "turn", "age"} and not phrase.link and not counted and not at
    is_alive = not frame.subject or frame.subject[0].head in kinds.BEINGS
    is_named = len(list(tokens_of(frame.subject))) == 1 and not frame.subject[0].determiner
    if before == "age" or (
        is_being and number < _OLDEST and (is_alive or is_named or "age" in frame.words)
    ):
        return Measure(replace(value, dimension="age"))
    if before in attributes.NUMBERED_PLACES:
        return Measure(value, before)
    is_hour = phrase.link in {"at", "by", "until"} or (phrase.link == "to" and frame.verb == "move")
    if is_hour and not counted and number in range(1, 13):
        return Measure(Value("time", facets=(("hour", int(number) % 12), ("minute", 0))))
    return Measure(
        value, counted[-1] if counted else "", link=phrase.link, among=tuple(counted[:1])
    )


def _kind(frame: Frame, phrase: Phrase, token: Token) -> str | None:
    kind = kinds.OF_PEOPLE.get(token.term) or kinds.OF_THINGS.get(token.term)
    if token.word == "window":
        kind = "seat"
    if token.word == "go" and token.is_name:
        kind = "programming language"
    is_chosen = "prefer" in frame.words or "only" in frame.cues
    is_chosen = is_chosen or (kind in _STYLES and frame.verb in {"like", "want"})
    is_many = frame.verb in grammar.MANY or frame.rest[0].head in grammar.MANY
    if kind is None or (is_many and not is_chosen):
        return None
    if kind in kinds.MATTERS_OF_TASTE and not is_chosen:
        return None
    if kind == "nationality":
        return kind if frame.verb == "be" and len(phrase.tokens) == 1 else None
    if kind == "way of travelling":
        return kind if phrase.link in {"by", "on"} and term("commute") in frame.words else None
    if token.term in kinds.OF_PEOPLE:
        return kind
    is_person = not frame.subject or frame.subject[0].head in kinds.PEOPLE
    is_equipment = kind in {"operating system", "browser"} and frame.verb in grammar.HOLDING
    is_look = kind == "colour" and phrase.head in {"eye", "hair", "car"}
    return kind if is_chosen or is_equipment or is_look or not is_person else None


def two_values(
    earlier: Frame, later: Frame, ours: Sequence[Measure], theirs: Sequence[Measure]
) -> tuple[Finding, Measure, Measure] | None:
    if not (ours and theirs and _are_comparable(earlier, later)):
        return None
    differing = list(_differences(ours, theirs))
    if not differing:
        return None
    dimensions = {first.value.dimension for first, _ in differing}
    first, second = differing[0]
    if "time zone" in dimensions and any(each.value.dimension == "time" for each in ours):
        return None
    # Another figure for another time, or another price for another quantity.
    if len(dimensions) > 1 and (not dimensions <= _TIMES or first.value.facet("recurs")):
        return None
    if len(differing) > 1 and len(dimensions) == 1 and first.of != differing[1][0].of:
        return None
    apart = {each.word for each in (first, second)}
    dimension = first.value.dimension
    if dimension in {"email address", "phone number", "channel", "time of day"}:
        apart |= _CONTACTING
    is_fee = bool(first.value.facet("per") and second.value.facet("per"))
    if dimension == "amount of money" and (
        is_fee or (earlier.words & later.words) - grammar.GENERIC
    ):
        apart |= {"pay", "cost"}
    if dimension == "amount of money" and {earlier.verb, later.verb} == {"be", "have"}:
        apart |= {"budget"}
    if "limit" in earlier.words | later.words:
        apart |= {"limit", "allow", "support", "accept"}
    if (
        dimension in {"number", "amount of money"}
        and (earlier.words ^ later.words) & grammar.NOT_HAVING
    ):
        return None
    if dimension in _TIMES:
        odd = (earlier.words ^ later.words) - grammar.GENERIC
        apart |= next(
            (odd for each in grammar.ALIKE_FOR_DATES if len(odd) == 2 and odd <= each), set()
        )
    if dimension == "duration":
        apart |= {"end", "valid"}
    if first.word:
        apart |= terms(dimension) | {"prefer", "want", "like"} | _SETTINGS
    if dimension in _SELF_EVIDENT:
        apart |= grammar.MEASURES | _SELF_EVIDENT_WORDS
    if dimension != "date":
        apart |= likeness.renamings(earlier, later)
    if not likeness.same_topic(earlier, later, apart, any_verb=dimension not in _TIMES):
        return None
    if not _is_single(earlier, later, first, apart):
        return None
    covered = {each.value.dimension for each in theirs}
    is_whole = likeness.adds_nothing(earlier, later, apart) and all(
        each.value.dimension in covered or each.value.dimension == "frequency" for each in ours
    )
    return (
        Finding("value", f"They give different values for the {dimension}.", is_whole),
        first,
        second,
    )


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
    if frame.verb == "be" or frame.verb in grammar.EMPTY:
        return bool(frame.subject) or term("marry") in frame.words
    is_definite = all(each.determiner != "a" for each in frame.rest)
    is_particular = bool(frame.subject or frame.names) or any(e.determiner for e in frame.rest)
    return (
        frame.verb in grammar.ONCE and is_definite and (is_particular or frame.verb in _MILESTONES)
    )


_MILESTONES = terms("born marry graduate")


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
        or counted <= {"person", "employee", "user", "seat"}
    )


def _differ(first: Measure, second: Measure) -> bool:
    if first.word:
        return not (
            first.word in kinds.kinds_of(second.word) or second.word in kinds.kinds_of(first.word)
        )
    if first.value.facet("per") and second.value.facet("per") not in {
        None,
        first.value.facet("per"),
    }:
        return False
    return first.value.differs_from(second.value)


def _is_single(earlier: Frame, later: Frame, measure: Measure, apart: set[str]) -> bool:
    dimension = measure.value.dimension
    shared = (earlier.words & later.words) - apart
    if dimension in _SELF_EVIDENT or (measure.word and shared):
        return True
    if not shared:
        is_fee = dimension == "amount of money" and "cost" in earlier.words | later.words
        return bool(measure.word) or dimension == "length" or measure.link == "since" or is_fee
    if dimension == "date" and earlier.tense == "present":
        # One can swim on Mondays and on Fridays, and fly in May and in June.
        is_habit = not earlier.subject and not shared & (grammar.MEASURES | {"birthday", "born"})
        is_own = any(each.determiner in {"the", "my"} for each in earlier.rest)
        return not (is_habit and not is_own and measure.link != "since") and not shared & _OPEN
    return True


_OPEN = terms("open close closed available busy free")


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
