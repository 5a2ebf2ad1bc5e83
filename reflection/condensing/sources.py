"""A cluster's memories, as sentences that can be read years later."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from memories import dates, fence
from memories.dates.words import MONTH_NAMES
from memories.text.sentences import sentences


@dataclass(frozen=True)
class Source:
    text: str
    said_at: datetime  # on the speaker's clock
    voice: str = ""  # of a message
    facts: tuple[str, ...] = ()  # that were drawn from it
    is_event: bool = False

    @cached_property
    def sentences(self) -> list[str]:
        """With "yesterday" and its like replaced by the dates that they meant."""
        text = fence.without_fenced(self.text)
        for mention in reversed(dates.find(text, self.said_at)):
            text = text[: mention.start_char] + mention.wording + text[mention.end_char :]
        return [" ".join(sentence.split()) for sentence in sentences(text)]

    @property
    def day(self) -> str:
        return f"{self.said_at.day} {MONTH_NAMES[self.said_at.month - 1]} {self.said_at.year}"
