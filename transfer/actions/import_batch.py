"""Writing one batch of checked entries, in the open transaction. It calls no model."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from memories.access import Destination, unexpired
from memories.actions import curves, documents, messages, remember
from memories.encoding import Encoded
from memories.inputs import Metadata, Tags
from memories.models import Document, Kind, Memory
from memories.text import analyse
from tenants import clock
from tenants.access import SubjectName, about
from tenants.actors import Actor
from tenants.inputs import checked
from tenants.models import SubjectKind
from transfer.actions.import_entries import AnyEntry, MemoryEntry, MessageEntry, NoteEntry
from transfer.actions.import_outcome import Outcome
from transfer.formats.contract import Place


def write(entries: Sequence[AnyEntry], outcome: Outcome, *, extract: bool, actor: Actor) -> None:
    _write_messages([e for e in entries if isinstance(e, MessageEntry)], outcome, extract, actor)
    _write_memories([e for e in entries if isinstance(e, MemoryEntry)], outcome, actor)
    for entry in entries:
        if isinstance(entry, NoteEntry):
            with outcome.row(entry.place):
                _write_note(entry, outcome)


def _write_messages(
    entries: Sequence[MessageEntry], outcome: Outcome, extract: bool, actor: Actor
) -> None:
    sessions: dict[tuple[object, ...], messages.Prepared] = {}
    originals = _originals(entries, actor)
    for entry in entries:
        key = (entry.to.space.id, entry.to.subject, entry.new.session_id)
        batch = sessions.get(key) or messages.Prepared(entry.new.session_id, entry.to, [], [])
        with outcome.row(entry.place):
            message = _draft_message(entry, batch.messages[-1] if batch.messages else None, extract)
            if _has_expired(message) or (entry.exported_id, *key) in originals:
                outcome.skipped += 1
                continue
            batch.messages.append(message)
            batch.encoded.append(Encoded(analyse(message.content)))
            sessions[key] = batch
    for added in messages.append(list(sessions.values()), actor=actor) if sessions else ():
        outcome.imported += len(added.fresh)
        outcome.skipped += len(added.ids) - len(added.fresh)
        outcome.to_analyse += [message for message, _ in added.fresh]


def _draft_message(entry: MessageEntry, after: Memory | None, extract: bool) -> Memory:
    writer = entry.writer
    new = writer.tenant.redaction.of_input(entry.new)
    message = messages.draft_message(new, entry.to, extract=extract, after=after, actor=writer)
    message.tags, message.pinned = new.tags, new.pinned
    message.expires_at = writer.tenant.instant(new.expires_at, field="expires_at")
    if new.importance is not None:
        start, message.importance = curves.start_of(message), new.importance
        curves.rebase(message, start)
    return message


def _originals(entries: Sequence[MessageEntry], actor: Actor) -> set[tuple[object, ...]]:
    """A CSV that comes back to its own tenant finds its messages by id: they may have no other."""
    ids = [entry.exported_id for entry in entries if entry.exported_id]
    rows = Memory.objects.filter(tenant=actor.tenant.id, id__in=ids).values_list(
        "id", "space", "subject__kind", "subject__name", "session__name"
    )
    return {
        (memory_id, space_id, kind and SubjectName(SubjectKind(kind), name or ""), session)
        for memory_id, space_id, kind, name, session in rows
    }


def _has_expired(memory: Memory) -> bool:
    return memory.expires_at is not None and memory.expires_at <= clock.now()


def _write_memories(entries: Sequence[MemoryEntry], outcome: Outcome, actor: Actor) -> None:
    drafts: list[tuple[Place, remember.Prepared]] = []
    for entry in entries:
        with outcome.row(entry.place):
            draft = remember.prepare_without_vectors(entry.new, entry.to, actor=entry.writer)
            if _has_expired(draft.memory):
                outcome.skipped += 1
            else:
                drafts.append((entry.place, draft))
    if not drafts:
        return
    remember.give_subjects([draft for _, draft in drafts], actor=actor)
    known = _known_though_undated([draft for _, draft in drafts])
    outcome.skipped += len(known)
    drafts = [(place, draft) for place, draft in drafts if draft.memory.id not in known]
    stored = remember.insert([draft for _, draft in drafts], actor=actor)
    for (place, draft), found in zip(drafts, stored, strict=True):
        if found.is_new:
            outcome.imported += 1
            outcome.to_analyse.append(found.memory)
            continue
        with outcome.row(place):
            if _adds_to(found.memory, draft) and remember.repeat(found.memory, draft, actor=actor):
                outcome.to_analyse.append(found.memory)
            outcome.skipped += 1


def _known_though_undated(drafts: Sequence[remember.Prepared]) -> set[UUID]:
    """A row with no time is dated now, and so would pass for news on each import.

    It would revive a fact that has since been replaced, or be the same event on another day.
    """
    undated = [draft.memory for draft in drafts if draft.new.occurred_at is None]
    subject_ids = {memory.subject_id for memory in undated}
    nearby = Memory.objects.filter(
        Q(subject__in=subject_ids) | (Q(subject=None) if None in subject_ids else Q()),
        unexpired(),
        space__in={memory.space_id for memory in undated},
    )
    ended = nearby.filter(
        fingerprint__in=[memory.fingerprint for memory in undated], valid_to__isnull=False
    )
    events = nearby.filter(
        kind=Kind.EVENT, content__in=[each.content for each in undated if each.kind == Kind.EVENT]
    )
    stored = {
        *ended.values_list("space", "subject", "fingerprint"),
        *events.values_list("space", "subject", "content"),
    }
    return {
        memory.id
        for memory in undated
        for text in (memory.content if memory.kind == Kind.EVENT else memory.fingerprint,)
        if (memory.space_id, memory.subject_id, text) in stored
    }


def _adds_to(memory: Memory, again: remember.Prepared) -> bool:
    """Otherwise a duplicate is left alone: reading a file twice is no use of what it holds."""
    new = again.new
    tags = set(new.tags) - set(memory.tags)
    if not (tags or new.metadata.keys() - memory.metadata.keys() or new.pinned > memory.pinned):
        return False
    # Refused here, before the memory that other rows may share has been changed.
    checked(Tags, ([] if memory.tags_inferred else memory.tags) + new.tags, field="tags")
    checked(Metadata, memory.metadata | new.metadata, field="metadata")
    return True


def _write_note(entry: NoteEntry, outcome: Outcome) -> None:
    upload = documents.prepare(entry.new, entry.data, file_name="note.md", actor=entry.writer)
    before = _version_of(entry.new.name, upload.to)
    if documents.store(upload, actor=entry.writer).version > before:
        outcome.imported += 1
    else:
        outcome.skipped += 1


def _version_of(name: str, to: Destination) -> int:
    named = Document.objects.filter(about(to.subject), space=to.space.id, name=name)
    return named.values_list("version", flat=True).first() or 0
