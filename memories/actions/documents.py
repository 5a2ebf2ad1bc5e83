"""What callers do with documents. Reading and summarising them is left to jobs."""

import hashlib
import json
from dataclasses import dataclass
from io import BytesIO
from uuid import UUID

from memories import access
from memories.actions import delete
from memories.documents.formats import Format, identify
from memories.inputs import NewDocument, SummaryChoice
from memories.models import Document, Kind, Memory, Upload
from tenants import audit, clock, jobs, sql, uploads
from tenants.access import require
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Capability, JobStatus, Permission
from tenants.rls import tenant_transaction

READ_JOB = "read_document"
SUMMARY_JOB = "summarise_document"
# Sent in binary. As the ORM's text, a file takes ten times its size in memory.
_FILL_UPLOAD = "UPDATE memories_upload SET data = %s WHERE id = %s"


@dataclass(frozen=True)
class Prepared:
    new: NewDocument
    to: access.Destination
    data: bytes
    format: Format
    digest: str


def prepare(new: NewDocument, data: bytes, *, file_name: str = "", actor: Actor) -> Prepared:
    """Refuse at once whatever is cheap to know."""
    to = access.destination(actor, new, new)
    format = identify(data, file_name, new.name)
    new = actor.tenant.redaction.of_input(new)
    return Prepared(new, to, data, format, hashlib.sha256(data).hexdigest())


def store(upload: Prepared, *, actor: Actor) -> Document:
    """Add a document, or a version of it. The same file again does only what is left to do."""
    new = upload.new
    with tenant_transaction(actor.tenant.id):
        document = _open(upload, actor)
        same_summary = (document.summary_words, document.focus) == (
            new.summary_words,
            new.focus or "",
        )
        is_working = document.job is None or document.job.status != JobStatus.FAILED
        standing = Memory.objects.filter(access.unexpired(), document=document)
        made = list(standing.values_list("kind", flat=True))
        if not _is_newest(upload, document):
            _add_version(upload, document, actor)
        elif document.awaits_reading:
            if not (same_summary and is_working and document.job):
                _add_version(upload, document, actor)
        elif made.count(Kind.CHUNK) < document.chunks_made:
            _add_version(upload, document, actor)
        elif not (same_summary and is_working and Kind.SUMMARY in made):
            _request_summary(document, new, actor)
    return document


def _open(upload: Prepared, actor: Actor) -> Document:
    """The document, made if it is new, and locked: its writers take turns."""
    subject = subjects.ensure(upload.to.subject, actor=actor)
    identity = {"space_id": upload.to.space.id, "subject": subject, "name": upload.new.name}
    blank = Document(tenant_id=actor.tenant.id, updated_at=clock.now(), **identity)
    Document.objects.bulk_create([blank], ignore_conflicts=True)
    for document in Document.objects.filter(**identity).select_for_update(no_key=True):
        return document
    raise Conflict("The document was deleted a moment ago. Nothing was stored: try again.")


def _is_newest(upload: Prepared, document: Document) -> bool:
    def labels(of: Document | NewDocument) -> str:
        # As JSON, since to Python true is equal to 1.
        return json.dumps([of.tags, of.metadata], sort_keys=True)

    same_file = (document.digest, document.format) == (upload.digest, upload.format)
    return same_file and not document.fault and labels(document) == labels(upload.new)


def _add_version(upload: Prepared, document: Document, actor: Actor) -> None:
    document.version += 1
    document.agent_id, document.updated_at, document.fault = actor.agent_id, clock.now(), ""
    document.digest, document.format, document.size = upload.digest, upload.format, len(upload.data)
    document.tags, document.metadata = upload.new.tags, upload.new.metadata
    drop_upload(document)
    row = Upload(tenant_id=actor.tenant.id, document=document, data=b"")
    if uploads.has_storage():
        row.stored_as = uploads.save(actor.tenant.id, BytesIO(upload.data))
    row.save(force_insert=True)
    if not row.stored_as:
        sql.rows(_FILL_UPLOAD, [upload.data, row.pk])
    _start(READ_JOB, document, upload.new, actor)
    audit.record(
        actor,
        "document.uploaded",
        document.id,
        version=document.version,
        format=document.format,
        size=document.size,
    )


def drop_upload(document: Document) -> None:
    Upload.objects.filter(document=document).delete()
    uploads.sweep_on_commit(document.tenant_id)


def request_summary(document_id: UUID, choice: SummaryChoice, *, actor: Actor) -> Document:
    """The present summary stays until the job has made the new one."""
    # The answer shows the document, so a key that cannot read cannot ask.
    require(actor, Capability.WRITE, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        document = access.document_for(actor, document_id, Permission.WRITE, lock=True)
        if document.awaits_reading:
            raise Conflict("Its newest version has not been read yet. Wait for that job, and ask.")
        if not access.chunks(actor, document).exists():
            raise Conflict("It has no text to summarise. Upload a file that can be read.")
        _request_summary(document, actor.tenant.redaction.of_input(choice), actor)
    return document


def _request_summary(document: Document, choice: SummaryChoice, actor: Actor) -> None:
    _start(SUMMARY_JOB, document, choice, actor)
    audit.record(actor, "document.summary_requested", document.id, words=choice.summary_words)


def _start(kind: str, document: Document, choice: SummaryChoice, actor: Actor) -> None:
    document.summary_words, document.focus = choice.summary_words, choice.focus or ""
    payload: jobs.Payload = {"document": str(document.id)}
    document.job = jobs.enqueue(actor, kind, payload, subject_id=document.subject_id)
    document.save()


def delete_document(document_id: UUID, *, actor: Actor) -> None:
    require(actor, Capability.DELETE)
    with tenant_transaction(actor.tenant.id):
        document = access.document_for(actor, document_id, Permission.DELETE, lock=True)
        destroy_memories(document, actor=actor)
        audit.record(actor, "document.deleted", document.id)
        drop_upload(document)
        document.delete()


def destroy_memories(document: Document, *, actor: Actor) -> None:
    """Remove the chunks and the summary of a locked document."""
    # In the order in which the job that embeds them takes its locks.
    locked = Memory.objects.filter(document=document).order_by("id").select_for_update()
    kinds = dict(locked.values_list("id", "kind"))
    for kind in (Kind.SUMMARY, Kind.CHUNK):
        doomed = [memory_id for memory_id in kinds if kinds[memory_id] == kind]
        delete.destroy(doomed, "memory.withdrawn", actor=actor)
