"""Adding, updating and deleting, through the actions that /v1 uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from memories import access
from memories.actions import curves, delete, edit, messages
from memories.inputs import MemoryChanges, Metadata, NewMessage, NewMessages
from memorysite.mem0 import filters, mapping, shapes
from memorysite.mem0.inputs import Addition, Ids, NamedUpdate, Update
from memorysite.mem0.shapes import Item
from tenants.access import require
from tenants.actors import Actor
from tenants.errors import Invalid, Problem, item_of
from tenants.inputs import checked
from tenants.models import Capability, Permission, SubjectKind
from tenants.rls import tenant_transaction


def memory_id_of(text: str, permission: Permission) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise access.no_such_memory(permission) from None


def prepare(new: Addition, *, actor: Actor) -> messages.Prepared:
    ids = _ids(new)
    if not ids and not actor.pin:
        raise Invalid("Is required, or else agent_id, app_id or run_id.", field="user_id")
    labels = {name: ids[name] for name in mapping.LABELS if name in ids}
    metadata = _labelled(new.metadata, labels)
    turns = NewMessages(
        user_id=ids.get("user_id"),
        session_id=ids.get("run_id", mapping.NO_RUN),
        scope=new.scope,
        group=new.group,
        extract=new.infer,
        messages=[
            NewMessage(**dict(said), metadata=metadata, occurred_at=new.timestamp)
            for said in new.messages
        ],
    )
    prepared = messages.prepare(turns, actor=actor)
    if new.expiration_date:
        for message in prepared.messages:
            message.expires_at = mapping.end_of(new.expiration_date, actor)
    return prepared


def _ids(new: Addition) -> dict[str, str]:
    """The client takes them as arguments, and also inside `filters`."""
    ids = new.model_dump(include=set(Ids.model_fields), exclude_none=True)
    for name, value in new.filters.model_dump(exclude_none=True).items():
        if ids.setdefault(name, value) != value:
            raise Invalid(f"Differs from {name}. Give one of the two.", field=f"filters.{name}")
    return ids


def _labelled(metadata: dict[str, Any], labels: dict[str, str]) -> dict[str, Any]:
    for name, value in labels.items():
        if metadata.get(name, value) != value:
            raise Invalid(f"Is where {name} is kept. Rename it.", field=f"metadata.{name}")
    return checked(Metadata, metadata | labels, field="metadata")


@dataclass(frozen=True)
class _Edit:
    memory_id: UUID
    changes: MemoryChanges


def update(memory_id: str, change: Update, *, actor: Actor) -> Item:
    planned = _plan(memory_id, change, actor)
    record = edit.edit_memory(planned.memory_id, planned.changes, actor=actor).record
    with tenant_transaction(actor.tenant.id):
        return shapes.items_of(actor, [record])[0]


def update_each(changes: Sequence[NamedUpdate], *, actor: Actor) -> None:
    """All are checked first. Each then commits alone, since it calls the embedder."""
    edits: dict[UUID, _Edit] = {}
    for number, change in enumerate(changes):
        with item_of("memories", number):
            planned = _plan(change.memory_id, change, actor)
            if edits.setdefault(planned.memory_id, planned) is not planned:
                raise Invalid("Is in this batch twice. Give it once.", field="memory_id")
    for number, planned in enumerate(edits.values()):
        with item_of("memories", number):
            try:
                edit.edit_memory(planned.memory_id, planned.changes, actor=actor)
            except Problem as problem:
                detail = f"{problem.detail} The {number} before it were updated, and none after."
                raise type(problem)(detail, field=problem.field) from None


def _plan(memory_id: str, change: Update, actor: Actor) -> _Edit:
    require(actor, Capability.WRITE, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        wanted = memory_id_of(memory_id, Permission.WRITE)
        memory = access.memory_for(actor, wanted, Permission.WRITE)
    curves.refuse_tombstone(memory)
    given = {"content": change.text, "occurred_at": change.timestamp}
    fields: dict[str, object] = {name: value for name, value in given.items() if value}
    if change.metadata is not None:
        labels = mapping.labels_in(memory.metadata, in_session=bool(memory.session_id))
        fields["metadata"] = _labelled(change.metadata, labels)
    if "expiration_date" in change.model_fields_set:
        day = change.expiration_date
        fields["expires_at"] = day and mapping.end_of(day, actor)
    if not fields:
        raise Invalid("Give text, metadata, timestamp or expiration_date.", field="text")
    return _Edit(memory.id, checked(MemoryChanges, fields))


def delete_each(memory_ids: Sequence[str], *, actor: Actor) -> int:
    """All of them, or none if one is refused."""
    require(actor, Capability.DELETE)
    wanted = []
    for number, text in enumerate(memory_ids):
        with item_of("memories", number):
            wanted.append(memory_id_of(text, Permission.DELETE))
    return delete.delete_each(wanted, actor=actor)


def delete_all(ids: dict[str, str], *, actor: Actor) -> int:
    """What has all of these ids, with the system and tool messages that lists leave out."""
    require(actor, Capability.DELETE)
    if not ids:
        raise Invalid(
            "Is required, or else agent_id, app_id or run_id. Nothing was deleted.", field="user_id"
        )
    rows = mapping.said(actor, Permission.DELETE)
    doomed = rows.filter(filters.select([("", ids)], actor).condition)
    count = delete.delete_among(doomed, actor=actor)
    if not count:
        _refuse_operators(ids)
    if not count and "user_id" not in ids:
        _refuse_if_about_users(ids, actor)
    return count


def _refuse_operators(ids: dict[str, str]) -> None:
    """The client sends {"in": [...]} as Python text, which would pass for an id that nobody has."""
    for name, value in ids.items():
        if value.startswith("{'") and value.endswith("}"):
            raise Invalid("Takes one id here, and no operator. Nothing was deleted.", field=name)


def _refuse_if_about_users(ids: dict[str, str], actor: Actor) -> None:
    """The caller meant these, and must not go away believing that they are deleted."""
    rows = mapping.said(actor, Permission.DELETE).filter(subject__kind=SubjectKind.USER)
    with tenant_transaction(actor.tenant.id):
        if rows.filter(filters.whoever(ids, actor)).exists():
            raise Invalid(
                "Is required, since these memories are about end users. Nothing was deleted. "
                "Name one, or '*' for all.",
                field="user_id",
            )
