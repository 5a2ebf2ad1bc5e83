"""The record that a search leaves, for feedback and learning. It does not wait for the disk."""

from collections.abc import Sequence
from uuid import UUID

from memories.access import SearchReach
from memories.search.request import SearchRequest
from tenants import clock
from tenants.actors import Actor
from tenants.ids import new_id
from tenants.rls import tenant_rows

# No foreign key would keep out the record of a search that outlasted its tenant.
_RECORD = """
    INSERT INTO memories_recall
        (id, tenant_id, agent_id, subject_id, created_at, query, memory_ids, scores, learn,
            milliseconds)
    SELECT %s, %s, %s::uuid, %s::uuid, %s, %s, %s::uuid[], %s::float8[], %s, %s
    WHERE NOT EXISTS (SELECT FROM tenants_tenantdeletion WHERE id = %s)
"""
_SHOWN_BESIDE = """
    UPDATE memories_recall
    SET memory_ids = memory_ids || %(ids)s::uuid[], scores = scores || %(scores)s::float8[]
    WHERE id = %(recall)s
"""


def record(
    request: SearchRequest,
    reach: SearchReach | None,
    memory_ids: list[UUID],
    scores: list[float],
    *,
    seconds: float,
    actor: Actor,
) -> UUID:
    recall_id = new_id()
    # Such a query may be about a person whose erasure could not find it, so it is not kept.
    is_untraceable = reach is None or request.all_users
    tenant_rows(
        actor.tenant.id,
        _RECORD,
        [
            recall_id,
            actor.tenant.id,
            actor.agent_id,
            reach and reach.subject_id,
            clock.now(),
            "" if is_untraceable else actor.tenant.redaction.of_text(request.query),
            memory_ids,
            scores,
            request.learn and actor.agent_id is not None,
            seconds * 1000,
            actor.tenant.id,
        ],
    )
    return recall_id


def note_shown_beside(recall_id: UUID, memory_ids: Sequence[UUID], *, actor: Actor) -> None:
    """These were no results. With a score of 0, they can take feedback and do not count as use."""
    if memory_ids:
        parameters = {
            "recall": recall_id,
            "ids": list(memory_ids),
            "scores": [0.0] * len(memory_ids),
        }
        tenant_rows(actor.tenant.id, _SHOWN_BESIDE, parameters)
