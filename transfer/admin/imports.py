from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from unfold import widgets

from tenants import access as tenant_access
from tenants import limits
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import Tone, ago, badge, code, link, page_of, shortened, when
from tenants.admin.forms import ConsoleForm, Done, RowForm
from tenants.admin.page import Menu
from tenants.admin.section import WatchedSection
from tenants.admin.site import ConsoleSite
from tenants.inputs import checked
from tenants.models import JobStatus, Scope
from transfer.access import imports as access
from transfer.actions import imports
from transfer.actions.import_files import describe_upload
from transfer.formats.contract import Format
from transfer.import_options import ImportOptions
from transfer.import_report import report
from transfer.models import Import

_FORMATS = {
    Format.ARCHIVE: "Memorysite export",
    Format.CSV: "CSV or TSV",
    Format.XLSX: "Excel workbook",
    Format.JSON: "JSON",
    Format.JSON_LINES: "JSON Lines",
    Format.CHATGPT: "ChatGPT export",
    Format.CLAUDE: "Claude export",
    Format.MEM0: "Mem0 export",
    Format.MARKDOWN: "Markdown notes",
}
_STATUSES: dict[JobStatus, tuple[str, Tone]] = {
    JobStatus.QUEUED: ("Waiting", ""),
    JobStatus.RUNNING: ("Running", "info"),
    JobStatus.SUCCEEDED: ("Done", "good"),
    JobStatus.FAILED: ("Stopped", "danger"),
}
_FROM_THE_FILE = ("", "Tell from the file")


def _choice(*choices: tuple[str, str], **options: Any) -> forms.ChoiceField:
    widget = widgets.UnfoldAdminSelectWidget
    return forms.ChoiceField(choices=choices, required=False, widget=widget, **options)


class ImportFile(ConsoleForm):
    title = "Import a file"
    button = "Import"
    explanation = "What is there already is skipped, so the same file twice does no harm."

    file = forms.FileField(
        widget=forms.FileInput({"class": "console-input"}),
        help_text=(
            "CSV, TSV, XLSX, JSON or JSON Lines with a content column; an export of ChatGPT, "
            "Claude, Mem0 or Memorysite; or a ZIP of Markdown notes. "
            f"Up to {filesizeformat(limits.IMPORT_BYTES)}."
        ),
    )
    user_id = fields.user_id(
        label="About the end user", help_text="A user_id, for the rows that name none."
    )
    agent = _choice(help_text="Whose memories they become, for the rows that name none.")
    scope = _choice(
        (Scope.PRIVATE, "That agent alone (private)"),
        (Scope.SHARED, "Every agent (shared)"),
        (Scope.PUBLIC, "Every agent, for every end user (public)"),
        label="Recalled by",
        help_text="For the rows that name no scope.",
    )
    dates = _choice(
        _FROM_THE_FILE,
        ("dmy", "Day first (dmy)"),
        ("mdy", "Month first (mdy)"),
        label="Order of dates",
    )
    format = _choice(_FROM_THE_FILE, *_FORMATS.items(), label="Format")
    encoding = fields.line(
        required=False, label="Encoding", help_text="Such as cp1252. Empty to tell from the file."
    )
    extract = fields.switch(label="Extract facts from messages", initial=True)
    dry_run = fields.switch(help_text="Report what would happen, and store nothing.")

    def prepare(self) -> None:
        agents = tenant_access.agents(self.actor).filter(is_active=True).order_by("name")
        names = [(name, name) for name in agents.values_list("name", flat=True)]
        fields.offer(self.fields["agent"], [("", f"Not set ({access.FIRST_AGENT})"), *names])

    def perform(self) -> Done:
        given = {name: self.cleaned_data.get(name) for name in ImportOptions.model_fields}
        options = checked(ImportOptions, {k: v for k, v in given.items() if v not in (None, "")})
        file = self.cleaned_data["file"]
        source = describe_upload(file, file.name)
        record = imports.start_upload(file, source, options, actor=self.actor)
        return Done("The file was uploaded.", record)


def _as_label(option: str) -> str:
    field = ImportFile.base_fields.get(option)
    return f"“{(field and field.label) or option}”"


class DeleteImport(RowForm[Import]):
    title = "Delete the import"
    link = button = "Delete"
    explanation = "It stops, and its file and this report go. What it has stored stays."
    is_destructive = True

    @property
    def quotation(self) -> str:
        return self.row.name

    def perform(self) -> Done:
        imports.delete_import(self.row.id, actor=self.actor)
        return Done("The import was deleted.")


class ImportSection(WatchedSection[Import]):
    icon = "upload"
    is_for_managers = True
    menu = Menu.KNOWLEDGE
    summary = f"Files brought in during the last {imports.KEPT_FOR.days} days."
    when_empty = "Bring in a spreadsheet, a chat history or notes, and agents can recall them."
    add_form = ImportFile
    row_forms = {"delete": DeleteImport}
    detail_template = "console/import.html"
    list_display = ["file", "state", "imported", "skipped", "bad_rows", "by", "started"]
    ordering = ["-id"]
    sortable_by = ["started"]

    def rows(self, actor: Actor) -> QuerySet[Import]:
        return access.imports(actor)

    def name_of(self, row: Import) -> str:
        return shortened(row.name, 120)

    def stage_of(self, row: Import) -> str:
        if row.status == JobStatus.RUNNING:
            return f"Reading the file: {row.progress:.0%}"
        return "Waiting for a worker" if row.is_under_way else ""

    def facts(self, row: Import, actor: Actor) -> dict[str, object]:
        kind = [_FORMATS[Format(row.format)]] if row.format else []
        optional = {
            "About the end user": row.options["user_id"],
            "Agent": row.options["agent"],
            "Ended": when(row.finished_at),
            "Job": row.job and link(page_of(row.job), row.job.status),
        }
        return {
            "Would be imported" if row.is_dry_run else "Imported": f"{row.imported:,}",
            "Skipped": f"{row.skipped:,}",
            "Bad rows": f"{row.error_count:,}",
            "File": ", ".join([*kind, filesizeformat(row.size)]),
            "Started": when(row.created_at),
            "Started by": row.actor_name,
            **{name: value for name, value in optional.items() if value},
            "Id": code(row.id),
        }

    def detail_context(self, request: HttpRequest, row: Import) -> dict[str, Any]:
        shown = {"summary": self.state(row), "report": report(row, _as_label)}
        return super().detail_context(request, row) | shown

    def file(self, row: Import) -> str:
        return self.name_of(row)

    @display(description="status")
    def state(self, row: Import) -> str:
        words, tone = _STATUSES[row.status]
        return badge(f"Dry run: {words.lower()}" if row.is_dry_run else words, tone)

    def bad_rows(self, row: Import) -> str:
        return f"{row.error_count:,}"

    def by(self, row: Import) -> str:
        return row.actor_name

    @display(ordering="id")
    def started(self, row: Import) -> str:
        return ago(row.created_at)


def register(site: ConsoleSite) -> None:
    site.register(Import, ImportSection)
