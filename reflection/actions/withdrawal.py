"""What becomes of conflicts when a side is deleted, cleared, moved, rewritten or redated.

The conflicts go at once, and their notes with them. What they had ended is left to a job, since
only after the commit can one tell which of these it was.
"""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db.models import F, Q
from pydantic import BaseModel

from memories.models import Kind, Memory, MemoryVersion, State
from reflection.actions import consensus, marks, turns, validity
from reflection.actions.validity import Change, Validity
from reflection.models import AwaitedVector, ClaimKey, Conflict, Outcome, Question, Vote
from tenants import audit
from tenants.actors import Actor


class Ending(BaseModel):
    """What a conflict that has gone did to one memory."""

    memory_id: UUID
    space_id: UUID
    change: Change
    winner_id: UUID | None


class Mending(BaseModel):
    """What is left to do for one subject. It holds ids and times alone."""

    withdrawn: set[UUID] = set()
    to_mark: set[UUID] = set()
    endings: list[Ending] = []
    merges: set[UUID] = set()  # conflicts whose merged text was withdrawn
    restarted: set[UUID] = set()  # redated, and to hold from their new time if they come back


def withdraw(memory_ids: Collection[UUID], actor: Actor) -> dict[UUID | None, Mending]:
    """In the withdrawal's transaction. Gives what `mend` must do afterwards, by subject."""
    going = set(memory_ids)
    ClaimKey.objects.filter(memory__in=going).delete()
    AwaitedVector.objects.filter(memory__in=going).delete()
    Question.objects.filter(Q(earlier__in=going) | Q(later__in=going)).delete()

    left: dict[UUID | None, Mending] = defaultdict(Mending)
    # Its text stands, and with it whatever was said of that text alone.
    redated = _redated(going)
    conflicts = list(marks.involving(going).exclude(earlier__in=redated, later=None))
    for conflict in conflicts:
        mending = left[conflict.subject_id]
        mending.withdrawn |= going.intersection(conflict.memory_ids)
        mending.to_mark.update(conflict.memory_ids)
        mending.endings += _endings(conflict)
        mending.restarted.update(each for each in conflict.memory_ids if redated.get(each))
    for conflict in Conflict.objects.filter(written__in=going):
        left[conflict.subject_id].withdrawn |= going & {conflict.written_id}
        if conflict.outcome == Outcome.MERGE:
            left[conflict.subject_id].merges.add(conflict.id)
    votes = Vote.objects.filter(memory__in=going - redated.keys())
    if voted_on := list(votes.values_list("memory", "memory__subject")):
        votes.delete()
        for memory_id, about in voted_on:
            left[about].withdrawn.add(memory_id)

    Conflict.objects.filter(id__in=[each.id for each in conflicts]).delete()
    audit.record_each(actor, "conflict.dropped", [each.id for each in conflicts])
    for subject_id, mending in left.items():
        mending.to_mark |= _messages_behind(mending.withdrawn)
        # The job marks them too, so a row that someone else holds can wait until then.
        with suppress(turns.Busy):
            mark = partial(marks.refresh, mending.to_mark, without=going, actor=actor)
            turns.take(subject_id, mark, attempts=1, actor=actor)
    return left


def _redated(memory_ids: Collection[UUID]) -> dict[UUID, bool]:
    """Those being edited with text and space left alone, and whether each held since it was said.

    An edit has stored its new version by now, and has yet to save the memory itself.
    """
    versions = MemoryVersion.objects.filter(
        memory__in=memory_ids,
        version__gt=F("memory__version"),
        content=F("memory__content"),
        space=F("memory__space"),
    )
    times = versions.values_list("memory", "memory__valid_from", "memory__occurred_at")
    return {memory_id: start == said for memory_id, start, said in times}


def _endings(conflict: Conflict) -> list[Ending]:
    spaces = {conflict.later_id: conflict.later_space_id}
    winners = {Outcome.KEEP_EARLIER: conflict.earlier_id, Outcome.KEEP_LATER: conflict.later_id}
    return [
        Ending(
            memory_id=memory_id,
            space_id=spaces.get(memory_id, conflict.earlier_space_id),
            change=change,
            winner_id=conflict.written_id or winners.get(Outcome(conflict.outcome)),
        )
        for memory_id, change in validity.changes_of(conflict).items()
    ]


def _messages_behind(memory_ids: Collection[UUID]) -> set[UUID]:
    """By when they were said, since an edit has cut a fact's links before we hear of it."""
    said = Q(pk__in=[])
    for fact in Memory.objects.filter(id__in=memory_ids, origin__isnull=False):
        said |= Q(
            tenant=fact.tenant_id,
            subject=fact.subject_id,
            space=fact.space_id,
            occurred_at__range=(fact.occurred_at, fact.last_said_at),
        )
    marked = Memory.objects.filter(said, Q(outdated=True) | ~Q(disputed_in=[]), kind=Kind.MESSAGE)
    return set(marked.values_list("id", flat=True))


def mend(mending: Mending, *, actor: Actor) -> None:
    """After the withdrawal's commit, with the subject locked. It is safe to repeat."""
    freed = [each for each in mending.endings if _is_void(each, mending.withdrawn)]
    touched = mending.to_mark | mending.withdrawn
    for merge in Conflict.objects.filter(
        id__in=mending.merges, outcome=Outcome.MERGE, written=None
    ):
        freed += _endings(merge)
        audit.record(actor, "conflict.dropped", merge.id)
        merge.delete()
    for ending in freed:
        touched |= _bring_back(ending, mending.restarted, actor)

    linked = Q(id__in=mending.withdrawn) | Q(superseded_by__in=mending.withdrawn)
    parted = Memory.objects.filter(linked, superseded_by__isnull=False)
    parted_ids = parted.exclude(space=F("superseded_by__space")).values_list("id", flat=True)
    for memory in marks.locked(list(parted_ids)).values():
        validity.write(memory, Validity.of(memory).model_copy(update={"superseded_by_id": None}))
        touched.add(memory.id)
    for memory in marks.locked(mending.withdrawn).values():
        consensus.recount(memory)
    marks.refresh(touched, actor=actor)


def _is_void(ending: Ending, withdrawn: Collection[UUID]) -> bool:
    if ending.winner_id and ending.winner_id in withdrawn:
        # That a change has been forgotten does not make what went before true again.
        return not Memory.objects.filter(id=ending.winner_id, state=State.CLEARED).exists()
    if ending.memory_id not in withdrawn:
        return False
    is_rewritten = Memory.objects.filter(id=ending.memory_id, space=ending.space_id).exists()
    return is_rewritten or ending.winner_id is not None


def _bring_back(ending: Ending, restarted: Collection[UUID], actor: Actor) -> set[UUID]:
    """It is compared again, so a change that still stands ends it once more."""
    memory = marks.locked([ending.memory_id]).get(ending.memory_id)
    if memory is None or memory.state == State.CLEARED or not ending.change.stands_in(memory):
        return set()
    for conflict in marks.involving([memory.id]):
        if (change := validity.changes_of(conflict).get(memory.id)) and change.stands_in(memory):
            return set()
    restored = ending.change.taken_back(memory)
    if memory.id in restarted:
        restored.valid_from = memory.occurred_at
    if restored.valid_to is None and (twin := validity.twin_of(memory)):
        restored.valid_to = max(twin.valid_from, memory.valid_from)
        restored.superseded_by_id = twin.id
    validity.write(memory, restored)
    Memory.objects.filter(id=memory.id).update(compared_at=None)
    marks.retell([memory.id], actor=actor)
    audit.record(actor, "memory.reinstated", memory.id)
    return {memory.id} | validity.reopen_overtaken([memory.id], actor=actor)
