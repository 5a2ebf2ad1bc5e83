"""Restoring conflicts and decisions, and what reflection has learned and done."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any
from uuid import UUID

from memories.models import Memory
from memories.models.memory import STATEMENT_KINDS
from reflection.access.conflicts import require_decider_of, require_reviewer, statings
from reflection.actions import candidates, claims, consolidate, findings, marks, validity
from reflection.models import (
    Conflict,
    ConflictEntry,
    Consolidation,
    EntryKind,
    NearDuplicate,
    Question,
    Status,
    Step,
    Vote,
)
from tenants import clock
from tenants.errors import Forbidden, Invalid
from tenants.models import TenantModel
from transfer.actions.restore_batch import Batch, require_alike
from transfer.actions.restore_target import PassedOver
from transfer.archive.records import reflection as records
from transfer.archive.records.base import PLACE


def resume_watching(restored: Sequence[Memory], batch: Batch[Any]) -> None:
    """File compared statements under their keys, so that what contradicts them later is found."""
    circles = defaultdict(list)
    for memory in restored:
        if memory.kind in STATEMENT_KINDS and memory.compared_at and findings.is_comparable(memory):
            circles[candidates.Circle.of(memory)].append(memory)
    for circle, statements in circles.items():
        reader = claims.Reader(statements)
        keys = {each.id: reader.keys(each) for each in statements}
        candidates.file_under_keys(statements, keys, circle, batch.actor)


def _beside(memory: Memory, ids: Iterable[UUID | None], field: str, batch: Batch[Any]) -> None:
    """Check that these are memories which the actor may write, about the same subject."""
    for each in filter(None, ids):
        require_alike(
            memory.subject_id, batch.row(Memory, each, field).subject_id, "subject", field
        )


def conflict(batch: Batch[records.Conflict]) -> None:
    def columns(record: records.Conflict) -> dict[str, Any]:
        earlier = batch.row(Memory, record.earlier_id, "earlier_id")
        later = batch.row(Memory, record.later_id or record.earlier_id, "later_id")
        require_alike(earlier.subject_id, later.subject_id, "subject", "later_id")
        if not (batch.is_own("memory", earlier.id) and batch.is_own("memory", later.id)):
            raise PassedOver
        place = {
            "subject_id": earlier.subject_id,
            "earlier_space_id": earlier.space_id,
            "later_space_id": later.space_id,
        }
        if record.status == Status.RESOLVED and not record.awaits_look:
            require_decider_of(batch.actor, Conflict(**place))
        # An undo deletes the one, and rewrites the others.
        if record.written_id:
            written = batch.own_row(Memory, record.written_id, "written_id")
            require_alike(earlier.subject_id, written.subject_id, "subject", "written_id")
        for change in record.changes:
            batch.own_row(Memory, change.memory_id, "changes")
            successors = (change.before.superseded_by_id, change.after.superseded_by_id)
            _beside(earlier, [change.memory_id, *successors], "changes", batch)
        changes = {
            str(each.memory_id): each.model_dump(mode="json", exclude={"memory_id"})
            for each in record.changes
        }
        signed = {"decided_by": batch.signature(record.decided_by), "changes": changes}
        return record.columns() | place | signed

    made = batch.insert(Conflict, columns)
    batch.target.note_made("conflict", [each.id for each in made])
    _mark_disputed([each for each in made if each.status == Status.OPEN])
    for each in made:
        for memory_id, change in validity.changes_of(each).items():
            if change.after.valid_to and change.after.valid_to > clock.now():
                validity.mark_later(memory_id, each.subject_id, change.after.valid_to, batch.actor)


def _mark_disputed(conflicts: Sequence[Conflict]) -> None:
    """The file's other marks stand, which is why this is not `marks.refresh`."""
    spaces = marks.spaces_in_dispute({side for each in conflicts for side in each.memory_ids})
    stated = statings().filter(memory__in=list(spaces))
    for message_id, fact_id in stated.values_list("source", "memory"):
        spaces[message_id] |= spaces[fact_id]
    memories = list(marks.locked(spaces).values())
    for memory in memories:
        memory.disputed_in = sorted({*memory.disputed_in, *spaces[memory.id]})
    Memory.objects.bulk_update(memories, ["disputed_in"])


def conflict_entry(batch: Batch[records.ConflictEntry]) -> None:
    def columns(record: records.ConflictEntry) -> dict[str, Any]:
        of = batch.own_row(Conflict, record.conflict_id, "conflict_id")
        if record.kind == EntryKind.NOTE:
            require_reviewer(batch.actor)
        return record.columns("user_id", "user_group", "agent") | {
            "subject_id": of.subject_id or batch.subject_id(record),
            "author": batch.signature(record.author),
            "author_id": batch.writer_id(record.agent),
        }

    batch.insert(ConflictEntry, columns)


def vote(batch: Batch[records.Vote]) -> None:
    def columns(record: records.Vote) -> dict[str, Any]:
        batch.own_row(Memory, record.memory_id, "memory_id")
        is_own = batch.target.agent_name(record.agent) == batch.actor.name
        if not (is_own or batch.actor.manages_tenant):
            raise Forbidden("A key cannot vote for another agent.", field="agent")
        return record.columns("agent") | {"agent_id": batch.agent(record.agent).id}

    batch.insert(Vote, columns)


def of_memory(model: type[TenantModel]) -> Callable[[Batch[records.OfMemory]], None]:
    """For a row that refers to nothing but its memory."""

    def restore(batch: Batch[records.OfMemory]) -> None:
        def columns(record: records.OfMemory) -> dict[str, Any]:
            batch.own_row(Memory, record.memory_id, "memory_id")
            return record.columns()

        batch.insert(model, columns)

    return restore


def question(batch: Batch[records.Question]) -> None:
    def columns(record: records.Question) -> dict[str, Any]:
        later = batch.own_row(Memory, record.later_id, "later_id")
        _beside(later, [record.earlier_id], "earlier_id", batch)
        return record.columns() | {"subject_id": later.subject_id}

    batch.insert(Question, columns)


def near_duplicate(batch: Batch[records.NearDuplicate]) -> None:
    def columns(record: records.NearDuplicate) -> dict[str, Any]:
        first = batch.own_row(Memory, record.first_id, "first_id")
        _beside(
            first, [batch.own_row(Memory, record.second_id, "second_id").id], "second_id", batch
        )
        return record.columns()

    batch.insert(NearDuplicate, columns)


def consolidation(batch: Batch[records.Consolidation]) -> None:
    def columns(record: records.Consolidation) -> dict[str, Any]:
        place = batch.place(record)
        if not record.source_ids:
            raise Invalid("Is empty.", field="source_ids")
        members = [batch.own_row(Memory, each, "source_ids") for each in record.source_ids]
        summaries = [record.summary_id] if record.summary_id else []
        for memory in members + [batch.own_row(Memory, each, "summary_id") for each in summaries]:
            found = {"space_id": memory.space_id, "subject_id": memory.subject_id}
            require_alike(found, place, "space or subject", "source_ids")
        signature = consolidate.signature(members) if record.settled else ""
        return record.columns(*PLACE, "settled") | place | {"signature": signature}

    batch.insert(Consolidation, columns)


def step(batch: Batch[records.Step]) -> None:
    def columns(record: records.Step) -> dict[str, Any]:
        memory = batch.own_row(Memory, record.memory_id, "memory_id")
        written: dict[str, Any] = {"undone_by": batch.signature(record.undone_by)}
        for field, standing in (("before", record.before), ("after", record.after)):
            origin = standing.survivor.origin if standing.survivor else None
            named = [standing.superseded_by, origin, *(standing.source_ids or ())]
            _beside(memory, named, field, batch)
            if standing.consolidation:
                of = batch.row(Consolidation, standing.consolidation, field)
                require_alike(memory.id, of.summary_id or memory.id, "summary", field)
            written[field] = standing.model_dump(mode="json", exclude_unset=True)
        return record.columns() | written

    batch.insert(Step, columns)
