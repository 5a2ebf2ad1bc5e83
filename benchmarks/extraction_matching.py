"""When what was extracted agrees with a label.

- A key word matches any word that begins with it, in any case. A number must match whole.
- A statement matches a fact if it has all its key words and its polarity, and can be read alone:
  it holds no "I", "we" or "you", is not cut off after "and" or "the", and names a year if it
  repeats the words of a date. One that is negated must say so in words too, and one with a period
  must overlap a labelled date. Grammar is not judged, nor are words beyond the key ones.
- A triple matches if its relation is an allowed one, its polarity agrees, and each end has the key
  word in its name or an alias. Owners are set aside, so "User's sister" is not "User". `knows` may
  run either way. One that only spells out a possessive ("User" has "User's sister") is not counted
  unless a label requires it.
- A period matches if both its ends are where the label allows: a day is wrong for "in May".

Whatever matches a label is right, and all else is wrong, even a true triple that no label foresaw.
A required label is found if anything matches it, so one statement can find two facts.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from benchmarks.extraction_set import Bounds, DateLabel, FactLabel, Key, Label, TripleLabel
from memories.dates.period import Period
from memories.extraction.contract import RelationType, Statement, Term, Triple

Given = TypeVar("Given")
Expected = TypeVar("Expected", bound=Label)

_WORD = re.compile(r"\w+")
_OWNERS = re.compile(r".*\w['’]s\s")
_NEEDS_CONTEXT = re.compile(r"\b(i|me|my|we|our|you|your)\b", re.IGNORECASE)
_CUT_OFF = re.compile(r"\b(and|but|or|because|an?|the)\W*$")
_YEAR = re.compile(r"\b\d{4}\b")
_NEGATION = re.compile(
    r"\b(no|not|never|neither|nor|none|nobody|cannot|without)\b|n['’]t\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Marks(Generic[Given, Expected]):
    right: list[Given]
    wrong: list[Given]
    found: list[Expected]
    missed: list[Expected]


def mark(
    given: Sequence[Given], labels: Sequence[Expected], matches: Callable[[Given, Expected], bool]
) -> Marks[Given, Expected]:
    right = [each for each in given if any(matches(each, label) for label in labels)]
    required = [label for label in labels if label.required]
    found = [label for label in required if any(matches(each, label) for each in given)]
    return Marks(
        right=right,
        wrong=[each for each in given if each not in right],
        found=found,
        missed=[label for label in required if label not in found],
    )


def statement_matches(statement: Statement, label: FactLabel, dates: Sequence[DateLabel]) -> bool:
    must_deny = label.negated == {True}
    return (
        statement.negated in label.negated
        and not (must_deny and not _NEGATION.search(statement.text))
        and not _NEEDS_CONTEXT.search(statement.text)
        and not _CUT_OFF.search(statement.text)
        and all(_has(statement.text, key) for key in label.keys)
        and _is_soundly_dated(statement, dates)
    )


def _is_soundly_dated(statement: Statement, dates: Sequence[DateLabel]) -> bool:
    text, period = statement.text.lower(), statement.period
    if any(date.words.lower() in text for date in dates) and not _YEAR.search(text):
        return False
    return period is None or any(
        period.start < bounds.ends[1] and period.end > bounds.starts[0]
        for date in dates
        for bounds in date.readings
    )


def is_counted(triple: Triple, labels: Sequence[TripleLabel]) -> bool:
    return not triple.object.name.startswith(f"{triple.subject.name}'s ") or any(
        label.required and triple_matches(triple, label) for label in labels
    )


def triple_matches(triple: Triple, label: TripleLabel) -> bool:
    ends = [(triple.subject, triple.object)]
    if triple.relation == RelationType.KNOWS:
        ends.append((triple.object, triple.subject))
    return (
        triple.relation in label.relations
        and triple.negated in label.negated
        and any(_names(one, label.subject) and _names(other, label.object) for one, other in ends)
    )


def period_matches(period: Period, label: DateLabel) -> bool:
    return any(_within(period, bounds) for bounds in label.readings)


def _within(period: Period, bounds: Bounds) -> bool:
    # On the speaker's clock, so that a week in which the clocks change is still seven days.
    zone = bounds.starts[0].tzinfo
    start, end = period.start.astimezone(zone), period.end.astimezone(zone)
    return (
        bounds.starts[0] <= start <= bounds.starts[1]
        and bounds.ends[0] <= end <= bounds.ends[1]
        and end - start <= bounds.longest
    )


def _names(term: Term, key: Key) -> bool:
    return any(_has(_OWNERS.sub("", name), key) for name in (term.name, *term.aliases))


def _has(text: str, key: Key) -> bool:
    return any(
        word == wanted if wanted.isdigit() else word.startswith(wanted)
        for word in _WORD.findall(text.lower())
        for wanted in key
    )
