"""The English words of time, and the pieces of pattern that match them in folded text."""

import re
from collections.abc import Iterable


def listed(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


def pattern(source: str) -> re.Pattern[str]:
    """ASCII only, so that whatever `\\d` matches is a digit that we can read."""
    return re.compile(source, re.ASCII)


# Not from `calendar`, whose names follow the process's locale.
MONTH_NAMES = listed(
    "January February March April May June July August September October November December"
)
MONTHS = {"sept": 9} | {
    spelling.lower(): number
    for number, name in enumerate(MONTH_NAMES, start=1)
    for spelling in (name, name[:3])
}
WEEKDAY_NAMES = listed("monday tuesday wednesday thursday friday saturday sunday")
WEEKDAYS = {"tues": 1, "weds": 2, "thur": 3, "thurs": 3} | {
    spelling: number for number, name in enumerate(WEEKDAY_NAMES) for spelling in (name, name[:3])
}
# The first month of each meteorological season in the north.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

_ONES = listed("one two three four five six seven eight nine")
_TEENS = listed("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
_TENS = listed("twenty thirty forty fifty sixty seventy eighty ninety")
NUMBERS = {word: number for number, word in enumerate(_ONES + _TEENS, start=1)}
NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS, start=2)}
_FIRST_NINE = listed("first second third fourth fifth sixth seventh eighth ninth")
_LATER_ORDINALS = listed(
    "tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth"
    " nineteenth twentieth"
)
ORDINALS = {word: number for number, word in enumerate(_FIRST_NINE + _LATER_ORDINALS, start=1)}
ORDINALS["thirtieth"] = 30

MONTH = rf"(?:{any_of(MONTHS)})\b"
WEEKDAY = rf"(?:{any_of(WEEKDAYS)})\b"
SEASON = rf"(?:{any_of(SEASONS)})\b"
NUMBER = rf"(?:\d{{1,3}}|(?:{any_of(_TENS)})[ -](?:{any_of(_ONES)})|{any_of(NUMBERS)})\b"
ORDINAL = (
    rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty|thirty)[ -](?:{any_of(_FIRST_NINE)})"
    rf"|{any_of(ORDINALS)})\b"
)
DAY = rf"(?:{ORDINAL}|\d\d?\b(?![:.,/]\d))"
YEAR = r"(?:1[5-9]|2[01])\d\d\b"
PART_OF_DAY = r"(?:morning|afternoon|evening|night)\b"


def number(words: str) -> int:
    """The value of what NUMBER or DAY matched."""
    if words[0].isdigit():
        return int(words.rstrip("stndrh"))
    return sum(NUMBERS.get(word) or ORDINALS[word] for word in re.split("[ -]", words))
