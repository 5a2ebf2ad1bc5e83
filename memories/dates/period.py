from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Tense = Literal["past", "present", "future"]
Precision = Literal["minute", "hour", "day", "weekend", "week", "month", "season", "year"]


@dataclass(frozen=True, slots=True)
class Period:
    """Half-open, and as wide as the words were vague: "in May" is all of May."""

    start: datetime
    end: datetime
    precision: Precision


@dataclass(frozen=True, slots=True)
class DateMention:
    """Words of a text that name a time."""

    start_char: int
    end_char: int
    period: Period
    # Can stand in the words' place and still be right years later: "on 7 May 2023".
    wording: str
