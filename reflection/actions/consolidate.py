"""Memories that are recalled together get one summary, which stands beside them."""

import hashlib
import logging
import time
from collections.abc import Collection, Sequence
from copy import copy
from uuid import UUID

from django.db.models import Q, QuerySet

from graph.actions import sources as graph_sources
from graph.actions.locks import lock_subjects
from graph.actions.reconcile import reconcile
from graph.models import Association
from graph.strength import CLUSTERING
from memories.actions import delete, derive
from memories.actions.derive import Derived
from memories.embedders import EmbedderUnavailable
from memories.models import Memory
from reflection.access.forgetting import policy
from reflection.actions import stale_summaries, tally
from reflection.actions.near_duplicates import place_of
from reflection.actions.stale_summaries import may_be_summarised
from reflection.actions.trial import Measured, Trial
from reflection.condensing import clusters
from reflection.models import Step, StepKind
from reflection.models.consolidation import Consolidation, Ending
from tenants import audit, clock, jobs
from tenants.access import not_being_erased
from tenants.actors import Actor
from tenants.ids import new_id
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

_MOST_INHERITED = 100


def advance(actor: Actor) -> bool:
    """One subject's news in one space, or as much of it as fits a job's turn."""
    if stale_summaries.withdraw(actor):
        return True
    if not policy(actor).consolidation:
        return False
    with tenant_transaction(actor.tenant.id):
        news, changed = _changed_clusters(actor)
    deadline = time.monotonic() + jobs.TURN_SECONDS
    for members in changed:
        try:
            measured = Trial(members, actor).run()
        except EmbedderUnavailable as reason:
            logger.info("Consolidation waits for the embedder: %s", reason)
            return False
        if not _record(members, measured, actor) or time.monotonic() > deadline:
            return True
    if news:
        with tenant_transaction(actor.tenant.id):
            seen = Association.objects.filter(id__in=news).order_by("first", "second")
            locked = list(seen.select_for_update().values_list("id", flat=True))
            Association.objects.filter(id__in=locked).update(clustered_at=clock.now())
    return bool(news)


def undo(step: Step, memory: Memory, actor: Actor) -> None:
    """Delete the summary, and its step with it. The cluster is left alone until it changes."""
    Consolidation.objects.filter(summary=memory).update(ending=Ending.UNDONE)
    delete.destroy([memory.id], "memory.withdrawn", actor=actor)


def _strong(actor: Actor) -> QuerySet[Association]:
    return Association.objects.filter(
        tenant=actor.tenant.id, potentiated=True, strength__gt=CLUSTERING
    )


def _changed_clusters(actor: Actor) -> tuple[list[UUID], list[list[Memory]]]:
    """The associations that are new, and the clusters around them that have not been tried."""
    # One with a disputed end stays new, and so is looked at once the dispute has been decided.
    new = _strong(actor).filter(
        not_being_erased("first__"),
        clustered_at=None,
        first__disputed_in=[],
        second__disputed_in=[],
    )
    places = list(new.values_list("first__space", "first__subject")[:1])
    if not places:
        return [], []
    [(space_id, subject_id)] = places
    here = Q(first__space=space_id, first__subject=subject_id)
    news = list(new.filter(here).values_list("id", "first", "second"))

    usable = _strong(actor).filter(
        here, may_be_summarised("first__"), may_be_summarised("second__")
    )
    # Oldest first and not strongest, so that a split stays as it is while strengths drift.
    edges = list(usable.order_by("id").values_list("first", "second"))
    reached = clusters.reached_from((end for _, *ends in news for end in ends), edges)
    memories = Memory.objects.in_bulk(reached & {end for edge in edges for end in edge})
    within = [
        (one, other)
        for one, other in edges
        if one in memories
        and other in memories
        and place_of(memories[one]) == place_of(memories[other])
    ]
    tried = Consolidation.objects.filter(tenant=actor.tenant.id, subject=subject_id, space=space_id)
    signatures = set(tried.values_list("signature", flat=True))
    found = [
        sorted((memories[each] for each in cluster), key=lambda each: (each.occurred_at, each.id))
        for cluster in clusters.clusters(within, {key: m.tokens for key, m in memories.items()})
    ]
    return [each for each, *_ in news], [
        each for each in found if signature(each) not in signatures
    ]


def signature(members: Sequence[Memory]) -> str:
    said = [(member.id, member.content, member.said_at.isoformat()) for member in members]
    return hashlib.sha256(repr(sorted(said)).encode()).hexdigest()[:32]


def _record(members: Sequence[Memory], measured: Measured, actor: Actor) -> bool:
    """False if a source changed meanwhile."""
    row, ids = measured.row, [member.id for member in members]
    row.signature = signature(members)
    earlier = Consolidation.objects.filter(tenant=actor.tenant.id, subject=row.subject_id)
    with tenant_transaction(actor.tenant.id):
        standing = Memory.objects.filter(may_be_summarised(), id__in=derive.lock_unchanged(members))
        if standing.count() < len(members):
            return False
        # A parallel run may have tried it while we did.
        if earlier.filter(signature=row.signature).exists():
            return True
        if measured.summary:
            replaced = earlier.filter(source_ids__overlap=ids, summary__isnull=False)
            stale_summaries.end(list(replaced), Ending.REPLACED, actor)
            _store(measured.summary, row, actor)
        row.save()
        audit.record(actor, "cluster.measured", row.id, accepted=row.accepted, sources=ids)
        tally.add(actor, consolidated=int(row.accepted), summaries_dropped=int(not row.accepted))
    return True


def _store(summary: Derived, row: Consolidation, actor: Actor) -> None:
    memory = summary.memory
    derive.store([summary], actor=actor)
    row.summary_id = memory.id
    _inherit_associations(memory.id, row.source_ids)
    held = lock_subjects([memory.subject_id], actor)
    reconcile([memory.id], graph_sources.load([memory.id], held), actor)
    Step.objects.create(
        tenant_id=memory.tenant_id,
        memory_id=memory.id,
        kind=StepKind.CONSOLIDATION,
        reason=row.reason,
        after={"consolidation": str(row.id), "rpr": row.rpr, "irs": row.irs, "ter": row.ter},
    )


def _inherit_associations(summary_id: UUID, source_ids: Collection[UUID]) -> None:
    """For each memory outside the cluster, the strongest that any source has with it."""
    now = clock.now()
    outward = Association.objects.filter(Q(first__in=source_ids) ^ Q(second__in=source_ids))
    inherited: dict[UUID, Association] = {}
    for edge in sorted(outward, key=lambda each: -each.bond.strength_at(now)):
        outsider = edge.second_id if edge.first_id in source_ids else edge.first_id
        if outsider not in inherited and len(inherited) < _MOST_INHERITED:
            own = inherited[outsider] = copy(edge)
            own.id, own.created_at, own.clustered_at = new_id(), now, now
            own.first_id, own.second_id = sorted((summary_id, outsider))
    Association.objects.bulk_create(inherited.values())
