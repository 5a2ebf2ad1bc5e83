"""Agents confirm or dispute a memory that they share."""

from uuid import UUID

from memories.access import memory_for
from memories.models import Memory, State
from reflection.actions import challenges, marks
from reflection.models import ConflictKind, Vote
from tenants import audit, clock, errors
from tenants.access import require
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.models import Capability, Permission, Scope
from tenants.rls import tenant_transaction


def vote(memory_id: UUID, *, confirms: bool, note: str = "", actor: Actor) -> Memory:
    """An agent has one vote on a memory, and a later one replaces it. It needs no write grant."""
    require(actor, Capability.READ, Capability.WRITE)
    if actor.agent_id is None:
        raise errors.Forbidden("Only an agent can confirm or dispute a memory.")
    with tenant_transaction(actor.tenant.id):
        subjects.hold([memory_for(actor, memory_id, Permission.READ).subject_id])
        marks.lock_with_messages([memory_id])
        memory = memory_for(actor, memory_id, Permission.READ, lock=True)
        if actor.space(memory.space_id).scope not in (Scope.SHARED, Scope.GROUP):
            raise errors.Conflict(
                "Only a shared or group memory can be confirmed or disputed. "
                "Report any other as wrong with POST /v1/feedback."
            )
        if memory.state == State.CLEARED:
            raise errors.Conflict("This memory has been cleared, so it states nothing.")
        Vote.objects.update_or_create(
            tenant_id=memory.tenant_id,
            memory=memory,
            agent_id=actor.agent_id,
            defaults={"confirms": confirms, "created_at": clock.now()},
        )
        recount(memory)
        audit.record(actor, "memory.confirmed" if confirms else "memory.disputed", memory.id)
        if not confirms:
            challenges.challenge(memory, kind=ConflictKind.DISPUTE, note=note, actor=actor)
    return memory


def recount(memory: Memory) -> None:
    """Laplace's rule of succession: 1/2 with no confirmation, then 2/3, 3/4 and so on."""
    votes = Vote.objects.filter(memory=memory, confirms=True)
    count = votes.exclude(agent=memory.agent_id).count()
    confidence = (count + 1) / (count + 2)
    if confidence != memory.confidence:
        memory.confidence = confidence
        memory.save(update_fields=["confidence"])
