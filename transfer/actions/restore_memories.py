"""Restoring memories, with their sessions, documents, history and sources."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q

from memories import index
from memories.actions import documents, requests
from memories.encoding import Encoded
from memories.models import (
    Document,
    Kind,
    Memory,
    MemorySource,
    MemoryVersion,
    Session,
    State,
    Upload,
)
from memories.text import analyse
from memories.tokens import count_tokens
from tenants import clock, jobs
from tenants.errors import Conflict, Invalid
from transfer.actions import restore_graph, restore_reflection
from transfer.actions.restore_batch import Batch, require_alike
from transfer.actions.restore_target import PassedOver
from transfer.archive.records import memories as records
from transfer.archive.records.base import PLACE

# Decay must not judge a memory before the lines that say what still needs it have been read.
_LEFT_ALONE_FOR = timedelta(days=7)
_UNCONFIRMED: float = records.Memory.model_fields["confidence"].default


def session(batch: Batch[records.Session]) -> None:
    drafts = batch.drafts(Session, lambda record: record.columns(*PLACE) | batch.place(record))
    # One of that name that is here already takes in the messages.
    Session.objects.bulk_create(drafts, ignore_conflicts=True)
    made = Session.objects.filter(id__in=[each.id for each in drafts])
    batch.target.note_made("session", made.values_list("id", flat=True))


def document(batch: Batch[records.Document]) -> None:
    def columns(record: records.Document) -> dict[str, Any]:
        place = batch.place(record)
        if Document.objects.filter(**place, name=record.name).exists():
            raise Conflict("A document of this name is here already, and stays.", field="name")
        return record.columns(*PLACE, "agent") | place | {"agent_id": batch.writer_id(record.agent)}

    batch.target.note_made("document", [each.id for each in batch.insert(Document, columns)])


def memory(batch: Batch[records.Memory]) -> None:
    seating, now = _Seating(batch), clock.now()

    def columns(record: records.Memory) -> dict[str, Any]:
        place = batch.place(record)
        if record.document_id:
            held = batch.own_row(Document, record.document_id, "document_id")
            require_alike(_place_of(held), tuple(place.values()), "space or subject", "document_id")
        is_cleared = record.state == State.CLEARED
        own: dict[str, Any] = {
            "agent_id": batch.writer_id(record.agent),
            "triples": [each.model_dump(mode="json") for each in record.triples],
            "tokens": count_tokens(record.content),
            "assess_at": None if is_cleared else now + _LEFT_ALONE_FOR,
        }
        if not batch.actor.manages_tenant:
            own["confidence"] = min(record.confidence, _UNCONFIRMED)
        return _wording(record, "agent", "unique") | place | own | seating.seat(record, place)

    drafts = batch.drafts(Memory, columns)
    unique = {line.record.id for line in batch.lines if line.record.unique}
    for draft in drafts:
        has_expired = draft.expires_at is not None and draft.expires_at <= now
        if draft.id in unique and not has_expired and draft.state != State.CLEARED:
            draft.fingerprint = draft.current_fingerprint()
    duplicates = _put_behind_twins(drafts)
    restore_graph.insert_memories(drafts, batch)
    seating.save()
    batch.target.note_made("memory", [each.id for each in drafts])
    live = [each for each in drafts if each.state != State.CLEARED]
    index.add(batch.actor, [(each, Encoded(analyse(each.content))) for each in live])
    restore_reflection.resume_watching(live, batch)
    batch.imported = len(drafts) - duplicates


def _wording(record: records.Wording, *but: str) -> dict[str, Any]:
    offset = record.occurred_at.utcoffset() or timedelta()
    said = {
        "occurred_at": record.occurred_at.astimezone(UTC),
        "utc_offset": int(offset.total_seconds()),
    }
    return record.columns(*PLACE, *but) | said


def _place_of(row: Memory | Document | Session) -> tuple[UUID, UUID | None]:
    return row.space_id, row.subject_id


class _Seating:
    """Finds memories their sessions, which may hold messages already."""

    def __init__(self, batch: Batch[records.Memory]) -> None:
        self._batch = batch
        self._sessions: dict[tuple[object, ...], Session | None] = {}
        self._held: dict[UUID, set[object]] = defaultdict(set)

    def seat(self, record: records.Memory, place: dict[str, UUID | None]) -> dict[str, Any]:
        """The columns `session_id` and `position`."""
        if record.session_id is None:
            return {}
        key = (*place.values(), record.session_id)
        if key not in self._sessions:
            self._sessions[key] = self._open(record.session_id, place)
        session = self._sessions[key] or self._batch.missing("session", "session_id")
        held, position = self._held[session.id], record.position
        is_summary = record.derived and record.kind == Kind.SUMMARY
        if ("external_id", record.external_id) in held or (is_summary and "summary" in held):
            raise PassedOver
        if position is not None:
            position = session.next_position if position in held else position
            held.add(position)
            session.next_position = max(session.next_position, position + 1)
            session.speakers = sorted({*session.speakers, record.speaker} - {""})
        return {"session_id": session.id, "position": position}

    def _open(self, name: str, place: dict[str, UUID | None]) -> Session | None:
        session = Session.objects.filter(**place, name=name).select_for_update(no_key=True).first()
        if session is None:
            return None
        coming = [line.record for line in self._batch.lines if line.record.session_id == name]
        in_the_way = session.memories.filter(
            Q(position__in=[each.position for each in coming])
            | Q(external_id__in=[each.external_id for each in coming])
            | Q(position=None, kind=Kind.SUMMARY, derived=True)
        )
        for position, external_id in in_the_way.values_list("position", "external_id"):
            self._held[session.id].add("summary" if position is None else position)
            if external_id is not None:
                self._held[session.id].add(("external_id", external_id))
        return session

    def save(self) -> None:
        opened = [each for each in self._sessions.values() if each]
        Session.objects.bulk_update(opened, ["next_position", "speakers"])


def _put_behind_twins(drafts: Sequence[Memory]) -> int:
    """A duplicate is kept out of search, as after a merge, so that later lines can refer to it."""
    current = [each for each in drafts if each.fingerprint and each.valid_to is None]
    alike = Memory.objects.filter(
        Q(subject=None) | Q(subject__in={each.subject_id for each in current}),
        fingerprint__in={each.fingerprint for each in current},
        space__in={each.space_id for each in current},
        valid_to=None,
    )
    alike.filter(expires_at__lte=clock.now()).update(fingerprint=None)
    locked = alike.order_by("fingerprint", "id").select_for_update(no_key=True)
    firsts = {(each.fingerprint, *_place_of(each)): each.id for each in locked}
    duplicates = 0
    for draft in current:
        first = firsts.setdefault((draft.fingerprint, *_place_of(draft)), draft.id)
        if first != draft.id:
            draft.valid_to, draft.superseded_by_id = draft.valid_from, first
            duplicates += 1
    return duplicates


def version(batch: Batch[records.Version]) -> None:
    def columns(record: records.Version) -> dict[str, Any]:
        of = batch.own_row(Memory, record.memory_id, "memory_id")
        if of.state == State.CLEARED or of.version == 1 or record.version > of.version:
            raise Invalid("Its memory has no such version.", field="version")
        signed = {
            "space_id": batch.space(record.space).id,
            "author": batch.signature(record.author),
        }
        return _wording(record) | signed

    batch.insert(MemoryVersion, columns)


def source(batch: Batch[records.Source]) -> None:
    def columns(record: records.Source) -> dict[str, Any]:
        derived = batch.own_row(Memory, record.memory_id, "memory_id")
        behind = batch.row(Memory, record.source_id, "source_id")
        require_alike(_place_of(derived), _place_of(behind), "space or subject", "source_id")
        if derived.kind == Kind.MESSAGE or derived == behind:
            raise Invalid("A message has no sources, and nothing is its own.", field="source_id")
        return record.columns()

    batch.insert(MemorySource, columns)


def lineage(batch: Batch[records.Lineage]) -> None:
    def link(record: records.Lineage) -> Memory:
        of = batch.own_row(Memory, record.memory_id, "memory_id")
        for field, other_id in record.columns("memory_id").items():
            if other_id == of.id:
                raise Invalid("Is the memory itself.", field=field)
            if other_id:
                other = batch.row(Memory, other_id, field)
                require_alike(of.subject_id, other.subject_id, "subject", field)
        if record.superseded_by and of.valid_to is None:
            raise Invalid("The memory has no valid_to, so it still holds.", field="superseded_by")
        of.origin, of.outdated_by = record.origin, record.outdated_by
        of.split_from = record.split_from
        of.superseded_by_id = of.superseded_by_id or record.superseded_by
        return of

    linked = batch.each(link)
    Memory.objects.bulk_update(linked, ["origin", "outdated_by", "superseded_by", "split_from"])
    for each in linked:
        index.refresh(each)


def upload_part(batch: Batch[records.UploadPart]) -> None:
    def append(record: records.UploadPart) -> None:
        of = batch.own_row(Document, record.document_id, "document_id")
        if of.job_id or not of.awaits_reading:
            return
        upload, _ = Upload.objects.get_or_create(
            tenant_id=of.tenant_id, document=of, defaults={"data": b""}
        )
        if record.offset < len(upload.data):
            return
        if record.offset > len(upload.data) or record.offset + len(record.data) > of.size:
            raise Invalid("Does not follow the part before it within the file.", field="offset")
        upload.data = bytes(upload.data) + record.data
        upload.save(update_fields=["data"])
        if len(upload.data) == of.size:
            payload: jobs.Payload = {"document": str(of.id)}
            of.job = jobs.enqueue(
                batch.actor, documents.READ_JOB, payload, subject_id=of.subject_id
            )
            of.save(update_fields=["job"])

    batch.each(append)


def summary_due(batch: Batch[records.SummaryDue]) -> None:
    def request(record: records.SummaryDue) -> None:
        for each in Session.objects.filter(**batch.place(record), name=record.session_id):
            if batch.own_among("session", [each.id]):
                requests.request_summaries(each, actor=batch.actor)

    batch.each(request)
