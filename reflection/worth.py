"""What a memory has proved to be worth, as a level that scales its stability."""

import math
from dataclasses import dataclass

from memories.retention import bounded

# All by judgement. A level takes a whole point, which appearing alone never earns, and a search
# cannot reach the top level by its own choices: that takes an agent's word.
_PER_DOUBLING_OF_APPEARANCES = 0.2
_MOST_FOR_APPEARING = 0.75
_PER_UNIT_OF_ASSOCIATION = 0.4
_MOST_FOR_ASSOCIATIONS = 1.0
_PER_HELPFUL = 1.0
_PER_UNHELPFUL = -1.75
TOP_LEVEL = 2
_FACTOR_PER_LEVEL = 1.5


@dataclass(frozen=True, slots=True)
class Record:
    appeared: int
    helpful: int
    unhelpful: int
    # The present strengths of its associations, added up.
    association: float


def level(record: Record) -> int:
    points = (
        min(_PER_DOUBLING_OF_APPEARANCES * math.log2(1 + record.appeared), _MOST_FOR_APPEARING)
        + min(_PER_UNIT_OF_ASSOCIATION * record.association, _MOST_FOR_ASSOCIATIONS)
        + _PER_HELPFUL * record.helpful
        + _PER_UNHELPFUL * record.unhelpful
    )
    return max(-TOP_LEVEL, min(math.trunc(points), TOP_LEVEL))


def restabilised(stability: float, factor: float, *, was: int, now: int) -> float:
    """After a change of level. `factor` is what earlier levels have multiplied it by."""
    wanted = bounded(stability / factor * math.pow(_FACTOR_PER_LEVEL, now))
    return max(wanted, stability) if now > was else min(wanted, stability)


def reason(record: Record) -> str:
    return (
        f"Searches that found it helpful: {record.helpful}; unhelpful: {record.unhelpful}; "
        f"relevant, with no feedback: {record.appeared}. "
        f"Its associations add up to {record.association:.2f}."
    )
