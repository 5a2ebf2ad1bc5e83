"""What one search says of the memories that it returned."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import combinations
from uuid import UUID

from pydantic import BaseModel

# Just above noise, which scores below 0.3. On two LoCoMo conversations it keeps 97% of the evidence
# that is returned, and a floor of 0.5 is no more precise.
RELEVANCE_FLOOR = 0.35
# The best results of a search are associated: 45 pairs at most, whatever its `top_k`.
MOST_PAIRED = 10


class Mark(StrEnum):
    """Weakest first. A fact that was shown with several messages takes the strongest."""

    WRONG = "wrong"
    UNHELPFUL = "unhelpful"
    APPEARED = "appeared"
    HELPFUL = "helpful"

    @property
    def evidence(self) -> float:
        return _EVIDENCE.get(self, 0.0)


# Search chose what appeared, so taking that for proof would only confirm its own choices.
_EVIDENCE = {Mark.APPEARED: 0.25, Mark.HELPFUL: 1.0}
_STRENGTH = list(Mark).index


class Credit(BaseModel):
    """What a search did for one memory."""

    mark: Mark
    # What it multiplied the stability by.
    gain: float = 1.0
    used_before: datetime | None = None
    # The memory's use count afterwards. While that is the same, this was its last use.
    use_count: int | None = None


def relevant(memory_ids: Sequence[UUID], scores: Sequence[float]) -> list[UUID]:
    ranked = zip(memory_ids, scores, strict=True)
    return [memory_id for memory_id, score in ranked if score >= RELEVANCE_FLOOR]


def marks(
    appeared: Iterable[UUID], verdicts: Mapping[UUID, Mark], facts: Mapping[UUID, Sequence[UUID]]
) -> dict[UUID, Mark]:
    """A message's facts were shown with it, and share its mark unless they have their own."""
    own = dict.fromkeys(appeared, Mark.APPEARED) | dict(verdicts)
    shared = dict(own)
    for memory_id, mark in own.items():
        for fact_id in facts.get(memory_id, ()):
            shared[fact_id] = max(shared.get(fact_id, mark), mark, key=_STRENGTH)
    return shared | dict(verdicts)


def pairs(memory_ids: Iterable[UUID]) -> set[tuple[UUID, UUID]]:
    return set(combinations(sorted(memory_ids), 2))
