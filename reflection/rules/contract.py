"""What the rules take, and what they give."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from memories.dates.period import Period
from memories.extraction.contract import Tenure, Triple


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement about one subject, with what analysis found in it."""

    text: str
    kind: str
    said_at: datetime
    speaker: str = ""  # empty if a caller stated it, or its speaker has no name
    triples: tuple[Triple, ...] = ()
    negated: bool = False
    slot: str = ""
    recurrence: str = ""
    period: Period | None = None
    tenure: Tenure | None = None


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
