from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from memories import access
from memories.actions import documents, reading
from memories.admin import filters
from memories.admin.display import SPACE_OWNERS, subject_link
from memories.admin.forms import DestinationForm
from memories.admin.spaces import space_name
from memories.documents.chunks import passages_of
from memories.inputs import NewDocument
from memories.models import Document, Kind, Memory
from tenants import limits
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import ago, as_json, badge, code, link, links, page_of, shortened, when
from tenants.admin.forms import Done, RowForm
from tenants.admin.page import Menu
from tenants.admin.paging import leaf_of
from tenants.admin.section import WatchedSection
from tenants.admin.visits import actor_of
from tenants.inputs import checked
from tenants.models import JobStatus, Scope

_CHUNKS_PER_PAGE = 20
_FORMATS = {"text": "Text", "markdown": "Markdown"}
_LARGEST = filesizeformat(limits.DOCUMENT_BYTES)


class UploadDocument(DestinationForm):
    title = "Upload a document"
    button = "Upload"
    explanation = "It is cut into passages that agents can recall, and summarised."
    field_order = ["file", "name", "space", "user_id"]

    file = forms.FileField(
        widget=forms.FileInput({"class": "console-input"}),
        help_text=f"PDF, DOCX, Markdown, HTML or plain text, of up to {_LARGEST}.",
    )
    name = fields.line(
        max_length=limits.IDENTIFIER_CHARACTERS,
        required=False,
        help_text="The file's own, unless you give one. A name that is there gets a new version.",
    )

    def perform(self) -> Done:
        file, name = self.cleaned_data["file"], self.cleaned_data["name"]
        given = {"name": name or file.name, "user_id": self.cleaned_data["user_id"]}
        new = checked(NewDocument, given | {"scope": Scope.SHARED})
        # A scope cannot name an agent's private space, so the chosen space takes its place.
        to = access.destination_in(self.actor, self.chosen_space(), new)
        data = file.read(limits.DOCUMENT_BYTES + 1)
        upload = documents.prepare(new, data, file_name=file.name, actor=self.actor)
        stored = documents.store(replace(upload, to=to), actor=self.actor)
        return Done("The document was uploaded.", stored)


class DeleteDocument(RowForm[Document]):
    title = "Delete the document"
    link = button = "Delete"
    explanation = "Its passages and its summary go with it. This cannot be undone."
    is_destructive = True

    @property
    def quotation(self) -> str:
        return self.row.name

    def perform(self) -> Done:
        documents.delete_document(self.row.id, actor=self.actor)
        return Done("The document was deleted.")


class DocumentSection(WatchedSection[Document]):
    icon = "description"
    menu = Menu.KNOWLEDGE
    summary = "Files whose passages agents can recall."
    when_empty = "Upload a handbook, a policy or a contract, and agents can quote it."
    add_form = UploadDocument
    row_forms = {"delete": DeleteDocument}
    filters = [filters.BySubject, filters.ByUser, filters.BySpace]
    detail_template = "console/document.html"
    list_display = ["title", "status", "about", "in_space", "file", "passages", "uploaded"]
    ordering = ["-id"]
    sortable_by = ["title", "uploaded"]
    search_fields = ["name"]
    search_help_text = "Search by name"

    def rows(self, actor: Actor) -> QuerySet[Document]:
        return access.documents(actor).select_related("subject", "job", *SPACE_OWNERS)

    def name_of(self, row: Document) -> str:
        return shortened(row.name, 120)

    def note_shown(self, rows: Sequence[Document], actor: Actor) -> None:
        reading.record_documents(rows, actor=actor)

    def stage_of(self, row: Document) -> str:
        if row.job and row.job.status == JobStatus.QUEUED:
            return "Waiting to try again" if row.job.error else "Waiting for a worker"
        if row.job and row.job.status == JobStatus.RUNNING:
            return "Reading the file" if row.awaits_reading else "Writing the summary"
        return ""

    def facts(self, row: Document, actor: Actor) -> dict[str, object]:
        optional = {
            "Pages": row.pages,
            "Without text": ", ".join(f"p. {page}" for page in row.pages_without_text),
            "Uploaded by": links([row.agent] if row.agent else []),
            "Tags": ", ".join(row.tags),
            "Metadata": as_json(row.metadata),
            "Job": row.job and actor.manages_tenant and link(page_of(row.job), row.job.status),
        }
        return {
            "About": self.about(row),
            "Space": space_name(row.space),
            "File": self.file(row),
            "Version": row.version,
            "Passages": self.passages(row),
            "Uploaded": when(row.updated_at),
            **{name: value for name, value in optional.items() if value},
            "Id": code(row.id),
        }

    def detail_context(self, request: HttpRequest, row: Document) -> dict[str, Any]:
        actor = actor_of(request)
        chunks = access.chunks(actor, row).order_by("chunk_number")
        leaf = leaf_of(chunks, request, _CHUNKS_PER_PAGE)
        abstract = access.memories(actor).filter(document=row, kind=Kind.SUMMARY).first()
        reading.record([*leaf.rows, *filter(None, [abstract])], actor=actor)
        return super().detail_context(request, row) | {
            "summary": self.status(row),
            "fault": _fault(row),
            "abstract": abstract,
            "leaf": leaf,
            "passages": [(chunk, _under_its_heading(chunk)) for chunk in leaf.rows],
        }

    @display(description="name", ordering="name")
    def title(self, document: Document) -> str:
        return self.name_of(document)

    def status(self, document: Document) -> str:
        if self.stage_of(document):
            return badge("Processing", "info")
        return badge("Failed", "danger") if _fault(document) else badge("Ready", "good")

    def about(self, document: Document) -> str:
        return subject_link(document.subject)

    @display(description="space")
    def in_space(self, document: Document) -> str:
        return space_name(document.space)

    def file(self, document: Document) -> str:
        kind = _FORMATS.get(document.format, document.format.upper())
        return f"{kind}, {filesizeformat(document.size)}"

    def passages(self, document: Document) -> str:
        return f"{document.chunks_made:,}" if document.read_version else ""

    @display(ordering="updated_at")
    def uploaded(self, document: Document) -> str:
        return ago(document.updated_at)


def _under_its_heading(chunk: Memory) -> str:
    return "\n\n".join(passages_of(chunk.content, chunk.metadata.get("heading")))


def _fault(document: Document) -> str:
    if document.fault:
        return f"The file cannot be read. {document.fault}"
    if document.job is None:
        return "It was never read. Upload it again." if document.awaits_reading else ""
    return document.job.error if document.job.status == JobStatus.FAILED else ""
