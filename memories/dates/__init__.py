"""Times in text, resolved against when it was said. Pure functions, without Django."""

from memories.dates.mentions import find
from memories.dates.period import DateMention, Period, Tense
from memories.dates.repeats import recurrence

__all__ = ["DateMention", "Period", "Tense", "find", "recurrence"]
