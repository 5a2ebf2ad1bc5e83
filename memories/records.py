"""A memory as callers see it, loaded in one statement however many there are."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field

from memories import access
from memories.extraction.contract import Triple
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
    document_id: UUID | None = Field(description="Of a document's chunk or summary")
    tags: list[str]
    metadata: dict[str, Any]
    importance: float
    occurred_at: datetime = Field(description="When it was said")
    event_start: datetime | None = Field(description="When what it tells of happens")
    event_end: datetime | None
    recurrence: str | None = Field(description='Such as "every Monday"')
    negated: bool
    triples: list[Triple]
    analysed: bool = Field(description="Whether its dates, triples and facts have been looked for")
    derived: bool = Field(description="Made by the service from `source_ids`, and gone with them")
    valid_from: datetime
    valid_to: datetime | None
    superseded_by: UUID | None
    disputed: bool = Field(description="It, or a fact drawn from it, is in an open conflict")
    outdated: bool = Field(description="A fact drawn from this message no longer holds")
    confidence: float = Field(description="Rises as other agents confirm it")
    source_ids: list[UUID]
    state: State
    tier: Tier
    retention: float
    pinned: bool
    expires_at: datetime | None
    version: int
    created_at: datetime
    updated_at: datetime


class FactRecord(BaseModel):
    """A fact, shown with the message that it came from."""

    id: UUID
    content: str
    kind: Kind
    event_start: datetime | None
    event_end: datetime | None
    disputed: bool


_OWN_COLUMNS = (
    "id content kind position external_id tags metadata importance occurred_at utc_offset "
    "event_start event_end valid_from valid_to outdated state tier stability last_used_at pinned "
    "expires_at version created_at updated_at space_id document_id negated triples derived "
    "confidence"
)
_DISPUTED = "disputed_in && %(spaces)s::uuid[]"
_COLUMNS = {
    **{name: f"m.{name}" for name in _OWN_COLUMNS.split()},
    "role": "nullif(m.role, '')",
    "name": "nullif(m.speaker, '')",
    "recurrence": "nullif(m.recurrence, '')",
    "analysed": "m.analysed_at IS NOT NULL",
    "disputed": f"m.{_DISPUTED}",
    "superseded_by": "m.superseded_by_id",
    "subject": "(SELECT ARRAY[kind, name] FROM tenants_subject WHERE id = m.subject_id)",
    "agent": "(SELECT name FROM tenants_agent WHERE id = m.agent_id)",
    "session_id": "(SELECT name FROM memories_session WHERE id = m.session_id)",
    "source_ids": (
        "ARRAY(SELECT source_id FROM memories_memorysource WHERE memory_id = m.id ORDER BY 1)"
    ),
}
_WITH_FACTS = _COLUMNS | {
    "facts": f"""coalesce(CASE WHEN m.kind = 'message' AND m.analysed_at IS NOT NULL THEN (
        SELECT json_agg(fact ORDER BY fact.id) FROM memories_memorysource AS link, LATERAL (
            SELECT id, content, kind, event_start, event_end, {_DISPUTED} AS disputed
            FROM memories_memory
            WHERE id = link.memory_id AND kind NOT IN ('episode', 'summary') AND state <> 'cleared'
                AND (valid_to IS NULL OR valid_to > coalesce(%(as_of)s::timestamptz, %(now)s))
                AND valid_from <= coalesce(%(as_of)s::timestamptz, greatest(%(now)s, occurred_at))
                AND (expires_at IS NULL OR expires_at > %(now)s)
            OFFSET 0
        ) AS fact
        WHERE link.source_id = m.id
    ) END, '[]')"""
}
# OFFSET 0 keeps the plan a lookup by id, whatever the statistics say of the other conditions.
_FROM = """
    FROM unnest(%(ids)s::uuid[]) AS wanted (id),
        LATERAL (SELECT * FROM memories_memory WHERE id = wanted.id OFFSET 0) AS m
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
    actor: Actor,
    ids: Sequence[UUID],
    condition: str,
    parameters: dict[str, object],
    *,
    with_facts: bool = False,
    as_of: datetime | None = None,
) -> dict[UUID, dict[str, Any]]:
    """The fields of a `MemoryRecord`, for those of the ids that meet an access condition."""
    now = clock.now()
    spaces = {space.id: space for space in actor.spaces}
    columns = _WITH_FACTS if with_facts else _COLUMNS
    statement = f"SELECT {', '.join(columns.values())} {_FROM} WHERE {condition}"
    found = {}
    parameters = {**parameters, "ids": list(ids), "as_of": as_of}
    for row in tenant_rows(actor.tenant.id, statement, parameters):
        fields = dict(zip(columns, row, strict=True))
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
