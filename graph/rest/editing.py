"""Finding and correcting entities and relations."""

from uuid import UUID

from pydantic import Field

from graph import access, filters
from graph.actions import entities, merge, relations, split
from graph.inputs import EntityChanges, Merge, RelationChanges, Split, Text
from graph.records import EntityRecord, RelationRecord
from graph.rest import showing
from memories.extraction.contract import EntityType, RelationType
from memories.records import MemoryRecord
from memories.rest.places import PlaceQuery
from memories.rest.showing import page_shown
from tenants.access import require_manager
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, page_of
from tenants.inputs import Time
from tenants.models import Permission
from tenants.rest.routing import Routes

routes = Routes("graph")


class EntityQuery(PlaceQuery):
    name: Text | None = Field(None, description="A part of its name, or of an alias")
    type: EntityType | None = Field(None, description="Any but `tag` unless given")


class RelationQuery(PlaceQuery):
    type: RelationType | None = None
    entity_id: UUID | None = Field(None, description="At either end")
    as_of: Time | None = Field(None, description="What held at this time; now unless given")
    history: bool = Field(False, description="What held at any time")


@routes.get("entities/")
def list_entities(actor: Actor, query: EntityQuery) -> Page[EntityRecord]:
    within = access.subgraphs(actor).filter(query.place(actor))
    rows = filters.entities(within, query.name, query.type)
    page, cursor = page_of(rows.only("id"), query)
    return Page(results=showing.entities(actor, [each.id for each in page]), next=cursor)


@routes.get("entities/<uuid:entity_id>/")
def get_entity(actor: Actor, entity_id: UUID) -> EntityRecord:
    return showing.entity(actor, access.entity_for(actor, entity_id, Permission.READ).id)


@routes.get("entities/<uuid:entity_id>/memories/")
def list_mentions(actor: Actor, entity_id: UUID, query: PageQuery) -> Page[MemoryRecord]:
    entity = access.entity_for(actor, entity_id, Permission.READ)
    return page_shown(actor, access.mentioning(actor, entity), query)


@routes.patch("entities/<uuid:entity_id>/", needs=require_manager)
def edit_entity(actor: Actor, entity_id: UUID, body: EntityChanges) -> EntityRecord:
    """Extraction does not undo it."""
    return showing.entity(actor, entities.edit_entity(entity_id, body, actor=actor).id)


@routes.delete("entities/<uuid:entity_id>/", needs=require_manager)
def delete_entity(actor: Actor, entity_id: UUID) -> None:
    """Delete an entity with its relations, and stop extracting it. Its memories stay."""
    entities.delete_entity(entity_id, actor=actor)


@routes.post("entities/<uuid:entity_id>/merge/", needs=require_manager)
def merge_entity(actor: Actor, entity_id: UUID, body: Merge) -> EntityRecord:
    """Merge this entity into another of the same space and subject, and give that one."""
    return showing.entity(actor, merge.merge_entity(entity_id, into=body.into, actor=actor).id)


@routes.post("entities/<uuid:entity_id>/split/", status=201, needs=require_manager)
def split_entity(actor: Actor, entity_id: UUID, body: Split) -> EntityRecord:
    """Move some names, or the mentions in some memories, to a new entity, and give that one."""
    return showing.entity(actor, split.split_entity(entity_id, body, actor=actor).id)


@routes.get("relations/")
def list_relations(actor: Actor, query: RelationQuery) -> Page[RelationRecord]:
    when = filters.times(actor, query.as_of, history=query.history)
    within = access.subgraphs(actor).filter(query.place(actor))
    rows = filters.relations(within, when, query.type, query.entity_id)
    page, cursor = page_of(rows.only("id"), query)
    return Page(results=showing.relations(actor, [each.id for each in page]), next=cursor)


@routes.get("relations/<uuid:relation_id>/")
def get_relation(actor: Actor, relation_id: UUID) -> RelationRecord:
    return showing.relation(actor, access.relation_for(actor, relation_id, Permission.READ).id)


@routes.patch("relations/<uuid:relation_id>/", needs=require_manager)
def edit_relation(actor: Actor, relation_id: UUID, body: RelationChanges) -> RelationRecord:
    """Extraction does not undo it."""
    return showing.relation(actor, relations.edit_relation(relation_id, body, actor=actor).id)


@routes.delete("relations/<uuid:relation_id>/", needs=require_manager)
def delete_relation(actor: Actor, relation_id: UUID) -> None:
    """Delete a relation, and stop extracting it. Its memories stay."""
    relations.delete_relation(relation_id, actor=actor)
