"""A memory as callers see it, loaded in one statement however many there are."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field

from memories import access
from memories.models import Kind, Role, State, Tier
from memories.models.memory import at_offset
from memories.retention import retention
from tenants import clock
from tenants.actors import Actor
from tenants.models import Permission, Scope
from tenants.rls import tenant_rows


class MemoryRecord(BaseModel):
    id: UUID
    content: str
    kind: Kind
    user_id: str | None
    user_group: str | None
    agent: str | None = Field(description="The agent that wrote it")
    scope: Scope
    group: str | None
    session_id: str | None
    position: int | None = Field(description="A message's place in its session")
    role: Role | None
    name: str | None = Field(description="A message's speaker")
    external_id: str | None
    tags: list[str]
    metadata: dict[str, Any]
    importance: float
    occurred_at: datetime = Field(description="When it was said")
    event_start: datetime | None = Field(description="When what it tells of happens")
    event_end: datetime | None
    valid_from: datetime
    valid_to: datetime | None
    superseded_by: UUID | None
    disputed: bool
    source_ids: list[UUID]
    state: State
    tier: Tier
    retention: float
    pinned: bool
    expires_at: datetime | None
    version: int
    created_at: datetime
    updated_at: datetime


_OWN_COLUMNS = (
    "id content kind position external_id tags metadata importance occurred_at utc_offset "
    "event_start event_end valid_from valid_to disputed state tier stability last_used_at pinned "
    "expires_at version created_at updated_at space_id"
)
_COLUMNS = {
    **{name: f"m.{name}" for name in _OWN_COLUMNS.split()},
    "role": "nullif(m.role, '')",
    "name": "nullif(m.speaker, '')",
    "superseded_by": "m.superseded_by_id",
    "subject": "(SELECT ARRAY[kind, name] FROM tenants_subject WHERE id = m.subject_id)",
    "agent": "(SELECT name FROM tenants_agent WHERE id = m.agent_id)",
    "session_id": "(SELECT name FROM memories_session WHERE id = m.session_id)",
    "source_ids": (
        "ARRAY(SELECT source_id FROM memories_memorysource WHERE memory_id = m.id ORDER BY 1)"
    ),
}
# OFFSET 0 keeps the plan a lookup by id, whatever the statistics say of the other conditions.
_LOAD = f"""
    SELECT {", ".join(_COLUMNS.values())}
    FROM unnest(%(ids)s::uuid[]) AS wanted (id),
        LATERAL (SELECT * FROM memories_memory WHERE id = wanted.id OFFSET 0) AS m
    WHERE
"""
_IN_READABLE_SPACE = "tenant_id = %(tenant)s AND space_id = ANY(%(spaces)s::uuid[])"


def load(actor: Actor, ids: Sequence[UUID]) -> list[MemoryRecord]:
    """Records, in order, for ids that `access` or an action gave in this transaction."""
    parameters = access.reach_parameters(actor, clock.now())
    found = load_fields(actor, ids, _IN_READABLE_SPACE, parameters)
    return [MemoryRecord(**found[each]) for each in ids if each in found]


def get(actor: Actor, memory_id: UUID) -> MemoryRecord:
    found = load_fields(actor, [memory_id], *access.reach_by_id(actor))
    if not found:
        raise access.no_such_memory(Permission.READ)
    return MemoryRecord(**found[memory_id])


def load_fields(
    actor: Actor, ids: Sequence[UUID], condition: str, parameters: dict[str, object]
) -> dict[UUID, dict[str, Any]]:
    """The fields of a `MemoryRecord`, for those of the ids that meet an access condition."""
    now = clock.now()
    spaces = {space.id: space for space in actor.spaces}
    found = {}
    for row in tenant_rows(actor.tenant.id, _LOAD + condition, {**parameters, "ids": list(ids)}):
        fields = dict(zip(_COLUMNS, row, strict=True))
        space = spaces[fields.pop("space_id")]
        subject_kind, subject = fields.pop("subject") or (None, None)
        retained = retention(fields.pop("stability"), fields.pop("last_used_at"), now)
        fields.update(
            scope=space.scope,
            group=space.group,
            user_id=subject if subject_kind == "user" else None,
            user_group=subject if subject_kind == "group" else None,
            occurred_at=at_offset(fields["occurred_at"], fields.pop("utc_offset")),
            retention=1.0 if fields["pinned"] else round(retained, 4),
        )
        found[fields["id"]] = fields
    return found
