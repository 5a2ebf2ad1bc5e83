"""Use makes a memory last longer, and wakes it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from memories import index
from memories.actions import curves
from memories.models import Memory, State
from reflection.actions import tally
from reflection.models import Step, StepKind
from reflection.models.policy import Ruling
from tenants import clock, sql
from tenants.actors import Actor

_SAVE = """
    UPDATE memories_memory AS m
    SET state = 'active', assess_at = %s,
        stability = new.stability, last_used_at = new.last_used_at, use_count = new.use_count
    FROM unnest(%s::uuid[], %s::float8[], %s::timestamptz[], %s::int[])
        AS new (id, stability, last_used_at, use_count)
    WHERE m.id = new.id AND m.id = ANY(%s::uuid[])
"""


def record(
    uses: Sequence[tuple[Memory, datetime, float]],
    *,
    reason: str = "It was recalled.",
    actor: Actor,
) -> None:
    """Each is a locked memory, when it was used, and the evidence: above 0, and 1 at most.

    It joins the caller's transaction, and updates the objects as well as their rows.
    """
    put_away = _put_away_at([memory for memory, _, _ in uses])
    used: dict[UUID, Memory] = {}
    asleep: dict[UUID, dict[str, Any]] = {}
    for given, at, evidence in uses:
        memory = used.get(given.id, given)
        if memory.state == State.CLEARED or at < put_away.get(memory.id, at):
            continue
        if memory.state != State.ACTIVE:
            asleep[memory.id] = curve_of(memory)
        curves.use(memory, at, evidence)
        used[memory.id] = memory
    if used:
        columns = ("id", "stability", "last_used_at", "use_count")
        values = [[getattr(memory, name) for memory in used.values()] for name in columns]
        sql.rows(_SAVE, [clock.now(), *values, list(used)])
    if asleep:
        index.refresh_state(list(asleep), State.ACTIVE)
        Step.objects.bulk_create(
            Step(
                tenant_id=actor.tenant.id,
                memory_id=memory_id,
                kind=StepKind.STATE,
                reason=reason,
                before=before,
                after=curve_of(used[memory_id]),
            )
            for memory_id, before in asleep.items()
        )
        tally.add(actor, woken=len(asleep))


def curve_of(memory: Memory) -> dict[str, Any]:
    """As a step records it."""
    return {
        "state": str(memory.state),
        "stability": memory.stability,
        "last_used_at": memory.last_used_at.isoformat(),
        "use_count": memory.use_count,
    }


def _put_away_at(memories: Sequence[Memory]) -> dict[UUID, datetime]:
    """A search that was made before someone said "forget this" must not bring it back."""
    faded = {memory.id for memory in memories if memory.state != State.ACTIVE}
    rulings = Ruling.objects.filter(memory__in=faded).values_list("memory", "faded_at")
    return {memory_id: faded_at for memory_id, faded_at in rulings if faded_at}
