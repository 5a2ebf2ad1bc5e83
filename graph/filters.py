"""Narrowing the lists of entities and relations, alike for both APIs and the console."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from graph import access
from graph.models import Entity, Relation, Subgraph
from graph.names import normalise
from memories.extraction.contract import EntityType, RelationType
from tenants.actors import Actor
from tenants.errors import Invalid


def entities(
    subgraph_ids: Iterable[UUID] | QuerySet[Subgraph],
    name: str | None,
    entity_type: EntityType | None,
    *,
    with_tags: bool = False,
) -> QuerySet[Entity]:
    """`name` is a part of a name or an alias. With no type, tags come only `with_tags`."""
    rows = access.entities(subgraph_ids)
    if entity_type:
        rows = rows.filter(type=entity_type)
    elif not with_tags:
        rows = rows.exclude(type=EntityType.TAG)
    if name:
        part = normalise(name, entity_type or EntityType.THING).removeprefix("#")
        rows = access.named_like(rows, part)
    return rows


def relations(
    subgraph_ids: Iterable[UUID] | QuerySet[Subgraph],
    when: dict[str, object],
    relation_type: RelationType | None,
    entity_id: UUID | None,
) -> QuerySet[Relation]:
    """The entity may be at either end."""
    rows = access.relations(subgraph_ids, when)
    if relation_type:
        rows = rows.filter(type=relation_type)
    if entity_id:
        rows = rows.filter(Q(subject=entity_id) | Q(object=entity_id))
    return rows


def times(actor: Actor, as_of: datetime | None, *, history: bool) -> dict[str, object]:
    if as_of and history:
        raise Invalid("Give as_of or history, not both.", field="history")
    return access.times(actor.tenant.instant(as_of, field="as_of"), ever=history)
