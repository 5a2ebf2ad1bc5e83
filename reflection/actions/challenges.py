"""Opening the review of one memory that an agent says is wrong, or disputes."""

from uuid import UUID

from memories.models import Memory
from reflection.actions import history, marks
from reflection.models import Conflict, ConflictKind, EntryKind, Outcome, Status
from tenants import audit
from tenants.actors import Actor

_REASONS = {
    ConflictKind.WRONG: "It was reported as wrong after a search returned it.",
    ConflictKind.DISPUTE: "An agent that can read it disputes it.",
}


def challenge(
    memory: Memory, *, kind: ConflictKind, note: str, about: UUID | None = None, actor: Actor
) -> Conflict:
    """The caller has checked that it may be read, and has called `marks.lock_with_messages`.

    `kind` is WRONG or DISPUTE. A memory has one open review, which later challengers join.
    `about` is the subject that was searched for: the note may tell of them, so it goes with them.
    """
    reason = _REASONS[kind]
    review = Conflict.objects.filter(earlier=memory, later=None, status=Status.OPEN).first()
    if review is None:
        suggested = Outcome.RETIRE if kind == ConflictKind.WRONG else ""
        review = history.begin(memory, None, kind, reason=reason, suggested=suggested, actor=actor)
        marks.refresh([memory.id], actor=actor)
        # So that the caller does not save the old marks over the new.
        memory.refresh_from_db(fields=["disputed_in", "outdated", "outdated_by", "assess_at"])
    note = actor.tenant.redaction.of_text(note)
    if not review.entries.filter(kind=kind, author_id=actor.id, note=note).exists():
        history.add(review, EntryKind(kind), note, about=about, actor=actor)
        audit.record(actor, "memory.challenged", memory.id, kind=kind, conflict=review.id)
    return review
