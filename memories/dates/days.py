"""Runs of whole days, and what each is called. A day outside the calendar raises an error."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from memories.dates.period import Precision
from memories.dates.words import MONTH_NAMES, SEASONS

ONE_DAY = timedelta(days=1)
THIRDS = ("early", "mid", "late")


@dataclass(frozen=True, slots=True)
class Days:
    first: date
    after: date
    precision: Precision
    label: str  # "May 2023"
    preposition: str  # the one that goes with the label: "in"
    # Named by its place in a cycle alone, as "Friday" and "3 June" are.
    floats: bool = False


def day(when: date) -> Days:
    label = f"{when.day} {MONTH_NAMES[when.month - 1]} {when.year}"
    return Days(when, when + ONE_DAY, "day", label, "on")


def week(inside: date) -> Days:
    monday = inside - timedelta(inside.weekday())
    return Days(monday, monday + timedelta(7), "week", f"the week of {day(monday).label}", "in")


def weekend(in_its_week: date) -> Days:
    saturday = in_its_week + timedelta(5 - in_its_week.weekday())
    label = f"the weekend of {day(saturday).label}"
    return Days(saturday, saturday + timedelta(2), "weekend", label, "on")


def month(inside: date) -> Days:
    label = f"{MONTH_NAMES[inside.month - 1]} {inside.year}"
    return _months(inside.replace(day=1), 1, "month", label)


def quarter(inside: date) -> Days:
    index = (inside.month - 1) // 3
    return _months(date(inside.year, 3 * index + 1, 1), 3, "season", f"Q{index + 1} {inside.year}")


def year(inside: date) -> Days:
    return _months(date(inside.year, 1, 1), 12, "year", str(inside.year))


def season(name: str, starts_in: int, *, southern: bool) -> Days:
    first = date(starts_in, (SEASONS[name] + 6 * southern - 1) % 12 + 1, 1)
    years = f"{starts_in}–{starts_in + 1}" if first.month == 12 else str(starts_in)
    return _months(first, 3, "season", f"the {name} of {years}")


UNITS = {
    "day": (day, relativedelta(days=1)),
    "week": (week, relativedelta(weeks=1)),
    "weekend": (weekend, relativedelta(weeks=1)),
    "fortnight": (week, relativedelta(weeks=2)),
    "month": (month, relativedelta(months=1)),
    "quarter": (quarter, relativedelta(months=3)),
    "year": (year, relativedelta(years=1)),
    "decade": (year, relativedelta(years=10)),
}


def shift(origin: date, count: int, unit: str) -> date:
    return origin + UNITS[unit][1] * count


def unit_away(origin: date, count: int, unit: str) -> Days:
    """The whole week, month or other unit that lies `count` of them from a day."""
    return UNITS[unit][0](shift(origin, count, unit))


def through(first: Days, last: Days) -> Days:
    finer = min(first, last, key=lambda end: end.after - end.first)
    label = f"{first.label} to {last.label}"
    return Days(first.first, last.after, finer.precision, label, "from", first.floats)


def third(whole: Days, which: str) -> Days:
    """The early, mid or late part. It keeps the precision of the whole, which it lies inside."""
    step = {
        "week": relativedelta(days=2),
        "month": relativedelta(days=10),
        "season": relativedelta(months=1),
        "year": relativedelta(months=4),
    }[whole.precision]
    edges = (whole.first, whole.first + step, whole.first + step * 2, whole.after)
    index = THIRDS.index(which)
    if whole.label.startswith("the "):
        label = f"the {('start', 'middle', 'end')[index]} of {whole.label}"
        preposition = "in" if which == "mid" else "at"
    else:
        label, preposition = f"{which}{'-' if which == 'mid' else ' '}{whole.label}", "in"
    return replace(
        whole, first=edges[index], after=edges[index + 1], label=label, preposition=preposition
    )


def _months(first: date, count: int, precision: Precision, label: str) -> Days:
    return Days(first, first + relativedelta(months=count), precision, label, "in")
