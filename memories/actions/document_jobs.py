"""The jobs that turn an upload into chunks and a summary.

Each works outside any transaction, then writes under the document's lock, and only if the
document still names it as its job.
"""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from memories import access, index, language_models
from memories.actions import delete, derive, documents
from memories.actions.drafts import draft
from memories.chat import ChatModel
from memories.documents import confinement
from memories.documents.chunks import Chunk, chunks_of, passages_of
from memories.documents.formats import Format
from memories.encoding import Encoded
from memories.inputs import CHUNK_METADATA
from memories.models import Document, Kind, Memory, MemorySource, Upload
from memories.summaries import summarise
from memories.text import analyse
from tenants import audit, jobs, uploads
from tenants.actors import Actor
from tenants.errors import Conflict, Invalid, TooLarge
from tenants.models import Job
from tenants.rls import tenant_transaction

_ROWS_PER_INSERT = 500

Entry = tuple[Memory, Encoded]


def read(job: Job, actor: Actor) -> jobs.Payload:
    """The chunks come with an extractive summary, so that no model can hold either back."""
    with tenant_transaction(actor.tenant.id):
        document = _claim(job, actor)
        upload = document and Upload.objects.filter(document=document).first()
    if document is None:
        return _outcome(job, actor)
    if document.fault:
        raise Invalid(document.fault, field="file")
    if upload:
        _replace_text(document, upload, job, actor)
    if model := language_models.model_for(actor):
        _replace_summary(job, model, actor)
    return _outcome(job, actor)


def summarise_again(job: Job, actor: Actor) -> jobs.Payload:
    _replace_summary(job, language_models.model_for(actor), actor)
    return _outcome(job, actor)


def _claim(job: Job, actor: Actor) -> Document | None:
    """The document, locked. None once it is deleted, erased, or has a later job."""
    ours = access.documents(actor).filter(id=job.payload["document"], job=job.id)
    return ours.select_for_update(of=["self"], no_key=True).first()


def _replace_text(document: Document, upload: Upload, job: Job, actor: Actor) -> None:
    try:
        data = b"".join(uploads.chunks(upload.stored_as) if upload.stored_as else [upload.data])
        found = confinement.read(data, Format(document.format))
        texts = actor.tenant.redaction.of_blocks([block.text for block in found.blocks])
        pairs = zip(found.blocks, texts, strict=True)
        chunks = chunks_of([replace(block, text=text) for block, text in pairs if text.strip()])
    except (Invalid, TooLarge) as refusal:
        _give_up(job, refusal.detail, actor)
        raise
    entries = [_chunk(document, number, chunk, actor) for number, chunk in enumerate(chunks)]
    sources = [memory for memory, _ in entries]
    summary = _summary(document, sources, None, actor)
    with tenant_transaction(actor.tenant.id):
        current = _claim(job, actor)
        if current is None or not current.awaits_reading:
            return
        documents.destroy_memories(current, actor=actor)
        _insert([*entries, summary], actor)
        _link(summary[0], sources)
        current.read_version, current.chunks_made = current.version, len(chunks)
        current.pages, current.pages_without_text = found.pages, found.pages_without_text
        current.summary_model = ""
        current.save()
        documents.drop_upload(current)
        audit.record(
            actor, "document.read", current.id, version=current.version, chunks=len(chunks)
        )


def _give_up(job: Job, fault: str, actor: Actor) -> None:
    with tenant_transaction(actor.tenant.id):
        if document := _claim(job, actor):
            document.fault = fault
            document.save(update_fields=["fault"])
            documents.drop_upload(document)
            audit.record(actor, "document.refused", document.id, version=document.version)


def _replace_summary(job: Job, model: ChatModel | None, actor: Actor) -> None:
    with tenant_transaction(actor.tenant.id):
        document = _claim(job, actor)
        chunks = list(access.chunks(actor, document).order_by("chunk_number")) if document else []
    if document is None or not chunks:
        return
    summary = _summary(document, chunks, model, actor)
    with tenant_transaction(actor.tenant.id):
        if _claim(job, actor) is None:
            return
        locked = Memory.objects.filter(document=document).order_by("id").select_for_update()
        present: dict[UUID, str] = dict(locked.values_list("id", "kind"))
        if any(chunk.id not in present for chunk in chunks):
            raise Conflict("A chunk was deleted while the document was being summarised.")
        old = [memory_id for memory_id, kind in present.items() if kind == Kind.SUMMARY]
        delete.destroy(old, "memory.withdrawn", actor=actor)
        _insert([summary], actor)
        _link(summary[0], chunks)
        document.summary_model = model.name if model else ""
        document.save(update_fields=["summary_model"])
        audit.record(actor, "document.summarised", document.id, words=document.summary_words)


def _chunk(document: Document, number: int, chunk: Chunk, actor: Actor) -> Entry:
    memory, encoded = _entry(document, chunk.content, Kind.CHUNK, actor)
    place = {"page": chunk.page, "heading": chunk.heading}
    memory.chunk_number, memory.tags = number, document.tags
    memory.metadata |= document.metadata | {key: value for key, value in place.items() if value}
    return memory, encoded


def _summary(
    document: Document, chunks: Sequence[Memory], model: ChatModel | None, actor: Actor
) -> Entry:
    # A model can use the headings. Sentences that are picked out read better without them.
    passages = [
        passage
        for chunk in chunks
        for passage in passages_of(chunk.content, None if model else chunk.metadata.get("heading"))
    ]
    text = summarise(
        passages, words=document.summary_words, focus=document.focus or None, model=model
    )
    memory, encoded = _entry(document, text, Kind.SUMMARY, actor)
    # Not the document's own labels, which may be those of a later version that was refused.
    first = chunks[0]
    memory.tags, memory.agent_id = first.tags, first.agent_id
    memory.said_at, memory.valid_from = first.said_at, first.valid_from
    memory.expires_at = derive.earliest_expiry(chunk.expires_at for chunk in chunks)
    memory.metadata |= {k: v for k, v in first.metadata.items() if k not in CHUNK_METADATA}
    return memory, encoded


def _entry(document: Document, text: str, kind: Kind, actor: Actor) -> Entry:
    """A memory that is found by keyword once it is stored. The embedding job follows."""
    memory = draft(
        text,
        kind,
        space=actor.space(document.space_id),
        occurred_at=document.updated_at.astimezone(actor.tenant.zone),
        actor=actor,
    )
    memory.document_id, memory.metadata = document.id, {"document": document.name}
    memory.subject_id, memory.agent_id = document.subject_id, document.agent_id
    memory.derived, memory.extract = True, False
    memory.fingerprint = memory.current_fingerprint()
    return memory, Encoded(analyse(text))


def _insert(entries: Sequence[Entry], actor: Actor) -> None:
    Memory.objects.bulk_create([memory for memory, _ in entries], batch_size=_ROWS_PER_INSERT)
    index.add(actor, entries)


def _link(summary: Memory, chunks: Sequence[Memory]) -> None:
    MemorySource.objects.bulk_create(derive.links_to(summary, chunks, essential=True))


def _outcome(job: Job, actor: Actor) -> jobs.Payload:
    with tenant_transaction(actor.tenant.id):
        document = _claim(job, actor)
    if document is None:
        return {"superseded": True}
    return {
        "document_id": str(document.id),
        "version": document.read_version,
        "chunks": document.chunks_made,
        "pages": document.pages,
        "pages_without_text": [*document.pages_without_text],
        "summary": "model" if document.summary_model else "extractive",
    }
