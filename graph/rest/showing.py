"""The graph as a person is shown it: every reading of a private part leaves an audit row."""

from collections.abc import Collection, Sequence
from uuid import UUID

from graph import access, records
from graph.actions import reading
from graph.models import Entity
from graph.records import EntityRecord, RelationRecord
from tenants.actors import Actor
from tenants.errors import NotFound
from tenants.models import Permission


def entities(actor: Actor, ids: Sequence[UUID]) -> list[EntityRecord]:
    _note_shown(actor, ids)
    return records.entities(actor, ids)


def relations(actor: Actor, ids: Sequence[UUID]) -> list[RelationRecord]:
    found = records.relations(ids)
    _note_shown(actor, {end.id for each in found for end in (each.subject, each.object)})
    return found


def entity(actor: Actor, entity_id: UUID) -> EntityRecord:
    for record in entities(actor, [entity_id]):
        return record
    raise NotFound(access.no_such("entity", Permission.READ))


def relation(actor: Actor, relation_id: UUID) -> RelationRecord:
    for record in relations(actor, [relation_id]):
        return record
    raise NotFound(access.no_such("relation", Permission.READ))


def _note_shown(actor: Actor, entity_ids: Collection[UUID]) -> None:
    spaces = Entity.objects.filter(id__in=entity_ids).values_list("id", "subgraph__space")
    reading.record(dict(spaces), actor=actor)
