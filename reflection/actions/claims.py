"""Memories as the rules read them."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from memories.models import Memory
from reflection import rules
from reflection.rules import Bearing, Claim, Verdict

logger = logging.getLogger(__name__)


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
        self._claims = {m.id: Claim(m.content, m.said_at, m.speaker) for m in memories}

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
