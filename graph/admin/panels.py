"""What the graph's side panel says of an entity or a relation. Showing it is audited."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from graph import access, records
from graph.actions import reading
from graph.models import Entity, Relation
from memories.actions import reading as memory_reading
from memories.models import Memory
from tenants import access as tenant_access
from tenants.actors import Actor
from tenants.admin import display
from tenants.errors import NotFound
from tenants.models import Permission

MEMORIES_AT_ONCE = 5


def space_names(actor: Actor) -> dict[str, str]:
    """By id, for the spaces that the actor may read."""
    spaces = tenant_access.spaces(actor, Permission.READ).select_related("agent", "group")
    return {str(space.id): str(space) for space in spaces}


def describe(row: Entity | Relation, actor: Actor) -> dict[str, Any]:
    space_id = row.subgraph.space_id
    space = space_names(actor)[str(space_id)]
    if isinstance(row, Entity):
        for entity in records.entities(actor, [row.id]):
            reading.record({entity.id: space_id}, actor=actor)
            return {"entity": entity, "space": space, "count": entity.mention_count}
        raise NotFound(access.no_such("entity", Permission.READ))
    for relation in records.relations([row.id]):
        reading.record({relation.subject.id: space_id, relation.object.id: space_id}, actor=actor)
        return {
            "relation": relation,
            "space": space,
            "count": relation.support_count,
            "relation_type": relation.type.replace("_", " "),
            "holds_from": display.when(relation.valid_from),
            "holds_until": display.when(relation.valid_to),
        }
    raise NotFound(access.no_such("relation", Permission.READ))


def memories_behind(row: Entity | Relation, before: UUID | None, actor: Actor) -> dict[str, Any]:
    """A page of them, newest first."""
    rows: QuerySet[Memory] = (
        access.mentioning(actor, row) if isinstance(row, Entity) else access.supporting(actor, row)
    )
    rows = rows.filter(id__lt=before) if before else rows
    found = list(rows.order_by("-id")[: MEMORIES_AT_ONCE + 1])
    page = found[:MEMORIES_AT_ONCE]
    memory_reading.record(page, actor=actor)
    return {
        "memories": [(memory, display.when(memory.occurred_at)) for memory in page],
        "before": page[-1].id if len(found) > len(page) else None,
    }
