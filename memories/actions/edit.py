"""Changing a memory, or moving it to another space."""

from dataclasses import dataclass
from uuid import UUID

import psycopg.errors
from django.db import IntegrityError

from memories import access, hooks, index, records
from memories.actions import curves, delete, requests, sessions, versions
from memories.encoding import Encoded, encode
from memories.inputs import MemoryChanges
from memories.models import Kind, Memory
from memories.models.memory import STATEMENT_KINDS
from memories.records import MemoryRecord
from memories.tokens import count_tokens
from tenants import audit, clock
from tenants.access import require, space_for
from tenants.actors import Actor, SpaceAccess
from tenants.errors import Conflict, Invalid
from tenants.models import Capability, Permission, Scope
from tenants.rls import tenant_transaction

_COPIED_AS_GIVEN = {"content", "kind", "tags", "metadata", "importance", "pinned"}
_MOVING = {"scope", "group"}
# What was derived from a memory no longer follows from it once one of these has changed.
_UNDERMINING = {"content", "space_id", "occurred_at", "utc_offset"}
_READ_AGAIN = {"content", "occurred_at", "utc_offset"}
# These start its curve again. Otherwise an old memory would be cleared as soon as it was unpinned,
# or moved out of the public space.
_RENEWING = {"content", "pinned", "space_id"}


@dataclass(frozen=True)
class Edited:
    memory: Memory
    record: MemoryRecord


def edit_memory(memory_id: UUID, changes: MemoryChanges, *, actor: Actor) -> Edited:
    """Only a change of `content` calls a model, before this opens its transaction."""
    # The answer shows the memory, so a key that cannot read cannot edit.
    require(actor, Capability.WRITE, Capability.READ)
    changes = actor.tenant.redaction.of_input(changes)
    target = _target_space(changes, actor)
    edits = changes.model_fields_set - _MOVING - {"version"}
    encoded = encode(actor.tenant.embedder, [changes.content])[0] if changes.content else None
    with tenant_transaction(actor.tenant.id):
        needed = Permission.SHARE if target and not edits else Permission.WRITE
        memory = access.memory_for(actor, memory_id, needed, lock=True)
        curves.refuse_tombstone(memory)
        if changes.version not in (None, memory.version):
            raise Conflict(
                f"The memory is now at version {memory.version}. Read it again, then edit.",
                field="version",
            )
        before, old_session = versions.snapshot(memory), memory.session_id
        _apply(memory, changes, actor)
        if target and target.id != memory.space_id:
            access.memory_for(actor, memory_id, Permission.SHARE)
            _move(memory, target, actor)
        if changed := versions.keep(before, memory, actor=actor):
            _revise_curve(memory, set(changed))
            _revise_analysis(memory, before.kind, set(changed), actor)
            _save(memory, encoded if "content" in changed else None, actor)
            if "expires_at" in changed:
                delete.pass_on_expiry(memory)
            if memory.session_id != old_session:
                sessions.tidy([old_session])
            action = "memory.moved" if "space_id" in changed else "memory.edited"
            audit.record(actor, action, memory.id, fields=changed, version=memory.version)
        [record] = records.load(actor, [memory.id])
    return Edited(memory, record)


def _target_space(changes: MemoryChanges, actor: Actor) -> SpaceAccess | None:
    if changes.scope is None and changes.group is None:
        return None
    return space_for(actor, changes.scope or Scope.GROUP, changes.group, Permission.WRITE)


def _apply(memory: Memory, changes: MemoryChanges, actor: Actor) -> None:
    if changes.kind and (changes.kind == Kind.MESSAGE) != (memory.kind == Kind.MESSAGE):
        raise Invalid("A message stays a message, and nothing else becomes one.", field="kind")
    if changes.tags is not None:
        memory.tags_inferred = False
    if changes.content not in (None, memory.content):
        memory.tokens = count_tokens(changes.content or "")
        if memory.tags_inferred:
            memory.tags = []
    start = curves.start_of(memory)
    for name in changes.model_fields_set & _COPIED_AS_GIVEN:
        setattr(memory, name, getattr(changes, name))
    curves.rebase(memory, start)
    if "expires_at" in changes.model_fields_set:
        memory.expires_at = actor.tenant.instant(changes.expires_at, field="expires_at")
    if changes.occurred_at:
        # Moving the start of one that never held would give it a time in which it did.
        valid_since_said = memory.valid_to != memory.valid_from == memory.occurred_at
        memory.said_at = actor.tenant.localise(changes.occurred_at, field="occurred_at")
        if valid_since_said:
            memory.valid_from = memory.occurred_at


def _move(memory: Memory, target: SpaceAccess, actor: Actor) -> None:
    access.check_subject_fits(target, has_subject=memory.subject_id is not None)
    if memory.derived:
        raise Conflict(
            "A derived memory stays with its sources. Move them, or add its text as a new memory.",
            field="scope",
        )
    # Links never cross spaces.
    _cut_loose(memory)
    memory.space_id = target.id
    if not memory.is_turn:
        memory.session = None
    elif memory.session:
        session = sessions.open_session(
            memory.session.name, target.id, memory.subject_id, actor=actor
        )
        sessions.append(session, [memory])


def _revise_curve(memory: Memory, changed: set[str]) -> None:
    memory.assess_at = clock.now()
    if changed & _RENEWING:
        curves.restart(memory, clock.now())
    if changed & {"expires_at", "pinned", "kind"}:
        curves.release_sources([memory.id])


def _cut_loose(memory: Memory) -> None:
    curves.release_sources([memory.id])
    memory.source_links.all().delete()
    memory.origin, memory.derived = None, False


def _revise_analysis(memory: Memory, was_kind: str, changed: set[str], actor: Actor) -> None:
    """Take back what no longer follows from the memory, and ask for it to be found again."""
    if memory.derived and changed & (_UNDERMINING | {"kind"}):
        if was_kind not in STATEMENT_KINDS:
            raise Conflict(
                "This is made from its sources, and would be made again. Edit or delete those."
            )
        # A corrected fact is its editor's: it no longer follows its sources, or goes with them.
        _cut_loose(memory)
    memory.fingerprint = memory.current_fingerprint()
    if changed & _UNDERMINING:
        delete.withdraw_derived([memory.id], actor=actor)
    if changed & {"content", "space_id"} or ("occurred_at" in changed and _order_matters(memory)):
        hooks.withdrawn([memory.id], actor)
        memory.refresh_from_db(fields=["disputed_in", "outdated", "outdated_by"])
    if changed & (_UNDERMINING if memory.is_turn else _READ_AGAIN):
        memory.analysed_at, memory.triples = None, []
        memory.tell_of(None)
    # A job that is reading it now will pass it over if its expiry has changed.
    if changed & (_UNDERMINING | {"tags", "expires_at"}):
        requests.request_analysis([memory], actor=actor)


def _order_matters(memory: Memory) -> bool:
    """Whether it was set against another statement, by which of the two came first."""
    return memory.kind in STATEMENT_KINDS and (
        memory.valid_to is not None
        or memory.disputed
        or Memory.objects.filter(superseded_by=memory.id, valid_to__isnull=False).exists()
    )


def _save(memory: Memory, encoded: Encoded | None, actor: Actor) -> None:
    if memory.fingerprint:
        Memory.objects.filter(
            fingerprint=memory.fingerprint,
            space=memory.space_id,
            subject=memory.subject_id,
            valid_to=None,
            expires_at__lte=clock.now(),
        ).update(fingerprint=None)
    try:
        memory.save()
    except IntegrityError as error:
        if not isinstance(error.__cause__, psycopg.errors.UniqueViolation):
            raise
        field = "content" if memory.fingerprint else "external_id"
        raise Conflict(
            "Another memory there is the same. Keep that one, and delete this.", field=field
        ) from None
    if encoded:
        index.replace(actor, [(memory, encoded)])
    else:
        index.refresh(memory)
