"""Which statements a new one is set against: a bounded few, by shared keys and nearest vectors."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from uuid import UUID

import numpy as np

from memories.models import Memory
from reflection.access import vectors
from reflection.models import AwaitedVector, ClaimKey
from tenants import sql
from tenants.actors import Actor

# These bound the work for one statement. All are by judgement: an attribute has few values in a
# lifetime, and a key that many statements share says little, so rare keys go first.
_MOST_KEYS = 64
_EACH_WAY_IN_TIME = 12
_MOST_BY_KEYS = 48
_NEAREST = 8
# About 15 MB of the default model's. Older statements are still found by their keys.
_MOST_VECTORS = 20_000

_EVER_HELD = "(valid_to IS NULL OR valid_to > valid_from)"
_ONE_WAY = f"""(
    SELECT memory_id FROM reflection_claimkey AS key
    WHERE digest = wanted.digest AND valid_from {{side}} wanted.moment
        AND (SELECT {_EVER_HELD} FROM memories_memory WHERE id = key.memory_id)
    ORDER BY valid_from {{order}} LIMIT {_EACH_WAY_IN_TIME}
)"""
_SHARING_A_KEY = f"""
    SELECT wanted.id, ARRAY(
        {_ONE_WAY.format(side="<=", order="DESC")} UNION ALL {_ONE_WAY.format(side=">", order="")}
    )
    FROM unnest(%s::uuid[], %s::bigint[], %s::timestamptz[]) AS wanted (id, digest, moment)
"""
# With stale statistics the planner would read and sort all that share a key, not the first few.
_SORTING = "SELECT set_config('enable_sort', %s, true)"
_OWN_VECTORS = """
    SELECT memory_id, halfvec_send(embedding) FROM memories_searchrow
    WHERE memory_id = ANY(%(ids)s::uuid[]) AND part = 0 AND model = %(model)s
"""


@dataclass(frozen=True, slots=True)
class Circle:
    """The statements that are about the same someone, in whatever space.

    Conversations about nobody are with different people, so each session is a circle. What was
    stated about nobody outside a conversation is knowledge, and all of that is one.
    """

    subject_id: UUID | None
    session_id: UUID | None = None
    is_conversation: bool = False

    @classmethod
    def of(cls, memory: Memory) -> "Circle":
        if memory.subject_id is None and memory.from_conversation:
            return cls(None, memory.session_id or memory.id, is_conversation=True)
        return cls(memory.subject_id)

    @property
    def search_rows(self) -> str:
        if self.subject_id:
            return "subject_id = %(subject)s"
        if self.is_conversation:
            return "memory_id IN (SELECT id FROM memories_memory WHERE session_id = %(session)s)"
        return "subject_id IS NULL AND NOT from_conversation"

    def digest(self, key: str, actor: Actor) -> int:
        whose = self.subject_id or self.session_id or actor.tenant.id
        hashed = hashlib.blake2b(key.encode(), digest_size=8, key=whose.bytes)
        return int.from_bytes(hashed.digest(), signed=True)


def find(
    batch: Sequence[Memory], keys: Mapping[UUID, Collection[str]], circle: Circle, actor: Actor
) -> dict[UUID, list[UUID]]:
    """File these statements under their keys, and give each one's candidates, nearest first."""
    by_keys = _sharing_a_key(file_under_keys(batch, keys, circle, actor))
    nearest = _nearest(batch, circle, actor)
    return {
        memory.id: [
            other
            for other in dict.fromkeys([*nearest.get(memory.id, ()), *by_keys.get(memory.id, ())])
            if other != memory.id
        ]
        for memory in batch
    }


def file_under_keys(
    batch: Sequence[Memory], keys: Mapping[UUID, Collection[str]], circle: Circle, actor: Actor
) -> list[ClaimKey]:
    ClaimKey.objects.filter(memory__in=[memory.id for memory in batch]).delete()
    return ClaimKey.objects.bulk_create(
        ClaimKey(
            tenant_id=actor.tenant.id,
            memory_id=memory.id,
            digest=circle.digest(key, actor),
            valid_from=memory.valid_from,
        )
        for memory in batch
        for key in sorted(keys[memory.id])[:_MOST_KEYS]
    )


def _sharing_a_key(filed: Sequence[ClaimKey]) -> dict[UUID, list[UUID]]:
    if not filed:
        return {}
    columns = zip(*((key.memory_id, key.digest, key.valid_from) for key in filed), strict=True)
    found: dict[UUID, list[list[UUID]]] = defaultdict(list)
    sql.rows(_SORTING, ["off"])
    for memory_id, sharing in sql.rows(_SHARING_A_KEY, list(map(list, columns))):
        found[memory_id].append(sharing)
    sql.rows(_SORTING, ["on"])
    return {
        memory_id: list(dict.fromkeys(chain(*sorted(groups, key=len))))[:_MOST_BY_KEYS]
        for memory_id, groups in found.items()
    }


def _nearest(batch: Sequence[Memory], circle: Circle, actor: Actor) -> dict[UUID, list[UUID]]:
    parameters = {"ids": [memory.id for memory in batch], "model": actor.tenant.embedder}
    stored: dict[UUID, bytes | None] = dict(sql.rows(_OWN_VECTORS, parameters))
    AwaitedVector.objects.bulk_create(
        (
            AwaitedVector(tenant_id=actor.tenant.id, memory_id=memory_id)
            for memory_id, vector in stored.items()
            if vector is None
        ),
        ignore_conflicts=True,
    )
    size = next((len(vector) for vector in stored.values() if vector), 0)
    own = {
        memory_id: vector for memory_id, vector in stored.items() if vector and len(vector) == size
    }
    if not own:
        return {}
    width = vectors.width_of(next(iter(own.values())))
    ids, around = vectors.of_statements(
        actor,
        f"{circle.search_rows} AND {_EVER_HELD}",
        {"subject": circle.subject_id, "session": circle.session_id},
        width=width,
        newest=_MOST_VECTORS,
    )
    if not ids:
        return {}
    cosines = vectors.unpacked(b"".join(own.values()), width) @ around.T
    # One more, since each is nearest to itself.
    count = min(_NEAREST + 1, cosines.shape[1])
    nearest = {}
    for memory_id, row in zip(own, cosines, strict=True):
        best = np.argpartition(-row, count - 1)[:count]
        places = best[np.argsort(-row[best])].tolist()
        nearest[memory_id] = [UUID(bytes=ids[place]) for place in places]
    return nearest
