"""One writer at a time for each subject's graph.

Whoever withdraws a memory holds the lock until the memory is gone, and a job reads memories only
once it has the lock. So a job in flight cannot bring anything back.
"""

from collections.abc import Iterable
from uuid import UUID

from graph import access
from graph.digests import digest
from graph.models import Entity, Relation
from tenants import sql
from tenants.access import require
from tenants.actors import Actor
from tenants.models import Capability, Permission

# The share lock makes an erasure wait for this write, and this write miss an erased subject.
_LOCK = """
    SELECT pg_advisory_xact_lock(key), subject.id
    FROM unnest(%(keys)s::bigint[], %(subjects)s::uuid[]) AS wanted (key, id) LEFT JOIN LATERAL (
        SELECT id FROM tenants_subject WHERE id = wanted.id AND name IS NOT NULL FOR KEY SHARE
    ) AS subject ON true
"""


def lock_subjects(subject_ids: Iterable[UUID | None], actor: Actor) -> set[UUID | None]:
    """Lock until the transaction ends, and give those that are not being erased."""
    # One order for all writers, so that two batches cannot wait for each other.
    subjects = sorted(set(subject_ids), key=str)
    keys = [digest(actor.tenant.id, each).int >> 65 for each in subjects]
    return {None} | {row[1] for row in sql.rows(_LOCK, {"keys": keys, "subjects": subjects})}


def require_editor(actor: Actor) -> None:
    """The answer shows the graph, so a key that cannot read cannot edit."""
    require(actor, Capability.WRITE, Capability.READ)


def locked_entity(
    actor: Actor, entity_id: UUID, permission: Permission, *, field: str | None = None
) -> Entity:
    entity = access.entity_for(actor, entity_id, permission, field=field)
    lock_subjects([entity.subgraph.subject_id], actor)
    return access.entity_for(actor, entity_id, permission, field=field)


def locked_relation(actor: Actor, relation_id: UUID, permission: Permission) -> Relation:
    lock_subjects([access.relation_for(actor, relation_id, permission).subgraph.subject_id], actor)
    return access.relation_for(actor, relation_id, permission)
