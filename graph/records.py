"""Entities and relations as callers see them, in a fixed number of statements.

Pass only ids that `access` or an action gave in this transaction.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from graph import access
from graph.models import Arrival, Entity, Name, Relation
from memories.extraction.contract import EntityType, RelationType
from tenants import clock, limits, sql
from tenants.actors import Actor
from tenants.models import Scope, SubjectKind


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


def entities(actor: Actor, ids: Sequence[UUID]) -> list[EntityRecord]:
    rows = Entity.objects.select_related("subgraph__subject")
    found = rows.annotate(mention_count=access.mention_count(actor)).in_bulk(ids)
    names = _names(found.values())
    records = []
    for entity in (found[each] for each in ids if each in names):
        name, *aliases = names[entity.id]
        space, subject = actor.space(entity.subgraph.space_id), entity.subgraph.subject
        about = {subject.kind: subject.name} if subject else {}
        records.append(
            EntityRecord(
                id=entity.id,
                name=name,
                type=EntityType(entity.type),
                aliases=aliases,
                mention_count=entity.mention_count,
                user_id=about.get(SubjectKind.USER),
                user_group=about.get(SubjectKind.GROUP),
                scope=space.scope,
                group=space.group,
                hand_made=entity.hand_made,
                created_at=entity.created_at,
            )
        )
    return records


def labels(ids: Collection[UUID]) -> dict[UUID, EntityLabel]:
    found = Entity.objects.in_bulk(ids)
    return {
        each: EntityLabel(id=each, name=names[0], type=EntityType(found[each].type))
        for each, names in _names(found.values()).items()
    }


def _names(rows: Collection[Entity]) -> dict[UUID, list[str]]:
    """Each entity's names, the best first. Chosen here, so that a name goes with its memories."""
    given = {entity.id: entity.given_name for entity in rows}

    def preference(name: Name) -> tuple[object, ...]:
        is_alias = name.alias_of_id is not None
        is_chosen = name.text == given[name.entity_id]
        return not is_chosen, name.relative, is_alias, name.arrival != Arrival.OWN, name.id

    spellings: dict[UUID, dict[str, str]] = defaultdict(dict)
    for name in sorted(access.names_of(given).defer("sketch"), key=preference):
        spellings[name.entity_id].setdefault(name.folded, name.text)
    return {each: list(texts.values()) for each, texts in spellings.items()}


_START, _END = access.supported_period("relation", "memory")
_SUPPORT = f"""
    SELECT relation.id, summary.* FROM graph_relation AS relation, LATERAL (
        SELECT count(*), (array_agg(id ORDER BY id DESC))[:{limits.RESULTS}],
            CASE WHEN bool_and({_START} IS NOT NULL) THEN min({_START}) END,
            CASE WHEN bool_and({_END} IS NOT NULL) THEN max({_END}) END
        FROM memories_memory AS memory
        WHERE id = ANY(ARRAY(SELECT memory_id FROM graph_support WHERE relation_id = relation.id))
        AND coalesce(expires_at > %(now)s, true)
    ) AS summary
    WHERE relation.id = ANY(%(ids)s::uuid[])
"""


def relations(ids: Sequence[UUID]) -> list[RelationRecord]:
    found = Relation.objects.in_bulk(ids)
    ends = labels({end for each in found.values() for end in (each.subject_id, each.object_id)})
    records = []
    summaries = {row[0]: row[1:] for row in sql.rows(_SUPPORT, {"ids": ids, "now": clock.now()})}
    for relation in (found[each] for each in ids if each in found):
        # A delete may have been committed since the ids were read.
        if relation.id not in summaries or {relation.subject_id, relation.object_id} - ends.keys():
            continue
        count, memory_ids, valid_from, valid_to = summaries[relation.id]
        if relation.hand_made:
            valid_from = valid_to = None
        records.append(
            RelationRecord(
                id=relation.id,
                subject=ends[relation.subject_id],
                object=ends[relation.object_id],
                type=RelationType(relation.type),
                wording=relation.wording,
                negated=relation.negated,
                weight=round(relation.weight, 4),
                valid_from=relation.valid_from or valid_from,
                valid_to=relation.valid_to or valid_to,
                support_count=count,
                memory_ids=memory_ids or [],
                hand_made=relation.hand_made,
                edited=bool(relation.changes),
                created_at=relation.created_at,
            )
        )
    return records
