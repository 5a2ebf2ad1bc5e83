"""Undoing one of reflection's automatic steps."""

from collections.abc import Callable
from uuid import UUID

from memories.access import memory_for
from memories.models import Memory
from reflection.access import steps as access
from reflection.actions import consolidate, decay, unmerge, value
from reflection.models import Step, StepKind
from tenants import audit, clock
from tenants.access import require
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

# Each takes the step, its locked memory and the actor, and raises `Conflict` if it is too late.
_UNDO: dict[StepKind, Callable[[Step, Memory, Actor], None]] = {
    StepKind.STATE: decay.undo,
    StepKind.TIER: decay.undo,
    StepKind.VALUE: value.undo,
    StepKind.MERGE: unmerge.undo,
    StepKind.CONSOLIDATION: consolidate.undo,
}


def undo_step(step_id: UUID, *, actor: Actor) -> Step:
    require(actor, Capability.READ, Capability.WRITE)
    with tenant_transaction(actor.tenant.id):
        seen = access.step_for(actor, step_id)
        memory = memory_for(actor, seen.memory_id, Permission.WRITE, lock=True)
        # Read again, now that the lock has made a second caller wait.
        step = access.step_for(actor, step_id)
        if step.undone_at:
            raise Conflict("This step has been undone already.")
        step.undone_at, step.undone_by = clock.now(), actor.name
        step.save(update_fields=["undone_at", "undone_by"])
        _UNDO[StepKind(step.kind)](step, memory, actor)
        audit.record(actor, "step.undone", memory.id, kind=step.kind)
    return step
