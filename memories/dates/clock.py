"""Times of day, and the instants at which days begin in a zone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal

from memories.dates import days
from memories.dates.period import Period
from memories.dates.words import NUMBER, number, pattern

CLOCK = (
    r"(?:(?P<noon>noon|midday)\b|(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d)(?::[0-5]\d)?)?"
    r"(?: ?(?P<half>[ap])(?:m\b|\.m\b(?:\.(?= [a-z]|,))?)|\b(?![.,:]?\d))"
    rf"|(?P<spelled>{NUMBER}))(?P<oclock> o'clock)?"
    r"(?: in the (?P<part>morning|afternoon|evening)\b)?"
)
_CLOCK = pattern(CLOCK)
# "At 3:30" is seldom before dawn, so the small hours need their leading zero.
_TWENTY_FOUR_HOUR = pattern(r"(?:[01]\d|2[0-3]|[89]):")
_OTHER_ZONE = pattern(r" ?(?:utc|gmt|[ecmp][sd]?t|bst|ces?t|ist|jst|aest|\w{1,12} time)\b| ?[-+]\d")


@dataclass(frozen=True, slots=True)
class ClockTime:
    time: time
    precision: Literal["minute", "hour"]
    end: int


def clock_at(folded: str, position: int, part_of_day: str = "") -> ClockTime | None:
    """A time that is sure of its half of the day, and is in the speaker's own zone."""
    match = _CLOCK.match(folded, position)
    if not match or _OTHER_ZONE.match(folded, match.end()):
        return None
    if match["noon"]:
        return ClockTime(time(12), "hour", match.end())
    hour = number(match["hour"] or match["spelled"])
    part = match["part"] or part_of_day
    # Midnight and the small hours belong to the next day.
    if (part == "night" and not 6 <= hour < 12) or (part == "evening" and hour == 12):
        part = ""
    half = match["half"] or (part and ("a" if part == "morning" else "p"))
    if half and 1 <= hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    elif not _TWENTY_FOUR_HOUR.match(match[0]):
        return None
    minute = int(match["minute"] or 0)
    return ClockTime(time(hour, minute), "minute" if match["minute"] else "hour", match.end())


def instant(day: date, at: time, zone: tzinfo | None) -> datetime:
    """By way of UTC, which moves a time that the clocks skipped to one that they showed."""
    return datetime.combine(day, at, zone).astimezone(UTC).astimezone(zone)


def period_from(start: datetime, precision: Literal["minute", "hour"]) -> Period:
    length = timedelta(minutes=1 if precision == "minute" else 60)
    # Python compares times of one zone by their clock faces, which go back once a year.
    end = (start.astimezone(UTC) + length).astimezone(start.tzinfo)
    return Period(start, end if start < end else end.astimezone(UTC), precision)


def label(start: datetime) -> str:
    return f"{start:%H:%M} on {days.day(start.date()).label}"
