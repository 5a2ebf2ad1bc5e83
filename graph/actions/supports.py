"""Keeping relations in step with the statements that support them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from uuid import UUID

from django.db.models import Q

from graph.actions.locks import lock_subjects
from graph.inputs import RelationChanges
from graph.models import Name, Relation, Support
from graph.models.relations import Identity
from graph.reading import Claim
from tenants import sql
from tenants.actors import Actor
from tenants.ids import new_id

_REPOINT = """
    UPDATE graph_support SET relation_id = moved.relation_id
    FROM unnest(%(ids)s::uuid[], %(relations)s::uuid[]) AS moved (id, relation_id)
    WHERE graph_support.id = moved.id AND graph_support.id = ANY(%(ids)s::uuid[])
"""
# One memory gives a weight of 1/2, two give 2/3, and so on. Use counts as more memories, by its
# logarithm, so that being asked about often does not outweigh being stated often.
_SETTLE = """
    WITH counted AS MATERIALIZED (
        SELECT id, changes ? 'weight' AS is_given, weight, ln(1 + use) AS used, (
            SELECT count(DISTINCT memory_id) FROM graph_support WHERE relation_id = relation.id
        )::float8 AS memories
        FROM graph_relation AS relation WHERE id = ANY(%(ids)s::uuid[]) AND NOT hand_made
    ), unsupported AS (
        DELETE FROM graph_relation WHERE id = ANY(ARRAY(SELECT id FROM counted WHERE memories = 0))
    )
    UPDATE graph_relation SET weight = earned
    FROM counted, LATERAL (SELECT (memories + used) / (memories + used + 1) AS earned) AS weighed
    WHERE graph_relation.id = counted.id AND graph_relation.id = ANY(%(ids)s::uuid[])
    AND memories > 0 AND NOT is_given AND counted.weight <> earned
"""
_ADD_USE = """
    UPDATE graph_relation SET use = greatest(use + added.evidence, 0)
    FROM unnest(%(ids)s::uuid[], %(evidence)s::float8[]) AS added (id, evidence)
    WHERE graph_relation.id = added.id AND graph_relation.id = ANY(%(ids)s::uuid[])
"""


def draft(
    memory_id: UUID, claim: Claim, subject: Name, object_: Name, changes: Mapping[str, object]
) -> Support:
    """A support with its relation. Neither is saved, and the relation may exist already."""
    relation = Relation(
        tenant_id=subject.tenant_id,
        subgraph_id=subject.subgraph_id,
        subject_id=subject.entity_id,
        object_id=object_.entity_id,
        type=claim.type,
        wording=claim.wording,
        negated=claim.negated,
    )
    if changes:
        apply(RelationChanges.model_validate(changes), relation)
    return Support(
        tenant_id=subject.tenant_id,
        relation=relation,
        memory_id=memory_id,
        subject_name_id=subject.id,
        object_name_id=object_.id,
        predicate=claim.predicate,
    )


def apply(changes: RelationChanges, relation: Relation) -> None:
    for field in changes.model_fields_set:
        setattr(relation, field, getattr(changes, field))
    relation.changes = relation.changes | changes.model_dump(mode="json", exclude_unset=True)


def replace(memory_ids: Collection[UUID], drafts: Sequence[Support]) -> None:
    """Make these the only supports that the memories give."""
    wanted = {_statement(support): support for support in drafts}
    stale = [
        support
        for support in Support.objects.filter(memory__in=memory_ids)
        if wanted.pop(_statement(support), None) is None
    ]
    new = list(wanted.values())
    stored = find_or_create(support.relation for support in new)
    for support in new:
        support.relation = stored[support.relation.identity]
    Support.objects.bulk_create(new)
    if stale:
        Support.objects.filter(id__in=[support.id for support in stale]).delete()
    settle({support.relation_id for support in new + stale})


def _statement(support: Support) -> tuple[UUID, ...]:
    return support.memory_id, support.subject_name_id, support.predicate, support.object_name_id


def find_or_create(drafts: Iterable[Relation]) -> dict[Identity, Relation]:
    wanted = {relation.identity: relation for relation in drafts}
    alike = Relation.objects.filter(
        subject__in={each.subject_id for each in wanted},
        object__in={each.object_id for each in wanted},
    )
    existing = {relation.identity: relation for relation in alike}
    new = [relation for identity, relation in wanted.items() if identity not in existing]
    for relation in new:
        relation.index_wording()
    Relation.objects.bulk_create(new)
    return wanted | existing


def follow(name_ids: Collection[UUID]) -> None:
    """After these names have moved to other entities, move what was stated with them."""
    using = Support.objects.filter(Q(subject_name__in=name_ids) | Q(object_name__in=name_ids))
    drafts, left = {}, set()
    for support in using.select_related("relation", "subject_name", "object_name"):
        relation = drafts[support.id] = copy(support.relation)
        left.add(relation.id)
        relation.id, relation.hand_made = new_id(), False
        relation.subject_id = support.subject_name.entity_id
        relation.object_id = support.object_name.entity_id
    stored = find_or_create(drafts.values())
    moves = {support_id: stored[relation.identity].id for support_id, relation in drafts.items()}
    _repoint(moves)
    settle(left | set(moves.values()))


def fold(duplicates: Mapping[UUID, UUID]) -> None:
    """Give each relation's supports to the one that it maps to, and delete it."""
    moving = Support.objects.filter(relation__in=duplicates).values_list("id", "relation")
    _repoint({support_id: duplicates[relation_id] for support_id, relation_id in moving})
    Relation.objects.filter(id__in=duplicates).delete()
    settle(set(duplicates.values()))


def _repoint(moves: Mapping[UUID, UUID]) -> None:
    if moves:
        sql.rows(_REPOINT, {"ids": list(moves), "relations": list(moves.values())})


def follow_use(evidence: Mapping[UUID, float], *, actor: Actor) -> None:
    """Credit relations with the use of the memories that state them. Less than 0 takes it back."""
    stating = Support.objects.filter(memory__in=[each for each in evidence if evidence[each]])
    subject_ids = set(stating.values_list("relation__subgraph__subject", flat=True))
    if not subject_ids:
        return
    lock_subjects(subject_ids, actor)
    added: defaultdict[UUID, float] = defaultdict(float)
    for relation_id, memory_id in set(stating.values_list("relation", "memory")):
        added[relation_id] += evidence[memory_id]
    sql.rows(_ADD_USE, {"ids": list(added), "evidence": list(added.values())})
    settle(added)


def settle(relation_ids: Collection[UUID]) -> None:
    """Weigh these relations again, and delete those that nothing supports."""
    if relation_ids:
        sql.rows(_SETTLE, {"ids": list(relation_ids)})
