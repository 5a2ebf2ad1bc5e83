"""Pinning, restoring and forgetting one memory, because someone asked."""

from uuid import UUID

from django.db.models import QuerySet

from memories import access, index, records
from memories.actions import curves
from memories.actions.edit import Edited, edit_memory
from memories.inputs import MemoryChanges
from memories.models import Memory, State
from memories.models.memory import STATEMENT_KINDS
from memories.retention import REPEAT_EVIDENCE
from reflection.access import forgetting
from reflection.actions import clear, outlook, rulings, use
from reflection.models import Step, StepKind
from tenants import audit, clock
from tenants.access import require
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

_STAYS_ACTIVE = {
    "pinned": "It is pinned, and so stays active. Unpin it first.",
    "document": "It is part of a document, and so stays active. Delete the document instead.",
    "public": "It is public, and so stays active. Move it or delete it instead.",
}
_NEVER_CLEARED = _STAYS_ACTIVE | {
    "disputed": "It is in an open conflict, and so is not cleared. Decide the conflict first.",
    "summary": "It is made from its sources, and goes when they do. Clear one of those instead.",
    "long_term": "It is long-term, and so is never cleared. Delete it instead.",
    "source": "It is the source of a live fact, and so is not cleared. Clear that first, or "
    "delete this.",
}
_NOT_NOW = "It cannot be cleared at present. Delete it instead."


def pin(memory_id: UUID, *, actor: Actor) -> Edited:
    return edit_memory(memory_id, MemoryChanges(pinned=True), actor=actor)


def unpin(memory_id: UUID, *, actor: Actor) -> Edited:
    return edit_memory(memory_id, MemoryChanges(pinned=False), actor=actor)


def restore(memory_id: UUID, *, actor: Actor) -> Edited:
    """Wake a dormant or decayed memory. It counts as a use, so its curve starts again."""
    require(actor, Capability.WRITE, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        memory, companions = _lock_with_companions(memory_id, actor)
        if memory.state != State.ACTIVE:
            asleep = [each for each in (memory, *companions) if each.state != State.ACTIVE]
            for each in asleep:
                rulings.hold_state(each, None)
            uses = [(each, clock.now(), REPEAT_EVIDENCE) for each in asleep]
            use.record(uses, reason="It was restored on request.", actor=actor)
            audit.record_each(actor, "memory.restored", [each.id for each in asleep])
        return _shown(memory, actor)


def forget(memory_id: UUID, *, actor: Actor) -> Edited:
    """Make it decayed now. It stays so until it is used or restored, or the step is undone."""
    require(actor, Capability.WRITE, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        memory, companions = _lock_with_companions(memory_id, actor)
        _refuse_protected(memory, _STAYS_ACTIVE, actor)
        if not memory.is_turn and _has_fresher_sibling(memory):
            companions = []
        for each in (memory, *companions):
            rulings.hold_state(each, State.DECAYED)
            if each.state != State.DECAYED:
                _put(each, State.DECAYED, "It was forgotten on request.")
                each.save(update_fields=["state", "assess_at"])
                index.refresh_state([each.id], State.DECAYED)
                audit.record(actor, "memory.forgotten", each.id)
        return _shown(memory, actor)


def clear_now(memory_id: UUID, *, actor: Actor) -> Edited:
    """Leave only a tombstone. It cannot be undone."""
    require(actor, Capability.DELETE, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        subjects.hold([access.memory_for(actor, memory_id, Permission.DELETE).subject_id])
        memory = access.memory_for(actor, memory_id, Permission.DELETE, lock=True)
        if memory.state != State.CLEARED:
            if not forgetting.policy(actor).clearing:
                raise Conflict("The policy has turned clearing off. Delete it instead.")
            _refuse_protected(memory, _NEVER_CLEARED, actor)
            _put(memory, State.CLEARED, "It was cleared on request.")
            clear.clear([memory.id], actor=actor)
            memory.refresh_from_db()
        return _shown(memory, actor)


def _lock_with_companions(memory_id: UUID, actor: Actor) -> tuple[Memory, list[Memory]]:
    """Search shows a message and its facts as one result, so they fade and wake together."""
    seen = access.memory_for(actor, memory_id, Permission.WRITE)
    subjects.hold([seen.subject_id])
    ids = [seen.id, *_facts_of(seen.id).values_list("id", flat=True)] if seen.is_turn else [seen.id]
    if seen.derived and seen.kind in STATEMENT_KINDS and seen.origin:
        ids.append(seen.origin)
    rows = access.memories(actor, Permission.WRITE).filter(id__in=ids).order_by("id")
    locked = {each.id: each for each in rows.select_for_update(of=["self"], no_key=True)}
    if (memory := locked.pop(memory_id, None)) is None:
        raise access.no_such_memory(Permission.WRITE)
    curves.refuse_tombstone(memory)
    return memory, [
        each for each in locked.values() if not each.pinned and each.state != State.CLEARED
    ]


def _facts_of(message_id: UUID | None) -> QuerySet[Memory]:
    return Memory.objects.filter(
        source_links__source=message_id, origin=message_id, derived=True, kind__in=STATEMENT_KINDS
    )


def _has_fresher_sibling(fact: Memory) -> bool:
    """Its message also says something that is not being forgotten."""
    others = _facts_of(fact.origin).exclude(id=fact.id)
    return fact.origin is not None and others.exclude(state=State.DECAYED).exists()


def _refuse_protected(memory: Memory, refusals: dict[str, str], actor: Actor) -> None:
    for protection in outlook.protections(memory, actor):
        if protection in refusals:
            is_hidden = protection == "disputed" and not access.is_disputed(actor, memory)
            raise Conflict(_NOT_NOW if is_hidden else refusals[protection])


def _put(memory: Memory, state: State, reason: str) -> None:
    Step.objects.create(
        tenant_id=memory.tenant_id,
        memory=memory,
        kind=StepKind.STATE,
        reason=reason,
        before={"state": memory.state},
        after={"state": state},
    )
    memory.state, memory.assess_at = state, clock.now()


def _shown(memory: Memory, actor: Actor) -> Edited:
    return Edited(memory, records.load(actor, [memory.id])[0])
