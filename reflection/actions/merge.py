"""Merging near-duplicates. One survives, and the other keeps its text but leaves search."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q

from memories.models import Memory, MemoryVersion
from memories.models.memory import STATEMENT_KINDS
from reflection.access import consolidation as access
from reflection.access.forgetting import policy
from reflection.actions import absorb, near_duplicates, stale_summaries, tally, unmerge
from reflection.models import Step, StepKind
from reflection.models.consolidation import Apart, NearDuplicate, Rewording
from tenants import audit
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.rls import tenant_transaction

_MERGES_AT_ONCE = 100
_REASON = "It says the same as another memory, with no number, name, date or negation different."


def advance(actor: Actor) -> bool:
    """With merging switched off they are still looked for, so that redundancy stays true."""
    return (
        unmerge.follow_rewordings(actor)
        or near_duplicates.examine(actor)
        or (policy(actor).consolidation and _merge_those_due(actor))
    )


def redundancy(actor: Actor) -> float:
    """The share of live statements that are known to have a live near-duplicate."""
    with tenant_transaction(actor.tenant.id):
        pairs = access.near_duplicates(actor)
        redundant = pairs.values("first").union(pairs.values("second")).count()
        return redundant / max(access.live_statements(actor).count(), 1) if redundant else 0.0


def on_withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    # An edit has stored its new version by now, and has yet to save the memory itself.
    newer = MemoryVersion.objects.filter(memory=OuterRef("id"), version__gt=OuterRef("version"))
    memories = list(
        Memory.objects.filter(id__in=memory_ids)
        .only("kind", "subject")
        .annotate(
            is_edited=Exists(newer),
            has_replaced=Exists(Memory.objects.filter(superseded_by=OuterRef("id"))),
        )
    )
    stale_summaries.on_withdrawn(memories, actor)
    Rewording.objects.bulk_create(
        (
            Rewording(tenant_id=actor.tenant.id, memory=memory)
            for memory in memories
            if memory.is_edited and memory.kind in STATEMENT_KINDS
        ),
        ignore_conflicts=True,
    )
    if survivors := [each.id for each in memories if each.has_replaced and not each.is_edited]:
        unmerge.go_with(survivors, actor)


def _merge_those_due(actor: Actor) -> bool:
    settled = Q(apart=Apart.DISPUTED, first__disputed_in=[], second__disputed_in=[])
    edited = ~Q(apart=Apart.UNDONE) & ~Q(versions=F("first__version") + F("second__version"))
    due = access.near_duplicates(actor).filter(Q(apart=Apart.WAITING) | settled | edited)
    with tenant_transaction(actor.tenant.id):
        in_order = due.order_by("first", "second")
        batch = list(in_order.annotate(subject_id=F("first__subject"))[:_MERGES_AT_ONCE])
    for pair in batch:
        with tenant_transaction(actor.tenant.id):
            if pair.subject_id in subjects.hold([pair.subject_id]):
                _settle(pair, actor)
    return bool(batch)


def _settle(pair: NearDuplicate, actor: Actor) -> None:
    ends = Memory.objects.filter(access.live(), id__in=[pair.first_id, pair.second_id])
    locked = list(ends.order_by("id").select_for_update(no_key=True))
    row = NearDuplicate.objects.filter(id=pair.id)
    if len(locked) < 2:
        return
    are_statements = all(each.kind in STATEMENT_KINDS for each in locked)
    if not (are_statements and near_duplicates.are_alike(*locked)):
        row.delete()
        return
    survivor, loser = absorb.in_order(*locked)
    its_pairs = NearDuplicate.objects.filter(Q(first=loser) | Q(second=loser))
    # Or a third memory could bring together again the two that someone parted.
    was_parted = its_pairs.filter(apart=Apart.UNDONE).exists()
    if apart := Apart.UNDONE if was_parted else absorb.obstacle(survivor, loser):
        row.update(apart=apart, versions=survivor.version + loser.version)
        return
    # The loser may have been the only link between the survivor and further near-duplicates.
    if its_pairs.delete()[0] > 1:
        survivor.deduplicated_at = None
    step = Step(tenant_id=actor.tenant.id, memory=loser, kind=StepKind.MERGE, reason=_REASON)
    absorb.absorb(survivor, loser, step, actor)
    audit.record(actor, "memory.merged", loser.id, into=survivor.id)
    tally.add(actor, merged=1)
