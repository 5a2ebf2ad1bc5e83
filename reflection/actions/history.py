"""Opening and closing a conflict's row, with the line of history that each step leaves."""

from uuid import UUID

from memories.models import Memory
from reflection.models import Conflict, ConflictEntry, ConflictKind, EntryKind, Outcome, Status
from tenants import audit, clock
from tenants.actors import Actor


def begin(
    earlier: Memory,
    later: Memory | None,
    kind: ConflictKind,
    *,
    rule: str = "",
    reason: str,
    suggested: str = "",
    actor: Actor,
) -> Conflict:
    conflict = Conflict.objects.create(
        tenant_id=earlier.tenant_id,
        subject_id=earlier.subject_id,
        earlier_id=earlier.id,
        later_id=later.id if later else None,
        earlier_space_id=earlier.space_id,
        later_space_id=(later or earlier).space_id,
        kind=kind,
        rule=rule,
        reason=reason,
        suggested=suggested,
    )
    audit.record(actor, "conflict.raised", conflict.id, kind=kind, memories=conflict.memory_ids)
    return conflict


def close(
    conflict: Conflict, outcome: Outcome, note: str = "", *, awaits_look: bool = False, actor: Actor
) -> None:
    conflict.status, conflict.outcome = Status.RESOLVED, outcome
    conflict.note = actor.tenant.redaction.of_text(note)
    conflict.decided_by, conflict.decided_at = actor.name, clock.now()
    conflict.awaits_look = awaits_look
    conflict.save()
    add(conflict, EntryKind.DECIDED, note, outcome=outcome, actor=actor)
    audit.record(actor, "conflict.resolved", conflict.id, outcome=outcome)


def reopen(conflict: Conflict, note: str = "", *, actor: Actor) -> None:
    add(conflict, EntryKind.UNDONE, note, outcome=conflict.outcome, actor=actor)
    audit.record(actor, "conflict.reopened", conflict.id, outcome=conflict.outcome)
    conflict.status, conflict.awaits_look = Status.OPEN, False
    conflict.outcome = conflict.note = conflict.decided_by = ""
    conflict.decided_at, conflict.written, conflict.changes = None, None, {}
    conflict.save()


def add(
    conflict: Conflict,
    kind: EntryKind,
    note: str,
    *,
    outcome: str = "",
    about: UUID | None = None,
    actor: Actor,
) -> ConflictEntry:
    return ConflictEntry.objects.create(
        tenant_id=conflict.tenant_id,
        conflict=conflict,
        subject_id=about or conflict.subject_id or (actor.pin.subject_id if actor.pin else None),
        kind=kind,
        author=actor.name,
        author_id=actor.id,
        outcome=outcome,
        note=actor.tenant.redaction.of_text(note),
    )
