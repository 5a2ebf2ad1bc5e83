"""A bounded part of one subject's graph, to be drawn: the heaviest relations come first."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from graph import access, filters, records
from graph.access import View
from graph.inputs import Text
from graph.models import Entity
from graph.records import EntityLabel, RelationRecord
from graph.traversal.links import twins_of
from memories.extraction.contract import EntityType, RelationType
from tenants import clock
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.inputs import Input
from tenants.models import Permission
from tenants.rls import tenant_rows

# About as many labels as can be read on a laptop's screen without zooming.
RELATIONS_AT_ONCE = 40
ENTITIES_AT_ONCE = 20
# Each relation that is counted costs a look at its memories.
MOST_COUNTED = 10_000


class SceneQuery(Input):
    subject: UUID | None = Field(None, description="Nobody unless given")
    entity: UUID | None = Field(None, description="Only its relations, whoever its subject is")
    name: Text | None = Field(None, description="Only entities with this in a name")
    type: EntityType | None = Field(None, description="Of the far end, or else of either")
    relation: RelationType | None = None
    when: Literal["now", "ever", "on"] = "now"
    day: date | None = Field(None, description="With `on`: what held at the end of this day")
    after: UUID | None = None
    after_weight: float = Field(1, ge=0, le=1)


class Node(EntityLabel):
    space_id: UUID
    matches: bool


class Edge(BaseModel):
    id: UUID
    source: UUID
    target: UUID
    wording: str
    negated: bool
    weight: float
    ended: bool = Field(description="By now, whichever time was asked about")


class Scene(BaseModel):
    entities: list[Node]
    relations: list[Edge]
    twins: list[tuple[UUID, UUID]] = Field(description="Entities of one name in two spaces")
    more: int = Field(description="The relations after these, counted up to `MOST_COUNTED`")
    more_uncounted: bool
    more_entities: bool = Field(description="Whether some that have no relation here were left out")
    next: dict[str, str] | None = Field(description="What to add to the query for the next page")


def scene(query: SceneQuery, *, actor: Actor) -> Scene:
    """Call it inside the tenant's transaction."""
    subject_id = query.subject
    if query.entity:
        subject_id = access.entity_for(actor, query.entity, Permission.READ).subgraph.subject_id
    view = access.view_about(actor, subject_id, _times(query, actor))
    is_search = bool(query.name) and not query.entity
    if query.entity:
        wanted = [query.entity]
    else:
        wanted = _newest(matching(view.subgraph_ids, query.name, query.type))
    is_overview = not (query.entity or is_search)
    page, more = _heaviest(view, query, None if is_overview else wanted[:ENTITIES_AT_ONCE])
    if is_overview and (more or query.relation or query.when == "on"):
        # Entities with no relation come last, and not when it is relations that were asked for.
        wanted = []
    listed = wanted[:ENTITIES_AT_ONCE]
    relations = records.relations([relation_id for relation_id, _ in page])
    ends = [end.id for each in relations for end in (each.subject, each.object)]
    ids = list(dict.fromkeys([*listed, *ends]))
    return Scene(
        entities=_nodes(ids, matches=listed if is_search else []),
        relations=[_edge(each) for each in relations],
        twins=twins_of(ids, view),
        more=min(more, MOST_COUNTED),
        more_uncounted=more > MOST_COUNTED,
        more_entities=len(wanted) > len(listed) and (is_search or wanted[-1] not in ids),
        next={"after": str(page[-1][0]), "after_weight": repr(page[-1][1])} if more else None,
    )


def matching(
    subgraph_ids: Sequence[UUID], name: str | None, entity_type: EntityType | None
) -> QuerySet[Entity]:
    """Tags have no relations, so they come only when asked for, by type or by name."""
    return filters.entities(subgraph_ids, name, entity_type, with_tags=bool(name))


def _newest(rows: QuerySet[Entity]) -> list[UUID]:
    return list(rows.order_by("-id").values_list("id", flat=True)[: ENTITIES_AT_ONCE + 1])


def _times(query: SceneQuery, actor: Actor) -> dict[str, object]:
    if query.when != "on":
        return access.times(ever=query.when == "ever")
    if query.day is None:
        raise Invalid("Choose a date.", field="day")
    return access.times(actor.tenant.instant(datetime.combine(query.day, time.max), field="day"))


def _is_of_type(end: str) -> str:
    return f"""(
        {end} <> ALL(%(centre)s::uuid[])
        AND (SELECT type FROM graph_entity WHERE id = {end}) = %(type)s
    )"""


def _in_order(rows: str) -> str:
    """Sorted before the costly condition, which then stops as soon as there are enough."""
    return f"""
        SELECT r.id, r.weight FROM (
            SELECT * FROM graph_relation WHERE {rows} AND coalesce(type = %(relation)s, true)
            AND (%(after)s::uuid IS NULL OR (weight, id) < (%(after_weight)s::float8, %(after)s))
            ORDER BY weight DESC, id DESC OFFSET 0
        ) AS r
        WHERE {access.relation_shown("r")} AND (
            %(type)s::text IS NULL OR {_is_of_type("r.subject_id")} OR {_is_of_type("r.object_id")}
        )
        ORDER BY r.weight DESC, r.id DESC LIMIT %(limit)s
    """


def _with_count(rows: str) -> str:
    return f"""
        SELECT id, weight, count(*) OVER () FROM ({rows}) AS counted
        ORDER BY weight DESC, id DESC LIMIT {RELATIONS_AT_ONCE}
    """


# The estimate of so many look-ups would set off a compilation that takes longer than they do.
_NO_JIT = "SELECT set_config('jit', 'off', true)"
_ANYWHERE = _with_count(_in_order("subgraph_id = ANY(%(subgraphs)s::uuid[])"))
_AROUND = _with_count(
    _in_order("(subject_id = ANY(%(around)s::uuid[]) OR object_id = ANY(%(around)s::uuid[]))")
)


def _heaviest(
    view: View, query: SceneQuery, around: Sequence[UUID] | None
) -> tuple[list[tuple[UUID, float]], int]:
    """A page of relations with their weights, and how many follow it."""
    parameters = view.parameters | {
        "around": around,
        "centre": [query.entity] if query.entity else [],
        "type": query.type and query.type.value,
        "relation": query.relation and query.relation.value,
        "after": query.after,
        "after_weight": query.after_weight,
        "limit": RELATIONS_AT_ONCE + MOST_COUNTED + 1,
    }
    statement = _ANYWHERE if around is None else _AROUND
    rows = tenant_rows(view.tenant_id, statement, parameters, after=_NO_JIT)
    return [(row[0], row[1]) for row in rows], rows[0][2] - len(rows) if rows else 0


def _nodes(ids: Sequence[UUID], *, matches: Sequence[UUID]) -> list[Node]:
    labels, spaces = records.labels(ids), records.spaces(ids)
    return [
        Node(**dict(labels[each]), space_id=spaces[each], matches=each in matches)
        for each in ids
        if each in labels and each in spaces
    ]


def _edge(relation: RelationRecord) -> Edge:
    return Edge(
        id=relation.id,
        source=relation.subject.id,
        target=relation.object.id,
        wording=relation.wording,
        negated=relation.negated,
        weight=relation.weight,
        ended=relation.valid_to is not None and relation.valid_to <= clock.now(),
    )
