from dataclasses import replace
from uuid import UUID

from django.http import HttpRequest
from pydantic import Field

from memories import access
from memories.actions import documents, reading
from memories.api import uploads
from memories.api.documents import DocumentOut, document_out, with_text
from memories.records import MemoryRecord
from memories.rest.places import PlaceQuery, Target
from memories.rest.showing import page_shown
from tenants.access import one, require_manager
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, page_of
from tenants.inputs import Identifier
from tenants.models import Permission, Scope
from tenants.rest.routing import Routes
from tenants.rls import tenant_transaction

routes = Routes("documents")


class DocumentQuery(PlaceQuery):
    name: Identifier | None = Field(None, description="The whole name")


@routes.get("documents/")
def list_documents(actor: Actor, query: DocumentQuery) -> Page[DocumentOut]:
    exact = query.model_dump(include={"name"}, exclude_none=True)
    rows = access.documents(actor).filter(query.place(actor), **exact)
    page, cursor = page_of(with_text(rows), query)
    reading.record_documents(page, actor=actor)
    return Page(results=[document_out(each, actor) for each in page], next=cursor)


@routes.post(
    "documents/",
    status=202,
    needs=require_manager,
    opens_own_transactions=True,
    own_body=uploads.request_body(),
)
def upload_document(actor: Actor, request: HttpRequest, query: Target) -> DocumentOut:
    """Store a text, Markdown, HTML, PDF or DOCX file. A name that exists gets a new version."""
    sent = uploads.read(request)
    to = access.destination_in(actor, query.space(actor, sent.new), sent.new)
    # A scope cannot name an agent's private space, so the chosen space takes its place.
    new = sent.new.model_copy(update={"scope": Scope.SHARED, "group": None})
    upload = documents.prepare(new, sent.data, file_name=sent.file_name, actor=actor)
    with tenant_transaction(actor.tenant.id):
        return get_document(actor, documents.store(replace(upload, to=to), actor=actor).id)


@routes.get("documents/<uuid:document_id>/")
def get_document(actor: Actor, document_id: UUID) -> DocumentOut:
    rows = with_text(access.documents(actor).filter(id=document_id))
    document = one(rows, access.no_such_document(Permission.READ))
    reading.record_documents([document], actor=actor)
    return document_out(document, actor)


@routes.get("documents/<uuid:document_id>/chunks/")
def list_chunks(actor: Actor, document_id: UUID, query: PageQuery) -> Page[MemoryRecord]:
    """In reading order."""
    document = access.document_for(actor, document_id, Permission.READ)
    return page_shown(actor, access.chunks(actor, document), query, ("chunk_number",))


@routes.delete("documents/<uuid:document_id>/", needs=require_manager)
def delete_document(actor: Actor, document_id: UUID) -> None:
    """Destroy a document, with its chunks and its summary."""
    documents.delete_document(document_id, actor=actor)
