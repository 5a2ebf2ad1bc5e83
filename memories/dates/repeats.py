"""Words that say how often: "every Monday", "twice a week". They name no date."""

import re
from collections.abc import Iterator

from memories.dates.passage import Passage
from memories.dates.words import (
    MONTH,
    NUMBER,
    ORDINAL,
    PART_OF_DAY,
    SEASON,
    WEEKDAY,
    WEEKDAY_NAMES,
    any_of,
    pattern,
)

_AND = r"(?:,? (?:and|or|&) |, |/)"
_UNIT = r"(?:hour|day|night|week|fortnight|month|quarter|year|term|semester)"
_WEEKDAY = rf"{WEEKDAY}(?: {PART_OF_DAY})?"
_ONE = (
    rf"(?:{_WEEKDAY}(?:{_AND}{_WEEKDAY}){{0,6}}|(?:weekday|weekend)(?: {PART_OF_DAY})?"
    rf"|{PART_OF_DAY}|{_UNIT}|{SEASON}|{MONTH}(?: {ORDINAL})?|christmas|easter)"
)
_OF_THE_MONTH = r" of (?:every|each|the) month"
_DAY_NAME = rf"(?:{any_of(WEEKDAY_NAMES)}|weekday|weekend)"
_MANY = rf"{_DAY_NAME}(?: (?:morning|afternoon|evening|night))?s"
_RECURRENCE = pattern(
    r"\b(?:"
    rf"(?:on )?(?:the|every) (?:{ORDINAL}|last)(?: {WEEKDAY}| day)? of (?:every|each) month"
    rf"|(?:on )?(?:the|every) (?:{ORDINAL}|last) {WEEKDAY}{_OF_THE_MONTH}"
    rf"|(?:every|each) (?:(?:other|single|{ORDINAL}) )?{_ONE}(?: on {_WEEKDAY})?"
    rf"|every (?:{NUMBER}|few|couple of) (?:{_UNIT}|minute)s"
    rf"|(?:once or twice|once|twice|(?:{NUMBER}(?:(?:-| or | to ){NUMBER})?|a few|several"
    rf"|a couple of) (?:times|days|nights|mornings|afternoons|evenings))"
    rf" (?:(?:a|an|per|each|every) {_UNIT}|daily|weekly|monthly|yearly)"
    rf"|(?:on|at|most) {_MANY}(?:{_AND}{_MANY}){{0,6}}|{_MANY}(?:{_AND}{_MANY}){{1,6}}"
    rf"|{_MANY}(?= at \d)|(?:most|in the) (?:morning|afternoon|evening)s|most (?:days|nights)"
    r"|hourly|daily|nightly|(?:bi-?)?(?:weekly|monthly)|fortnightly|quarterly|yearly|annually"
    r")\b"
)
# Most texts hold none, and this search is many times cheaper.
_HINT = pattern(r"every|each|once|twice|times|days|ends|ings|noons|nights|ly\b")


def recurrence(text: str) -> str | None:
    """The first words of a text that say how often something happens."""
    passage = Passage(text)
    for match in recurrences(passage):
        words = text[match.start() : match.end()]
        return words if match[0].startswith(WEEKDAY_NAMES) else words[0].lower() + words[1:]
    return None


def recurrences(passage: Passage) -> Iterator[re.Match[str]]:
    if not _HINT.search(passage.folded):
        return
    for match in _RECURRENCE.finditer(passage.folded):
        is_title = passage.is_name(match.start()) and not match[0].startswith(WEEKDAY_NAMES)
        if not is_title and not (match[0].endswith("ly") and passage.name_follows(match.end())):
            yield match
