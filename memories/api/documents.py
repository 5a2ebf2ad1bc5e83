import json
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from memories import access
from memories.actions import documents
from memories.api import uploads
from memories.api.memories import memory_page
from memories.documents.formats import Format
from memories.inputs import SummaryChoice
from memories.models import Document, Kind, Memory
from memories.records import MemoryRecord
from tenants.access import about, one, require, subject_named
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import answer, no_content, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import Identifier, SubjectChoice
from tenants.models import Capability, JobStatus, Permission, Scope, SubjectKind
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["documents"])

Status = Literal["processing", "ready", "failed"]


class DocumentOut(BaseModel):
    id: UUID
    name: str
    user_id: str | None
    user_group: str | None
    agent: str | None = Field(description="The agent that uploaded the newest version")
    scope: Scope
    group: str | None
    tags: list[str]
    metadata: dict[str, Any]
    format: Format
    size: int = Field(description="In bytes")
    status: Status
    error: str | None = Field(description="Why it failed, or why its job is being retried")
    version: int = Field(description="The newest upload")
    read_version: int | None = Field(description="The upload that chunks and summary come from")
    pages: int | None = Field(description="Of a PDF")
    pages_without_text: list[int] = Field(description="Scanned or blank, and so not searchable")
    chunk_count: int
    summary: str | None
    summary_id: UUID | None
    summary_model: str | None = Field(description="Null for an extractive summary")
    summary_words: int
    focus: str | None
    created_at: datetime
    updated_at: datetime


class DocumentAccepted(DocumentOut):
    job_id: UUID | None = Field(description="Null if another agent's job has done the work")


class DocumentQuery(SubjectChoice, PageQuery):
    name: Identifier | None = None


def with_text(rows: QuerySet[Document]) -> QuerySet[Any]:
    made = Memory.objects.filter(access.unexpired(), document=OuterRef("id"))
    chunks = made.filter(kind=Kind.CHUNK).values("document").annotate(count=Count("*"))
    summary = made.filter(chunk_number=None)
    return rows.select_related("subject", "agent", "job").annotate(
        chunk_count=Subquery(chunks.values("count")),
        summary=Subquery(summary.values("content")),
        summary_id=Subquery(summary.values("id")),
    )


def _state(document: Document) -> tuple[Status, str | None]:
    job = document.job
    if job and job.status in (JobStatus.QUEUED, JobStatus.RUNNING):
        return "processing", job.error or None
    if document.fault:
        return "failed", f"file: {document.fault}"
    if job and job.status == JobStatus.FAILED:
        return "failed", job.error
    if document.awaits_reading:
        return "failed", "It was never read, and its job has been cleared away. Upload it again."
    return "ready", None


def document_out(document: Document, actor: Actor) -> DocumentOut:
    """For a row from `with_text`."""
    space, subject, columns = actor.space(document.space_id), document.subject, vars(document)
    status, error = _state(document)
    return DocumentOut.model_validate(
        columns
        | {
            "user_id": subject.name if subject and subject.kind == SubjectKind.USER else None,
            "user_group": subject.name if subject and subject.kind == SubjectKind.GROUP else None,
            "agent": document.agent and document.agent.name,
            "scope": space.scope,
            "group": space.group,
            "status": status,
            "error": error,
            "chunk_count": columns["chunk_count"] or 0,
            "summary_model": (columns["summary"] and document.summary_model) or None,
            "focus": document.focus or None,
        }
    )


def _accepted(document: Document, actor: Actor) -> Answer:
    row = with_text(Document.objects.filter(id=document.id)).get()
    is_own_job = row.job is not None and row.job.agent_id == actor.agent_id
    out = DocumentAccepted(
        **dict(document_out(row, actor)), job_id=row.job_id if is_own_job else None
    )
    # The uploader may not be allowed to read it, and a replay must not show it once it is deleted.
    out.summary = None
    return answer(out, 202, about=[document.subject_id])


@router.post(
    "/documents",
    response={202: DocumentAccepted},
    openapi_extra=WRITES_ONCE | {"requestBody": uploads.request_body()},
)
def upload_document(request: Request) -> HttpResponse:
    """Store a text, Markdown, HTML, PDF or DOCX file. A name that exists gets a new version."""
    actor = request.auth
    require(actor, Capability.WRITE)  # before megabytes are read
    sent = uploads.read(request)
    upload = documents.prepare(sent.new, sent.data, file_name=sent.file_name, actor=actor)

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            return _accepted(documents.store(upload, actor=actor), actor)

    asked = json.dumps([upload.digest, upload.format, sent.new.model_dump()], sort_keys=True)
    return write_once(request, write, body=asked)


@router.get("/documents", response=Page[DocumentOut])
def list_documents(request: Request, query: Query[DocumentQuery]) -> HttpResponse:
    """The documents about exactly this subject, newest first. With none, those about nobody."""
    actor = request.auth
    require(actor, Capability.READ)
    rows = access.documents(actor).filter(about(subject_named(actor, query)))
    rows = rows.filter(**query.model_dump(include={"name"}, exclude_none=True))
    with tenant_transaction(actor.tenant.id):
        return respond(paginate(with_text(rows), query, lambda row: document_out(row, actor)))


@router.get("/documents/{document_id}", response=DocumentOut)
def get_document(request: Request, document_id: UUID) -> HttpResponse:
    actor = request.auth
    require(actor, Capability.READ)
    rows = with_text(access.documents(actor).filter(id=document_id))
    with tenant_transaction(actor.tenant.id):
        return respond(document_out(one(rows, access.no_such_document(Permission.READ)), actor))


@router.get("/documents/{document_id}/chunks", response=Page[MemoryRecord])
def list_chunks(request: Request, document_id: UUID, query: Query[PageQuery]) -> HttpResponse:
    """A document's chunks, in reading order."""
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        document = access.document_for(actor, document_id, Permission.READ)
        return memory_page(actor, access.chunks(actor, document), query, order=("chunk_number",))


@router.post(
    "/documents/{document_id}/summary", response={202: DocumentAccepted}, openapi_extra=WRITES_ONCE
)
def summarise_document(request: Request, document_id: UUID, body: SummaryChoice) -> HttpResponse:
    """Replace the summary with one of another length or focus."""
    actor = request.auth

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            return _accepted(documents.request_summary(document_id, body, actor=actor), actor)

    return write_once(request, write)


@router.delete("/documents/{document_id}", response={204: None})
def delete_document(request: Request, document_id: UUID) -> HttpResponse:
    """Destroy a document, with its chunks, its summary and any upload that waits to be read."""
    documents.delete_document(document_id, actor=request.auth)
    return no_content()
