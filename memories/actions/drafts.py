from datetime import datetime

from memories.models import Kind, Memory
from memories.retention import initial_stability
from memories.tokens import count_tokens
from tenants import clock
from tenants.actors import Actor, SpaceAccess

DEFAULT_IMPORTANCE = 0.5


def draft(
    content: str,
    kind: Kind,
    *,
    space: SpaceAccess,
    occurred_at: datetime | None,
    importance: float | None = None,
    actor: Actor,
) -> Memory:
    """A memory that is not saved yet, and has no subject yet."""
    now = clock.now()
    importance = DEFAULT_IMPORTANCE if importance is None else importance
    memory = Memory(
        tenant_id=actor.tenant.id,
        space_id=space.id,
        agent_id=actor.agent_id,
        content=content,
        kind=kind,
        importance=importance,
        tokens=count_tokens(content),
        from_conversation=kind == Kind.MESSAGE,
        created_at=now,
        updated_at=now,
        # The curve starts at storage, so that imported history is not born stale.
        last_used_at=now,
        stability=initial_stability(kind, importance),
    )
    said_at = occurred_at or now.astimezone(actor.tenant.zone)
    memory.said_at = actor.tenant.localise(said_at, field="occurred_at")
    memory.valid_from = memory.occurred_at
    memory.fingerprint = memory.current_fingerprint()
    return memory
