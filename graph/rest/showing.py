"""The graph as a person is shown it: every reading of a private part leaves an audit row."""

from collections.abc import Collection, Sequence
from uuid import UUID

from graph import records
from graph.actions import reading
from graph.records import EntityRecord, RelationRecord
from tenants.actors import Actor


def entities(actor: Actor, ids: Sequence[UUID]) -> list[EntityRecord]:
    _note_shown(actor, ids)
    return records.entities(actor, ids)


def relations(actor: Actor, ids: Sequence[UUID]) -> list[RelationRecord]:
    found = records.relations(ids)
    _note_shown(actor, {end.id for each in found for end in (each.subject, each.object)})
    return found


def entity(actor: Actor, entity_id: UUID) -> EntityRecord:
    _note_shown(actor, [entity_id])
    return records.entity(actor, entity_id)


def relation(actor: Actor, relation_id: UUID) -> RelationRecord:
    found = records.relation(relation_id)
    _note_shown(actor, [found.subject.id, found.object.id])
    return found


def _note_shown(actor: Actor, entity_ids: Collection[UUID]) -> None:
    reading.record(records.spaces(entity_ids), actor=actor)
