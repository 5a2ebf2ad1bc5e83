"""What the rules take, and what they give."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement about one subject."""

    text: str
    said_at: datetime
    speaker: str = ""  # empty if a caller stated it, or its speaker has no name


class Bearing(StrEnum):
    """How a later claim bears on an earlier one."""

    COMPATIBLE = "compatible"  # both can hold, and no model need be asked
    UNDECIDED = "undecided"  # they are about one thing, but no rule applies
    CONFLICT = "conflict"
    CHANGE = "change"  # the later one says plainly that things have changed


class Advice(StrEnum):
    KEEP_EARLIER = "keep_earlier"
    KEEP_LATER = "keep_later"
    KEEP_BOTH = "keep_both"


@dataclass(frozen=True, slots=True)
class Verdict:
    bearing: Bearing
    rule: str = ""
    # A sentence for a reviewer. It quotes neither text, since it may outlive them.
    reason: str = ""
    advice: Advice = Advice.KEEP_LATER
