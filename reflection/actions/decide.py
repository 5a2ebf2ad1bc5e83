"""Deciding a conflict, undoing that, and the rest of a reviewer's work."""

from datetime import datetime
from uuid import UUID

from memories.actions import delete
from memories.encoding import Encoded, encode
from reflection.access import conflicts as access
from reflection.actions import history, marks, outcomes, turns, validity
from reflection.decisions import Decision, Note
from reflection.models import Conflict, ConflictEntry, EntryKind, Outcome, Status
from tenants import audit, errors
from tenants.access import one
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.inputs import checked
from tenants.rls import tenant_transaction


def prepare(decision: Decision, *, actor: Actor) -> Encoded | None:
    """Embed any new text. Call it first if `resolve` is to run inside a transaction."""
    access.require_decider(actor)
    content = actor.tenant.redaction.of_input(decision).content
    return encode(actor.tenant.embedder, [content])[0] if content else None


def resolve(
    conflict_id: UUID, decision: Decision, *, encoded: Encoded | None = None, actor: Actor
) -> Conflict:
    """For a supersession that awaits a look, 'keep_later' confirms it and any other replaces it."""
    seen = _to_decide(conflict_id, actor)
    outcomes.check(seen, decision)
    encoded = encoded or prepare(decision, actor=actor)
    decision = actor.tenant.redaction.of_input(decision)

    def work() -> Conflict:
        conflict = _locked(seen, actor)
        if conflict.status == Status.RESOLVED and not conflict.awaits_look:
            raise errors.Conflict(_already_decided(conflict))
        if conflict.awaits_look and Outcome(decision.outcome) != Outcome.KEEP_LATER:
            _take_back(conflict, "", actor)
        if not conflict.awaits_look:
            outcomes.apply(conflict, decision, encoded, actor)
        history.close(conflict, Outcome(decision.outcome), decision.note, actor=actor)
        validity.follow_through(conflict, actor=actor)
        return conflict

    return turns.take(seen.subject_id, work, actor=actor)


def undo(
    conflict_id: UUID, *, note: str = "", seen_at: datetime | None = None, actor: Actor
) -> Conflict:
    """Put the memories back as they were, and leave the conflict open.

    A decision made after `seen_at` is not the one that the caller means, and stands.
    """
    note = checked(Note, note, field="note")
    seen = _to_decide(conflict_id, actor)

    def work() -> Conflict:
        conflict = _locked(seen, actor)
        if conflict.status == Status.OPEN:
            raise errors.Conflict("This conflict is open, so there is nothing to undo.")
        if conflict.outcome == Outcome.OVERTAKEN:
            raise errors.Conflict(
                "This closed because one side stopped holding. Undo what ended that side."
            )
        if seen_at and conflict.decided_at and conflict.decided_at > seen_at:
            raise errors.Conflict(
                f"{conflict.decided_by} has decided this since you saw it. Look at it again first."
            )
        reviews = Conflict.objects.filter(earlier=conflict.earlier_id, later=None)
        if conflict.later_id is None and (newer := reviews.filter(status=Status.OPEN).first()):
            raise errors.Conflict(
                f"The memory has been challenged again since. Decide that review, {newer.id}."
            )
        _take_back(conflict, note, actor)
        return conflict

    return turns.take(seen.subject_id, work, actor=actor)


def _to_decide(conflict_id: UUID, actor: Actor) -> Conflict:
    access.require_decider(actor)
    with tenant_transaction(actor.tenant.id):
        conflict = access.conflict_for(actor, conflict_id)
    access.require_decider_of(actor, conflict)
    return conflict


def _locked(seen: Conflict, actor: Actor) -> Conflict:
    """A challenge holds only its memory, so we take that too before we read again."""
    marks.locked(seen.memory_ids)
    return access.conflict_for(actor, seen.id, lock=True)


def _already_decided(conflict: Conflict) -> str:
    if conflict.outcome == Outcome.OVERTAKEN:
        return "This conflict has closed, since one side no longer holds."
    return (
        f"{conflict.decided_by} has already decided this: {Outcome(conflict.outcome).label.lower()}"
        ". Undo that to decide it again."
    )


def _take_back(conflict: Conflict, note: str, actor: Actor) -> None:
    for written in marks.locked([conflict.written_id] if conflict.written_id else []).values():
        is_decided = marks.involving([written.id]).filter(status=Status.RESOLVED, awaits_look=False)
        is_decided = is_decided.exclude(outcome=Outcome.OVERTAKEN)
        if written.version > 1 or written.valid_to or written.repeated_at or is_decided.exists():
            raise errors.Conflict(
                f"The memory that this decision wrote, {written.id}, has been changed, said again "
                "or decided on since. Undo that first, or delete that memory."
            )
        conflict.written = None
        conflict.save(update_fields=["written"])
        delete.destroy([written.id], "memory.withdrawn", actor=actor)
    touched = validity.take_back(conflict, actor=actor)
    history.reopen(conflict, note, actor=actor)
    marks.refresh(touched, actor=actor)


def assign(conflict_id: UUID, person_id: UUID | None, *, actor: Actor) -> Conflict:
    access.require_reviewer(actor)
    with tenant_transaction(actor.tenant.id):
        conflict = access.conflict_for(actor, conflict_id, lock=True)
        if person_id:
            missing = "There is no owner, admin or reviewer with this id."
            one(access.reviewers(actor).filter(person=person_id), missing, field="assignee")
        conflict.assignee_id = person_id
        conflict.save(update_fields=["assignee"])
        audit.record(actor, "conflict.assigned", conflict.id, assignee=person_id)
    return conflict


def add_note(conflict_id: UUID, note: str, *, actor: Actor) -> ConflictEntry:
    access.require_reviewer(actor)
    note = checked(Note, note, field="note")
    if not note:
        raise errors.Invalid("Is blank. Give some text.", field="note")
    with tenant_transaction(actor.tenant.id):
        subjects.hold([access.conflict_for(actor, conflict_id).subject_id])
        conflict = access.conflict_for(actor, conflict_id, lock=True)
        audit.record(actor, "conflict.noted", conflict.id)
        return history.add(conflict, EntryKind.NOTE, note, actor=actor)
