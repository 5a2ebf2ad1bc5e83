"""Dates, amounts and codes, in a form in which two wordings of one value agree."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from memories.dates.words import MONTHS, WEEKDAY_NAMES, any_of

# "About 100" is taken to allow 85 to 115, as rounding in speech does.
_ROUGHLY = 0.15
# A height in feet and one in centimetres are each rounded.
_CONVERSION_ERROR = 0.015


@dataclass(frozen=True, slots=True)
class Value:
    dimension: str
    span: tuple[float, float] | None = None
    # What is known of it. "In March" has a month and no day, and so agrees with "on 3 March".
    facets: tuple[tuple[str, object], ...] = ()
    unit: str = ""  # values in different units cannot be compared

    def differs_from(self, other: "Value") -> bool:
        if self.unit and other.unit and self.unit != other.unit:
            return False
        if self.span and other.span:
            return self.span[1] < other.span[0] or other.span[1] < self.span[0]
        known = dict(other.facets)
        return any(known.get(name, part) != part for name, part in self.facets)

    def facet(self, name: str) -> object:
        return dict(self.facets).get(name)


_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_ONES.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "million": 10**6}
_SCALES |= {"billion": 10**9, "k": 10**3, "m": 10**6, "bn": 10**9}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_WEEKDAYS = " ".join(WEEKDAY_NAMES)
_DAY = 86_400
_UNITS: dict[str, dict[str, float]] = {
    "duration": {
        "ms|milliseconds?": 0.001, "seconds?|secs?": 1, "minutes?|mins?": 60, "hours?|hrs?|h": 3600,
        "(?:business |working )?days?": _DAY, "weeks?": 7 * _DAY, "fortnights?": 14 * _DAY,
        "months?": 30.4 * _DAY, "quarters?": 91.3 * _DAY, "years?|yrs?": 365 * _DAY,
        "decades?": 3650 * _DAY,
    },
    "weight": {"kg|kilos?|kilograms?": 1, "lbs?": 0.4536, "grams?|g": 0.001, "mg": 1e-6},
    "length": {
        "cm|centimet(?:re|er)s?": 0.01, "met(?:re|er)s?": 1, "km|kilomet(?:re|er)s?": 1000,
        "miles?": 1609, "feet|foot|ft": 0.3048, "inch(?:es)?": 0.0254,
    },
    "capacity": {"kb": 1e3, "mb|megabytes?": 1e6, "gb|gigabytes?": 1e9, "tb|terabytes?": 1e12},
    "percentage": {"%|percent|per cent": 1},
}  # fmt: skip
_CURRENCIES = {"$": r"\$|dollars?|usd|bucks", "€": "€|euros?|eur", "£": "£|pounds?|gbp|quid"}
_EVERY = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "night": "day"}
_EVERY |= {"fortnightly": "fortnight", "biweekly": "fortnight", "monthly": "month"}
_EVERY |= {"quarterly": "quarter", "yearly": "year", "annually": "year", "annual": "year"}


def _any(listing: str) -> str:
    return any_of(listing.split())


_SMALL = rf"(?:(?:{_any(_TENS)})(?:[- ](?:{_any(_ONES)}))?|{_any(_ONES)})\b"
_SCALE = r"(?:dozen|hundred|thousand|grand|million|billion)\b"
_NUMBER = (
    rf"(?:\d{{1,12}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,6}})?(?:(?:k|m|bn)\b)?|{_SMALL}|a(?= {_SCALE}))"
    rf"(?: {_SCALE}){{0,2}}"
)
_BOUND = (
    r"(?:(?P<rough>about|around|roughly|approximately|nearly|almost|~) ?"
    r"|(?P<over>over|more than|at least|above) |(?P<under>under|less than|fewer than|below) )?"
)
_MONTH = rf"(?P<month>{any_of(MONTHS)})\b"
_NTH = rf"(?P<day>\d\d?(?:st|nd|rd|th)?|{_any(_ORDINALS)})\b"
_YEAR = r"(?:,? (?:of )?(?P<year>(?:19|20)\d\d)\b)?"
_PART = r"(?:the (?P<part>week|weekend|night|morning|afternoon|evening) of )?"
_ON = rf"{_PART}(?:(?:{_any(_WEEKDAYS)}),? )?"
_PERIOD = "second|minute|hour|day|night|week|fortnight|month|quarter|year"
_PER = (
    rf"(?:(?: per | an? | each | every | ?/ ?)(?P<per>{_PERIOD})\b| (?P<ly>{'|'.join(_EVERY)})\b)?"
)
_UNIT = "|".join(pattern for units in _UNITS.values() for pattern in units)
_Match = re.Match[str]


def _number(text: str) -> float:
    total = Decimal()  # as a float, 4.1 million falls short of 4,100,000
    for part in re.findall(r"[\d.]+|[a-z]+", text.lower().replace(",", "")):
        if part in _SCALES:
            total = (total or Decimal(1)) * _SCALES[part]
        else:
            total += Decimal(part if part[0].isdigit() else _NUMBERS.get(part, 0))
    return float(total)


def _facets(dimension: str, **parts: object) -> Value:
    return Value(dimension, facets=tuple(each for each in parts.items() if each[1] is not None))


def _ordinal(text: str) -> int:
    names = _ORDINALS.split()
    return names.index(text.lower()) + 1 if text.isalpha() else int(text.rstrip("stndrhSTNDRH"))


def _date(match: _Match) -> Value | None:
    parts = match.groupdict()
    name, year = parts.get("month"), parts.get("year")
    # Alone, these are more often a verb or somebody's name.
    if match[0] == name and name != "May" and (name == "march" or len(name) == 3):
        return None
    month = None
    if name:
        month = int(name) if name.isdigit() else MONTHS[name.lower()]
    is_vague = parts.get("part") in {"week", "weekend"}
    day = _ordinal(parts["day"]) if parts.get("day") and not is_vague else None
    return _facets(
        "date",
        year=int(year) if year else None,
        quarter=(month + 2) // 3 if month else int(parts.get("quarter") or 0) or None,
        month=month,
        day=day,
        either_way=frozenset({day, month}) if day and month else None,
    )


def _slashed_date(match: _Match) -> Value:
    """Nothing says whether the day or the month comes first."""
    year = int(match[3]) if len(match[3]) == 4 else None
    return _facets("date", year=year, either_way=frozenset({int(match[1]), int(match[2])}))


def _weekday(match: _Match) -> Value:
    recurs = True if match["every"] or match["plural"] else None
    return _facets("date", weekday=match["name"].lower(), recurs=recurs)


def _clock(match: _Match) -> Value:
    parts = match.groupdict()
    hour = int(_number(parts["hour"])) if parts.get("hour") else 12
    half = (parts.get("half") or "").lower()[:1] or None
    if daytime := parts.get("daytime"):
        half = "a" if daytime.lower() == "morning" else "p"
    if hour > 12 or match[0].lower() in {"noon", "midday"}:
        half = "p"
    minute = 30 if parts.get("past") else int(parts.get("minute") or 0)
    return _facets("time", hour=hour % 12, minute=minute, half=half)


def _amount(match: _Match) -> Value:
    parts = match.groupdict()
    low = high = _number(parts["number"]) if parts["number"].lower() not in {"a", "an"} else 1
    if parts.get("upper"):
        high = max(low, _number(parts["upper"]))
    dimension, unit, error = "number", "", 0.0
    if money := parts.get("sign") or parts.get("currency"):
        dimension = "amount of money"
        unit = next(sign for sign, names in _CURRENCIES.items() if re.fullmatch(names, money, re.I))
    elif parts.get("old"):
        dimension = "age"
    elif parts.get("unit"):
        dimension, factor = _measure(parts["unit"])
        low, high = low * factor, high * factor
        error = _CONVERSION_ERROR if dimension != "percentage" and factor != 1 else 0
    error = _ROUGHLY if parts.get("rough") else error
    span = (
        -math.inf if parts.get("under") else low * (1 - error),
        math.inf if parts.get("over") else high * (1 + error),
    )
    per = (parts.get("per") or parts.get("ly") or "").lower()
    return Value(dimension, span, (("per", _EVERY.get(per, per)),) if per else (), unit)


def _measure(unit: str) -> tuple[str, float]:
    return next(
        (dimension, factor)
        for dimension, units in _UNITS.items()
        for pattern, factor in units.items()
        if re.fullmatch(pattern, unit, re.I)
    )


def _height(match: _Match) -> Value:
    metres = int(match[1]) * 0.3048 + int(match[2]) * 0.0254
    return Value("length", (metres - 0.012, metres + 0.012))


def _frequency(match: _Match) -> Value:
    parts = match.groupdict()
    period = parts["period"].lower()
    seconds = _measure(_EVERY.get(period, period))[1]
    times = (parts.get("times") or "once").lower()
    seconds /= {"once": 1, "twice": 2}.get(times) or _number(times.removesuffix(" times")) or 1
    if gap := parts.get("gap"):
        seconds *= 2 if gap.lower() == "other" else _number(gap)
    return Value("frequency", (seconds * 0.98, seconds * 1.02))


def _rank(match: _Match) -> Value:
    return Value("number", (_ordinal(match[0]),) * 2, unit="rank")


def version(text: str) -> Value:
    return Value("version", facets=tuple((str(n), part) for n, part in enumerate(text.split("."))))


def _version(match: _Match) -> Value:
    return version(match[1])


def _code(dimension: str) -> Callable[[_Match], Value]:
    return lambda match: _facets(dimension, text=match[0].lower())


def _phone(match: _Match) -> Value | None:
    digits = re.sub(r"\D", "", match[0])
    return _facets("phone number", ending=digits[-7:]) if len(digits) >= 7 else None


_HALF = r"(?P<half>[ap])\.?m\b"
_DAYTIME = r"(?:early |late )?(?P<daytime>morning|afternoon|evening)s?"
_SHAPES: list[tuple[str, Callable[[_Match], Value | None]]] = [
    (r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", _code("email address")),
    (r"https?://\S*[\w/]", _code("web address")),
    (r"\d{1,3}(?:\.\d{1,3}){3}", _code("network address")),
    (r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", _date),
    (r"(\d\d?)/(\d\d?)/(\d{4}|\d\d)", _slashed_date),
    (r"\+\d[\d ()-]{6,18}\d|\(?\d{3,5}\)?[ -]\d{3,6}(?:[ -]\d{3,4})?", _phone),
    (rf"{_ON}(?:the )?{_NTH} (?:of )?{_MONTH}{_YEAR}", _date),
    (rf"{_ON}{_MONTH} (?:the )?{_NTH}(?!:){_YEAR}", _date),
    (
        rf"(?:(?:the )?(?:end|start|beginning|middle) of |early |late |mid[- ])?{_MONTH}{_YEAR}",
        _date,
    ),
    (rf"(?:the end of )?q(?P<quarter>[1-4]){_YEAR}", _date),
    (rf"(?P<every>every |each )?(?P<name>{_any(_WEEKDAYS)})(?P<plural>s)?", _weekday),
    (rf"(?P<hour>\d\d?|{_SMALL})(?:[:.](?P<minute>\d\d))?(?: in the | )?{_HALF}", _clock),
    (r"(?P<hour>\d\d?):(?P<minute>\d\d)|noon|midday|midnight", _clock),
    (rf"(?P<past>half past )(?P<hour>\d\d?|{_SMALL})", _clock),
    (rf"(?P<hour>\d\d?|{_SMALL})(?: o'clock| in the {_DAYTIME})", _clock),
    (r"(?:p|sev ?)[0-4]", _code("priority")),
    (r"(?:v|version )(\d+(?:\.\d+)*)", _version),
    (r"(\d+(?:\.\d+){2})", _version),
    (r"(\d)(?:'| ?ft | foot | feet )(\d\d?)(?:\"| inches| in)?", _height),
    (
        rf"(?P<times>once|twice|{_NUMBER} times) (?:an? |per |every |each )?"
        rf"(?P<period>{_PERIOD}|daily|weekly)",
        _frequency,
    ),
    (rf"(?:every|each) (?:(?P<gap>other|{_NUMBER}) )?(?P<period>{_PERIOD})s?", _frequency),
    (rf"(?P<period>{'|'.join(_EVERY).replace('|night|', '|')})", _frequency),
    (rf"{_BOUND}(?P<number>{_NUMBER})(?P<old>[- ]years?[- ]old| years of age)", _amount),
    (rf"{_BOUND}(?P<sign>[$€£]|usd|eur|gbp) ?(?P<number>{_NUMBER}){_PER}", _amount),
    (
        rf"{_BOUND}(?P<number>{_NUMBER}) ?(?P<currency>{'|'.join(_CURRENCIES.values())}){_PER}",
        _amount,
    ),
    (
        rf"{_BOUND}(?P<number>{_NUMBER}|an?(?= (?!second|quarter)))"
        rf"(?:(?:-| to )(?P<upper>{_NUMBER}))?[- ]?(?P<unit>{_UNIT})(?!\w){_PER}",
        _amount,
    ),
    (
        r"(?:(?<=\bin )|(?<=since )|(?<=until )|(?<=\bfor )|(?<=\bof )|(?<=\bby ))"
        r"(?P<year>(?:19|20)\d\d)(?! [a-z]+s\b)",
        _date,
    ),
    (r"the (?P<day>\d\d?(?:st|nd|rd|th))(?= of |\W*$)", _date),
    (rf"(?P<day>\d\d?(?:st|nd|rd|th)|(?:{_any(_ORDINALS)})(?= floor| grade| year))", _rank),
    (rf"{_BOUND}(?P<number>{_NUMBER})(?!-\d|\.\d|-?[a-z]+\d|-factor|-step| factor){_PER}", _amount),
]
_READERS = [(re.compile(rf"(?:{shape})(?!\w)", re.I), reader) for shape, reader in _SHAPES]
# Trying every shape at every word would take most of the time of reading.
_OPENING = re.compile(
    r"(?<![\w#.-])(?:[\d$€£+(~]|[\w.+-]{1,64}@|https?:|[vqp]\d|sev ?\d"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|usd|eur|gbp|mid)|(?:"
    + _any(f"{_ONES} {_TENS} {_ORDINALS} {_WEEKDAYS} {' '.join(_EVERY)}")
    + r"|about|around|roughly|approximately|nearly|almost|over|more|at least|above|under|less|fewer"
    r"|below|every|each|once|twice|noon|half|version|early|late|an?|end|start|beginning"
    r"|the(?= \d| \w+ of ))s?\b)",
    re.I,
)


def find(text: str) -> Iterator[tuple[int, int, Value]]:
    """Each value with where it starts and ends."""
    reached, is_count = 0, False
    for opening in _OPENING.finditer(text):
        # In "ten cigarettes a day", "a day" is no duration.
        is_rate = is_count and opening[0] in {"a", "an"}
        if opening.start() < reached or is_rate:
            continue
        for shape, reader in _READERS:
            if (match := shape.match(text, opening.start())) and (value := reader(match)):
                reached, is_count = match.end(), value.dimension == "number"
                yield match.start(), reached, value
                break
