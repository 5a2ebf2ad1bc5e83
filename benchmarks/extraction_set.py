"""Read the model-labelled sentences of the extraction benchmark.

A file holds `times`, each a name for a local time and its zone, and `topics`, each a list of items:

    {"at": "wed", "text": "I left Acme last week and I don't miss it",
     "plain": ["user left|quit acme"], "indirect": ["!user miss acme"],
     "triples": ["?!user works_at acme"], "dates": {"last week": "2025-03-03/2025-03-10"}}

An item may also have a `role` (`user` unless given), a `speaker`, an `earlier` turn as a role and
a text, and `lookalikes`: words that look like a date and name none.

- A fact is its key words. It is `plain` if the text states it outright, with its subject, and
  `indirect` if it takes a pronoun, a dropped subject, a side clause or the earlier turn.
- A triple is a key word of the subject, the relation, and a key word of the object. The relation
  `*` stands for the general ones: `related_to`, `has_attribute` and `takes_part_in`.
- A date maps words of the text to a period on the speaker's clock: a year, month or day
  (`2025-03`); a half-open range (`2025-03/2025-06`); a time (`2025-03-12T15:00`), which may last
  up to an hour; `in` one of those, for any part of it; or `2025-02-26~7`, for any period of up to
  seven days that holds that day. Weeks start on Monday, and seasons are meteorological.
- `|` separates alternatives. A leading `?` marks what is true but need not be found; after it,
  `!` marks what is negated, and `~` what can be put either way ("hates", "does not like").
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from memories.extraction.contract import RelationType, Turn

SENTENCES = Path(__file__).parent / "data" / "extraction.json"

_GENERAL = (RelationType.RELATED_TO, RelationType.HAS_ATTRIBUTE, RelationType.TAKES_PART_IN)
_POLARITIES = {"!": frozenset({True}), "~": frozenset({True, False})}
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)

# Any one of these words will do.
Key = tuple[str, ...]


@dataclass(frozen=True)
class Label:
    source: str  # as the file has it
    required: bool


@dataclass(frozen=True)
class FactLabel(Label):
    keys: tuple[Key, ...]
    negated: frozenset[bool]
    plain: bool


@dataclass(frozen=True)
class TripleLabel(Label):
    subject: Key
    relations: frozenset[RelationType]
    object: Key
    negated: frozenset[bool]


@dataclass(frozen=True)
class Bounds:
    """Where a period may start and end, the limits included, and how long it may be."""

    starts: tuple[datetime, datetime]
    ends: tuple[datetime, datetime]
    longest: timedelta = timedelta.max


@dataclass(frozen=True)
class DateLabel(Label):
    words: str
    readings: tuple[Bounds, ...]


@dataclass(frozen=True)
class Item:
    topic: str
    turn: Turn
    earlier: tuple[Turn, ...]
    facts: tuple[FactLabel, ...]
    triples: tuple[TripleLabel, ...]
    dates: tuple[DateLabel, ...]
    lookalikes: tuple[str, ...]


def load(path: Path) -> list[Item]:
    """Read every item, refusing labels that quote words which its text lacks."""
    content = json.loads(path.read_bytes())
    times = {name: _time(*text.split()) for name, text in content["times"].items()}
    return [
        _item(topic, entry, times[entry["at"]])
        for topic, entries in content["topics"].items()
        for entry in entries
    ]


def _time(local: str, zone: str) -> datetime:
    return datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(zone))


def _item(topic: str, entry: dict[str, Any], said_at: datetime) -> Item:
    text, speaker = entry["text"], entry.get("speaker", "")
    dates, lookalikes = entry.get("dates", {}), tuple(entry.get("lookalikes", ()))
    for words in (*dates, *lookalikes):
        if words.removeprefix("?") not in text:
            raise ValueError(f"{text!r} lacks the labelled words {words!r}.")
    earlier: tuple[Turn, ...] = ()
    if "earlier" in entry:
        role, said = entry["earlier"]
        earlier = (Turn(role, speaker if role == "user" else "", said, said_at),)
    return Item(
        topic=topic,
        turn=Turn(entry.get("role", "user"), speaker, text, said_at),
        earlier=earlier,
        facts=tuple(
            fact_label(source, plain=kind == "plain")
            for kind in ("plain", "indirect")
            for source in entry.get(kind, ())
        ),
        triples=tuple(map(triple_label, entry.get("triples", ()))),
        dates=tuple(date_label(words, dates[words], said_at.tzinfo) for words in dates),
        lookalikes=lookalikes,
    )


def fact_label(source: str, *, plain: bool) -> FactLabel:
    required, negated, keys = _marks_and_keys(source)
    return FactLabel(source, required, keys, negated, plain)


def triple_label(source: str) -> TripleLabel:
    required, negated, (subject, names, object_) = _marks_and_keys(source)
    relations = {RelationType(name) for name in names if name != "*"}
    relations.update(_GENERAL if "*" in names else ())
    return TripleLabel(source, required, subject, frozenset(relations), object_, negated)


def _marks_and_keys(source: str) -> tuple[bool, frozenset[bool], tuple[Key, ...]]:
    negated = _POLARITIES.get(source.removeprefix("?")[0], frozenset({False}))
    keys = tuple(tuple(key.split("|")) for key in source.lstrip("?!~").split())
    return not source.startswith("?"), negated, keys


def date_label(words: str, periods: str, zone: tzinfo | None) -> DateLabel:
    readings = tuple(_bounds(period, zone) for period in periods.split("|"))
    return DateLabel(f"{words}: {periods}", not words.startswith("?"), words.lstrip("?"), readings)


def _bounds(period: str, zone: tzinfo | None) -> Bounds:
    if period.startswith("in "):
        whole = _span(period.removeprefix("in "), zone)
        return Bounds(whole, whole)
    period, _, days = period.partition("~")
    start, end = _span(period, zone)
    if days:
        longest = int(days) * _DAY
        return Bounds((end - longest, start), (end, start + longest), longest)
    is_time = "T" in period and "/" not in period
    return Bounds((start, start), (start if is_time else end, end))


def _span(period: str, zone: tzinfo | None) -> tuple[datetime, datetime]:
    if "/" in period:
        first, after = period.split("/")
        return _span(first, zone)[0], _span(after, zone)[0]
    if period.count("-") == 2:
        start = datetime.fromisoformat(period).replace(tzinfo=zone)
        return start, start + (_HOUR if "T" in period else _DAY)
    year, _, month = period.partition("-")
    start = datetime(int(year), int(month or 1), 1, tzinfo=zone)
    if month and start.month < 12:
        return start, start.replace(month=start.month + 1)
    return start, start.replace(year=start.year + 1, month=1)
