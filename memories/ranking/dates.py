"""The days that a query names: "on 3 May 2024", "in March", "last week"."""

import calendar
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

_EPOCH = date(1970, 1, 1)
# A date with no year may mean any of this many years, counting back from this one.
YEARS_BACK = 6
MAX_PERIODS = 24

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # northern
_DAYS_AGO = {"today": 0, "this morning": 0, "tonight": 0, "yesterday": 1, "last night": 1}
_DAYS_AGO |= {"day before yesterday": 2, "今天": 0, "今日": 0, "昨天": 1, "昨日": 1, "前天": 2}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_OF_YEAR = rf"(?:,? ?|,? of ){_YEAR}\b"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|a couple of|a few|few|{'|'.join(_NUMBERS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"


@dataclass(frozen=True, slots=True)
class Period:
    """Half-open, in days since 1970."""

    start: int
    end: int


Fields = dict[str, str]
Reader = Callable[[Fields, date], Iterator[Period]]


def periods_in(text: str, today: date) -> tuple[tuple[Period, ...], str]:
    """Every period that a folded text may mean, and the words that named them."""
    if not _HINT.search(text):
        return (), ""
    periods: list[Period] = []
    phrases = []
    looks_back = bool(_PAST_TENSE.search(text))
    for pattern, read in _FORMS:
        for match in pattern.finditer(text):
            # "What should I cook today?" does not ask for what was said today.
            if not (looks_back or _SURELY_PAST.search(match.group())):
                continue
            periods.extend(read({k: v for k, v in match.groupdict().items() if v}, today))
            # Blanked, so that the year of a full date is not read again as a whole year.
            text = text.replace(match.group(), " ", 1)
            phrases.append(match.group())
    return tuple(dict.fromkeys(periods))[:MAX_PERIODS], " ".join(phrases)


def _days(first: date, count: int) -> Period:
    start = (first - _EPOCH).days
    return Period(start, start + count)


def _months(year: int, month: int, count: int) -> Period:
    """`count` months from a month that may lie outside 1 to 12."""
    first, after = (
        date(year + index // 12, index % 12 + 1, 1) for index in (month - 1, month - 1 + count)
    )
    return _days(first, (after - first).days)


def _calendar_date(fields: Fields, today: date) -> Iterator[Period]:
    name = fields["month"]
    month = int(name) if name.isdigit() else _MONTHS.index(name[:3]) + 1
    if not 1 <= month <= 12:
        return
    for year in _years(fields, today):
        if "day" not in fields:
            yield _months(year, month, 1)
        elif 1 <= (day := int(fields["day"])) <= calendar.monthrange(year, month)[1]:
            yield _days(date(year, month, day), 1)


def _either_way_round(fields: Fields, today: date) -> Iterator[Period]:
    for day, month in (("first", "second"), ("second", "first")):
        yield from _calendar_date(fields | {"day": fields[day], "month": fields[month]}, today)


def _years(fields: Fields, today: date) -> range:
    if "year" in fields:
        return range(int(fields["year"]), int(fields["year"]) + 1)
    return range(today.year - YEARS_BACK + 1, today.year + 1)


def _whole_year(fields: Fields, today: date) -> Iterator[Period]:
    yield _months(int(fields["year"]), 1, 12)


def _season(fields: Fields, today: date) -> Iterator[Period]:
    month = _SEASONS[fields["season"]]
    if "year" in fields:
        yield _months(int(fields["year"]), month, 3)
        if month == 12:  # a winter is known by either of its years
            yield _months(int(fields["year"]) - 1, month, 3)
        return
    seasons = (_months(today.year - back, month, 3) for back in range(3))
    now = _days(today, 1).start
    yield next(s for s in seasons if (s.end if fields["which"] == "last" else s.start) <= now)


def _named_day(fields: Fields, today: date) -> Iterator[Period]:
    yield _days(today - timedelta(_DAYS_AGO[fields["name"]]), 1)


def _weekday(fields: Fields, today: date) -> Iterator[Period]:
    back = (today.weekday() - _WEEKDAYS.index(fields["name"])) % 7 or 7
    yield _days(today - timedelta(back), 1)


def _this_or_last(fields: Fields, today: date) -> Iterator[Period]:
    back = int(fields["which"] == "last")
    monday = today - timedelta(today.weekday() + 7 * back)
    yield {
        "week": _days(monday, 7),
        "weekend": _days(monday + timedelta(5), 2),
        "month": _months(today.year, today.month - back, 1),
        "year": _months(today.year - back, 1, 12),
    }[fields["unit"]]


def _length(fields: Fields) -> int:
    word = fields.get("count", "a")
    if word.isdigit():
        count = int(word)
    elif word in _NUMBERS:
        count = _NUMBERS.index(word) + 1
    else:
        count = 3 if "few" in word else 2 if "couple" in word else 1
    return count * _UNIT_DAYS[fields["unit"]]


def _ago(fields: Fields, today: date) -> Iterator[Period]:
    middle = _days(today, 1).start - _length(fields)
    vagueness = _UNIT_DAYS[fields["unit"]] * (3 if "few" in fields["count"] else 1) // 2
    yield Period(middle - vagueness, middle + vagueness + 1)


def _until_now(fields: Fields, today: date) -> Iterator[Period]:
    now = _days(today, 1)
    yield Period(now.start - _length(fields), now.end)


# The most exact forms come first.
_READERS: list[tuple[str, Reader]] = [
    (rf"\b{_YEAR}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)", _calendar_date),
    (rf"\b(?P<first>\d\d?)[./](?P<second>\d\d?)[./]{_YEAR}\b", _either_way_round),
    (rf"(?:{_YEAR}年)?(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号])?", _calendar_date),
    (rf"\b{_DAY} (?:of )?{_MONTH}(?:{_OF_YEAR})?", _calendar_date),
    (rf"\b{_MONTH} (?:the )?{_DAY}(?:{_OF_YEAR})?", _calendar_date),
    (rf"\b{_MONTH}{_OF_YEAR}", _calendar_date),
    (rf"\b(?:in|during|of|last|this|early|mid|late|around)[ -]{_MONTH}", _calendar_date),
    (rf"\b{_SEASON}{_OF_YEAR}", _season),
    (rf"\b(?P<which>last|this) {_SEASON}\b", _season),
    (rf"\b(?:in|during|of|from|around|early|late) {_YEAR}\b", _whole_year),
    (rf"{_YEAR}年", _whole_year),
    (rf"\b{_COUNT} {_UNIT} ago\b", _ago),
    (rf"\b(?:past|the last) (?:{_COUNT} )?{_UNIT}\b(?! of)", _until_now),
    (r"\b(?P<which>last|this) (?P<unit>weekend|week|month|year)\b(?! of)", _this_or_last),
    (rf"\b(?:last|on) (?P<name>{'|'.join(_WEEKDAYS)})\b(?!,? +(?:before|after))", _weekday),
    (rf"(?<![a-z])(?P<name>{'|'.join(_DAYS_AGO)})(?![a-z])", _named_day),
]
_FORMS = [(re.compile(pattern, re.ASCII), read) for pattern, read in _READERS]
# Most queries name no time, and one search is cheaper than all of the above.
_HINT = re.compile("|".join([r"\d", *_MONTHS, "day", "last", "this", "past", "ago", *_DAYS_AGO]))
_PAST_TENSE = re.compile(
    r"\b(?:did|was|were|had|said|told|from|(?!need)\w\w+ed)\b|[了过過说說聊]|った|した"
)
_SURELY_PAST = re.compile(r"\d{4}|last|past|ago|yesterday|[昨前]")
