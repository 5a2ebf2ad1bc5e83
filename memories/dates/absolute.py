"""Dates of the calendar, whole or partial: "3 June 2023", "in March", "next spring", "Q3"."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import TH, relativedelta

from memories.dates import days, lookalikes
from memories.dates.days import Days
from memories.dates.site import WHICH, Reader, Site
from memories.dates.words import (
    DAY,
    MONTH,
    MONTHS,
    ORDINAL,
    SEASON,
    WEEKDAY,
    YEAR,
    any_of,
    number,
)

_HOLIDAYS: dict[str, Callable[[int], date]] = {
    "christmas": lambda year: date(year, 12, 25),
    "xmas": lambda year: date(year, 12, 25),
    "christmas eve": lambda year: date(year, 12, 24),
    "boxing day": lambda year: date(year, 12, 26),
    "new years eve": lambda year: date(year, 12, 31),
    "new years": lambda year: date(year, 1, 1),
    "valentines day": lambda year: date(year, 2, 14),
    "halloween": lambda year: date(year, 10, 31),
    "good friday": lambda year: easter(year) - timedelta(2),
    "easter": easter,
    "easter sunday": easter,
    "easter monday": lambda year: easter(year) + timedelta(1),
    "thanksgiving": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),  # in the US
}


def _year_first(site: Site) -> Days | None:
    if site.lead in ("version", "build", "release"):
        return None
    return days.day(date(int(site["year"]), int(site["month"]), int(site["day"])))


def _year_last(site: Site) -> Days | None:
    month, day = sorted((int(site["first"]), int(site["second"])))
    if (day <= 12 and day != month) or site.lead in ("version", "build", "release"):
        return None
    return days.day(date(int(site["year"]), month, day))


def _day_and_month(site: Site) -> Days | None:
    if not _has_year(site) and (
        lookalikes.is_quantity(site)
        or (site.lead != "on" and lookalikes.month_is_a_common_word(site))
        or (site["day"].isalpha() and not (site.ends_phrase or site["of"]))  # "June first met"
        or (site.lead != "on" and site.view.passage.name_follows(site.match.end()))  # a street
        or site.lead == "a"  # "a third of June"
    ):
        return None
    month, day = MONTHS[site["month"]], number(site["day"])
    return site.pick(lambda year: days.day(date(year, month, day)))


def _days_of_a_month(site: Site) -> Days | None:
    month, first, last = MONTHS[site["month"]], number(site["day"]), number(site["last_day"])
    if first >= last or lookalikes.is_quantity(site) or lookalikes.month_is_a_common_word(site):
        return None
    if site["joiner"] == " and " and site.lead != "between" and last != first + 1:
        return None
    if site.lead == "from" and site.clause.changes_plan:
        return None
    return site.pick(
        lambda year: days.through(*(days.day(date(year, month, day)) for day in (first, last)))
    )


def _day_alone(site: Site) -> Days | None:
    introduced = site.lead in ("on", "by", "until", "till", "since", "before", "after", "for")
    if not (introduced and site.ends_phrase) or site.next_word == "of":
        return None
    # "On the 3rd and 4th floors", "stuck on the second".
    if site["day"].isalpha() or site.next_word in ("and", "or"):
        return None
    day, direction = number(site["day"]), -1 if site.looks_back else 1
    for count in range(3):
        found = site.today + relativedelta(months=count * direction, day=day)
        if found.day == day and (found - site.today).days * direction >= 0:
            return replace(days.day(found), floats=True)
    return None


def _week_of_a_month(site: Site) -> Days | None:
    def occurrence(year: int) -> Days:
        whole = days.month(date(year, MONTHS[site["month"]], 1))
        if site["nth"] == "last":
            first = whole.after - timedelta(7)
        else:
            first = whole.first + timedelta(weeks=number(site["nth"]) - 1)
        label = f"the {site['nth']} week of {whole.label}"
        return Days(first, first + timedelta(7), "week", label, "in")

    return site.pick(occurrence)


def _month(site: Site) -> Days | None:
    if _has_year(site):
        if lookalikes.is_quantity(site):
            return None
    elif (
        not (site.which or lookalikes.is_introduced(site))
        or (site.which and lookalikes.is_common_noun(site))
        or lookalikes.month_is_a_common_word(site)
        or lookalikes.month_is_a_person(site)
    ):
        return None
    return site.pick(lambda year: days.month(date(year, MONTHS[site["month"]], 1)))


def _season(site: Site) -> Days | None:
    if site.which:
        if lookalikes.is_common_noun(site) or site.next_word == "of":
            return None
    elif not _has_year(site):
        introduced = lookalikes.is_introduced(site) or site.lead == "over"
        if not (introduced and site.ends_phrase) or site.next_word == "of":
            return None
        # "I swim in the summer" is every summer, and "after the fall" may well be a tumble.
        if site.clause.tense == "present" and site.lead not in ("since", "until", "by"):
            return None
        if site["season"] in ("fall", "spring") and site.lead in ("after", "before", "from"):
            return None
    return site.pick(lambda year: days.season(site["season"], year, southern=site.view.southern))


def _quarter(site: Site) -> Days | None:
    if not (_has_year(site) or (site["digit"] and lookalikes.is_introduced(site))):
        return None
    index = number(site["digit"] or site["nth"])
    return site.pick(lambda year: days.quarter(date(year, 3 * index, 1)))


def _holiday(site: Site) -> Days | None:
    introduced = site.lead in ("on", "at", "over") or lookalikes.is_introduced(site)
    if site.which:
        if lookalikes.is_common_noun(site):
            return None
    elif not (_has_year(site) or (introduced and site.ends_phrase)):
        return None
    on = _HOLIDAYS[site["holiday"].replace("'", "")]
    return site.pick(lambda year: days.day(on(year)))


def _year(site: Site) -> Days | None:
    return days.year(date(int(site["year"]), 1, 1)) if lookalikes.number_is_a_year(site) else None


def _has_year(site: Site) -> bool:
    return bool(site["year"] or site["which_year"])


_OF_YEAR = rf"(?:,? (?:of |in )?(?:(?P<year>{YEAR})|(?P<which_year>last|this|next) year\b))?"
_MONTH = rf"(?P<month>{MONTH})(?:(?<=\b[a-z]{{3}})(?<!may)\.(?= \d))?"
_ON_WEEKDAY = rf"(?:(?:(?:last|this|next) )?{WEEKDAY},? )?"
_TO_DAY = rf"(?P<joiner> ?- ?| (?:to|until|till|through|and) )(?:the )?(?P<last_day>{DAY})"
_HOLIDAY = any_of(_HOLIDAYS).replace("years", "year'?s").replace("valentines", "valentine'?s")
_NTH = r"(?P<nth>first|second|third|fourth"

# Where two begin at the same word, the longer comes first.
FORMS: list[tuple[str, Reader]] = [
    (r"(?P<year>[12]\d{3})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?=t\d|\b)(?!-\d)", _year_first),
    (rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>{YEAR})(?!-\d)", _year_last),
    (rf"(?P<day>\d\d?)-(?P<month>{MONTH})-(?P<year>{YEAR})", _day_and_month),
    (rf"(?:the )?(?P<day>{DAY}){_TO_DAY} (?:of )?{_MONTH}{_OF_YEAR}", _days_of_a_month),
    (rf"{_MONTH} (?P<day>{DAY}){_TO_DAY}(?! {MONTH}| ?[ap]m){_OF_YEAR}", _days_of_a_month),
    (rf"{_ON_WEEKDAY}(?:the )?(?P<day>{DAY}) (?P<of>of )?{_MONTH}{_OF_YEAR}", _day_and_month),
    (rf"{_ON_WEEKDAY}{_MONTH} (?:the )?(?P<day>{DAY})(?! ?[ap]m\b){_OF_YEAR}", _day_and_month),
    (rf"the {_NTH}|last) week (?:of|in) {_MONTH}{_OF_YEAR}", _week_of_a_month),
    (rf"(?:q(?P<digit>[1-4])|the {_NTH}) quarter)\b{_OF_YEAR}", _quarter),
    (rf"(?:{WEEKDAY},? )?the (?P<day>{ORDINAL})", _day_alone),
    (rf"(?:{WHICH} )?{_MONTH}{_OF_YEAR}", _month),
    (rf"(?:{WHICH} |the )?(?P<season>{SEASON}){_OF_YEAR}", _season),
    (rf"(?:{WHICH} )?(?P<holiday>{_HOLIDAY})(?: day)?\b{_OF_YEAR}", _holiday),
    (rf"(?:the year )?(?P<year>{YEAR})", _year),
]
