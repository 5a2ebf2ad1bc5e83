"""Entities and relations as callers see them, in a fixed number of statements.

Pass only ids that `access` or an action gave in this transaction.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from graph import access
from graph.models import Arrival, Entity
from memories.extraction.contract import EntityType, RelationType
from tenants import clock, limits, sql
from tenants.actors import Actor
from tenants.errors import NotFound
from tenants.models import Permission, Scope, SubjectKind


class EntityLabel(BaseModel):
    id: UUID
    name: str
    type: EntityType


class EntityRecord(EntityLabel):
    aliases: list[str]
    mention_count: int = Field(description="How many memories mention it")
    user_id: str | None
    user_group: str | None
    scope: Scope
    group: str | None
    hand_made: bool
    created_at: datetime


class RelationRecord(BaseModel):
    id: UUID
    subject: EntityLabel
    object: EntityLabel
    type: RelationType
    wording: str
    negated: bool
    weight: float
    valid_from: datetime | None
    valid_to: datetime | None
    support_count: int
    memory_ids: list[UUID] = Field(description=f"The newest {limits.RESULTS} that support it")
    hand_made: bool
    edited: bool
    created_at: datetime


# By hand, since for a walk's hundred rows the ORM took longer than the walk.
_ENTITIES = f"""
    SELECT graph_entity.id, hand_made, graph_entity.created_at, ({access.MENTION_COUNT}),
        space_id, subject.kind, subject.name
    FROM graph_entity JOIN graph_subgraph AS subgraph ON subgraph.id = subgraph_id
    LEFT JOIN tenants_subject AS subject ON subject.id = subgraph.subject_id
    WHERE graph_entity.id = ANY(%(ids)s::uuid[])
"""
# The best first. Chosen when read, so that a name goes with its memories.
_NAMES = f"""
    SELECT entity.id, entity.type, name.folded, name.text FROM graph_entity AS entity,
    LATERAL (SELECT * FROM graph_name WHERE entity_id = entity.id OFFSET 0) AS name
    WHERE entity.id = ANY(%(ids)s::uuid[]) AND {access.name_shown("name")}
    ORDER BY name.text <> entity.given_name, name.relative, name.alias_of_id IS NOT NULL,
        name.arrival <> '{Arrival.OWN}', name.id
"""


def entities(actor: Actor, ids: Sequence[UUID]) -> list[EntityRecord]:
    parameters = {"ids": list(ids), "tenant": actor.tenant.id, "now": clock.now()}
    found = {row[0]: row[1:] for row in sql.rows(_ENTITIES, parameters)}
    names = _names(ids)
    records = []
    for entity_id in (each for each in ids if each in found and each in names):
        hand_made, created_at, mention_count, space_id, kind, about = found[entity_id]
        entity_type, (name, *aliases) = names[entity_id]
        space = actor.space(space_id)
        records.append(
            EntityRecord(
                id=entity_id,
                name=name,
                type=entity_type,
                aliases=aliases,
                mention_count=mention_count,
                user_id=about if kind == SubjectKind.USER else None,
                user_group=about if kind == SubjectKind.GROUP else None,
                scope=space.scope,
                group=space.group,
                hand_made=hand_made,
                created_at=created_at,
            )
        )
    return records


def entity(actor: Actor, entity_id: UUID) -> EntityRecord:
    """A delete may have been committed since the id was read."""
    for record in entities(actor, [entity_id]):
        return record
    raise NotFound(access.no_such("entity", Permission.READ))


def spaces(ids: Collection[UUID]) -> dict[UUID, UUID]:
    """The space of each of these entities."""
    return dict(Entity.objects.filter(id__in=ids).values_list("id", "subgraph__space"))


def labels(ids: Collection[UUID]) -> dict[UUID, EntityLabel]:
    return {
        each: EntityLabel(id=each, name=names[0], type=entity_type)
        for each, (entity_type, names) in _names(ids).items()
    }


def _names(ids: Collection[UUID]) -> dict[UUID, tuple[EntityType, list[str]]]:
    spellings: dict[tuple[UUID, str], dict[str, str]] = defaultdict(dict)
    for each, kind, folded, text in sql.rows(_NAMES, {"ids": list(ids), "now": clock.now()}):
        spellings[each, kind].setdefault(folded, text)
    return {
        each: (EntityType(kind), [*texts.values()]) for (each, kind), texts in spellings.items()
    }


_START, _END = access.supported_period("relation", "memory")
_PLAIN = ("id", "type", "wording", "negated", "hand_made", "created_at", "valid_from", "valid_to")
_RELATIONS = f"""
    SELECT subject_id, object_id, weight, changes <> '{{}}', support.count, support.ids,
        id, type, wording, negated, hand_made, created_at,
        coalesce(valid_from, CASE WHEN NOT hand_made THEN support.starts END),
        coalesce(valid_to, CASE WHEN NOT hand_made THEN support.ends END)
    FROM graph_relation AS relation, LATERAL (
        SELECT count(*), (array_agg(id ORDER BY id DESC))[:{limits.RESULTS}] AS ids,
            CASE WHEN bool_and({_START} IS NOT NULL) THEN min({_START}) END AS starts,
            CASE WHEN bool_and({_END} IS NOT NULL) THEN max({_END}) END AS ends
        FROM memories_memory AS memory
        WHERE id = ANY(ARRAY(SELECT memory_id FROM graph_support WHERE relation_id = relation.id))
        AND coalesce(expires_at > %(now)s, true)
    ) AS support
    WHERE relation.id = ANY(%(ids)s::uuid[])
"""


def relations(ids: Sequence[UUID]) -> list[RelationRecord]:
    rows = sql.rows(_RELATIONS, {"ids": list(ids), "now": clock.now()})
    ends = labels({end for row in rows for end in row[:2]})
    records = [
        RelationRecord(
            **dict(zip(_PLAIN, plain, strict=True)),
            subject=ends[subject],
            object=ends[object_],
            weight=round(weight, 4),
            support_count=count,
            memory_ids=memory_ids or [],
            edited=is_edited,
        )
        for subject, object_, weight, is_edited, count, memory_ids, *plain in rows
        # A delete may have been committed since the ids were read.
        if subject in ends and object_ in ends
    ]
    found = {each.id: each for each in records}
    return [found[each] for each in ids if each in found]


def relation(relation_id: UUID) -> RelationRecord:
    for record in relations([relation_id]):
        return record
    raise NotFound(access.no_such("relation", Permission.READ))
