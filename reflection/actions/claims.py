"""Memories as the rules read them."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from memories.dates.period import Period, Precision
from memories.extraction.contract import Tenure, Triple
from memories.models import Memory
from reflection import rules
from reflection.rules import Bearing, Claim, Verdict

logger = logging.getLogger(__name__)

_HOUR, _DAY = 3_600, 86_400
# A memory keeps a period's ends alone. Each bound leaves room for a change of the clocks.
_LONGEST: tuple[tuple[int, Precision], ...] = (
    (60, "minute"),
    (20 * _HOUR, "hour"),
    (_DAY + _HOUR, "day"),
    (3 * _DAY, "weekend"),
    (8 * _DAY, "week"),
    (32 * _DAY, "month"),
    (100 * _DAY, "season"),
)


@dataclass(frozen=True, slots=True)
class Finding:
    earlier: Memory
    later: Memory
    verdict: Verdict


def order(memory: Memory) -> tuple[object, ...]:
    return memory.valid_from, memory.id


class Reader:
    """One text that trips the rules must not hold up all the others, so faults are only logged."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self._claims: dict[UUID, Claim] = {memory.id: _claim(memory) for memory in memories}

    def keys(self, memory: Memory) -> frozenset[str]:
        try:
            return rules.keys(self._claims[memory.id])
        except Exception:
            logger.exception("The rules could not read %s", memory)
            return frozenset()

    def judge(self, earlier: Memory, later: Memory) -> Finding:
        verdict = self._verdict(earlier, later)
        # Outside one conversation, ids tell only which of two said at once arrived first.
        in_turn = earlier.session_id is not None and earlier.session_id == later.session_id
        is_tie = earlier.valid_from == later.valid_from and not in_turn
        if is_tie and verdict.bearing != Bearing.CHANGE:
            reverse = self._verdict(later, earlier)
            if reverse.bearing == Bearing.CHANGE:
                return Finding(later, earlier, reverse)
        return Finding(earlier, later, verdict)

    def _verdict(self, earlier: Memory, later: Memory) -> Verdict:
        try:
            return rules.judge(self._claims[earlier.id], self._claims[later.id])
        except Exception:
            logger.exception("The rules could not judge %s and %s", earlier, later)
            return Verdict(Bearing.UNDECIDED)


def _claim(memory: Memory) -> Claim:
    has_tenure = memory.tenure_start or memory.tenure_end
    return Claim(
        text=memory.content,
        kind=memory.kind,
        said_at=memory.said_at,
        speaker=memory.speaker,
        triples=tuple(map(Triple.model_validate, memory.triples)),
        negated=memory.negated,
        slot=memory.slot,
        recurrence=memory.recurrence,
        period=_period(memory),
        tenure=Tenure(memory.tenure_start, memory.tenure_end) if has_tenure else None,
    )


def _period(memory: Memory) -> Period | None:
    if not (memory.event_start and memory.event_end):
        return None
    seconds = (memory.event_end - memory.event_start).total_seconds()
    precision: Precision = next((name for most, name in _LONGEST if seconds <= most), "year")
    return Period(memory.event_start, memory.event_end, precision)
