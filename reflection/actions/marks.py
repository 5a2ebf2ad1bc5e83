"""The marks that conflicts leave on memories, worked out afresh from how things stand."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from django.db.models import F, Q, QuerySet

from memories import index
from memories.actions import delete, requests
from memories.models import Kind, Memory, Session, State
from reflection.access.conflicts import statings
from reflection.models import Conflict, Status, Step, StepKind
from tenants import clock
from tenants.actors import Actor


def involving(memory_ids: Collection[UUID]) -> QuerySet[Conflict]:
    return Conflict.objects.filter(Q(earlier__in=memory_ids) | Q(later__in=memory_ids))


def locked(memory_ids: Collection[UUID]) -> dict[UUID, Memory]:
    rows = Memory.objects.filter(id__in=memory_ids).order_by("id")
    return {memory.id: memory for memory in rows.select_for_update(no_key=True)}


def lock_with_messages(memory_ids: Collection[UUID]) -> dict[UUID, Memory]:
    """All that `refresh` writes, in one order. A message is older than its facts."""
    behind = statings().filter(memory__in=memory_ids).values_list("source", flat=True)
    return locked({*memory_ids, *behind})


def standing_merges() -> QuerySet[Step]:
    """Those whose memory is still hidden behind its survivor."""
    return Step.objects.filter(
        kind=StepKind.MERGE, undone_at=None, memory__superseded_by__isnull=False
    )


def merged(memory_ids: Collection[UUID]) -> set[UUID]:
    """Those that left search only because another memory says the same."""
    steps = standing_merges().filter(memory__in=memory_ids)
    behind_twins = Memory.objects.filter(
        id__in=memory_ids,
        valid_to=F("valid_from"),
        superseded_by__fingerprint=F("fingerprint"),
        superseded_by__valid_to=None,
    )
    return {*steps.values_list("memory", flat=True), *behind_twins.values_list("id", flat=True)}


def refresh(memory_ids: Collection[UUID], *, actor: Actor, without: Collection[UUID] = ()) -> None:
    """Mark these memories and the messages behind them. The facts in `without` are going."""
    if not memory_ids:
        return
    memories = lock_with_messages(memory_ids)
    # A fact that is being cleared stays as a tombstone, and still tells that it has ended.
    staying = ~Q(memory__in=without) | Q(memory__state=State.CLEARED)
    links = statings().filter(staying, source__in=memories)
    facts: dict[UUID, list[Memory]] = defaultdict(list)
    for link in links.select_related("memory"):
        facts[link.source_id].append(link.memory)
    stated = [fact for group in facts.values() for fact in group]
    disputed_in = spaces_in_dispute({*memories, *(fact.id for fact in stated)})
    ended = _ended(stated)

    unsound, turned = [], []
    for memory in memories.values():
        own = facts[memory.id]
        spaces = sorted({space for each in (memory, *own) for space in disputed_in[each.id]})
        marks = (spaces, *_outdating([fact for fact in own if fact.id in ended], own))
        if marks != (memory.disputed_in, memory.outdated, memory.outdated_by):
            if marks[1] != memory.outdated:
                turned.append(memory.id)
            memory.disputed_in, memory.outdated, memory.outdated_by = marks
            memory.assess_at = clock.now()
            memory.save(update_fields=["disputed_in", "outdated", "outdated_by", "assess_at"])
            index.refresh(memory)
        if memory.disputed_in or memory.outdated or memory.valid_to:
            unsound.append(memory.id)
    _destroy_summaries_of(unsound, actor)
    retell(turned, actor=actor)


def retell(memory_ids: Collection[UUID], *, actor: Actor) -> None:
    """These have stopped holding, or hold again: have their sessions summarised afresh."""
    # The summary of an outdated turn tells those of its facts that hold.
    behind = statings().filter(memory__in=memory_ids, source__outdated=True)
    citing = Memory.objects.filter(
        source_links__source__in={*memory_ids, *behind.values_list("source", flat=True)},
        kind__in=[Kind.EPISODE, Kind.SUMMARY],
        derived=True,
        session__isnull=False,
        pinned=False,
    )
    stale = dict(citing.values_list("id", "session"))
    delete.destroy(sorted(stale), "memory.withdrawn", actor=actor)
    for session in Session.objects.filter(id__in=set(stale.values())):
        requests.request_summaries(session, actor=actor)


def spaces_in_dispute(memory_ids: Collection[UUID]) -> dict[UUID, set[UUID]]:
    spaces: dict[UUID, set[UUID]] = defaultdict(set)
    for conflict in involving(memory_ids).filter(status=Status.OPEN):
        spaces[conflict.earlier_id].add(conflict.later_space_id)
        if conflict.later_id:
            spaces[conflict.later_id].add(conflict.earlier_space_id)
    return spaces


def _ended(facts: Iterable[Memory]) -> set[UUID]:
    """Those that no longer hold. One that was merged into its near-duplicate lives on there."""
    ended, perhaps_merged = set(), set()
    for fact in facts:
        if fact.valid_to and (fact.superseded_by_id or fact.valid_to <= clock.now()):
            ended.add(fact.id)
            if fact.superseded_by_id and fact.valid_to <= fact.valid_from:
                perhaps_merged.add(fact.id)
    return ended - merged(perhaps_merged)


def _outdating(ended: list[Memory], stated: list[Memory]) -> tuple[bool, UUID | None]:
    """A message that tells of a change as well as of what went before is not outdated by it."""
    own = {fact.id for fact in stated}
    ended = sorted((fact for fact in ended if fact.superseded_by_id not in own), key=lambda f: f.id)
    return bool(ended), next((f.superseded_by_id for f in ended if f.superseded_by_id), None)


def _destroy_summaries_of(memory_ids: Collection[UUID], actor: Actor) -> None:
    """A consolidated summary would go on stating, unmarked, what its source no longer can."""
    citing = Memory.objects.filter(source_links__source__in=memory_ids, kind=Kind.SUMMARY)
    doomed = {summary.id for summary in citing.defer("content") if summary.is_consolidated}
    delete.destroy(sorted(doomed), "memory.withdrawn", actor=actor)
