from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from unfold.widgets import UnfoldAdminSelectWidget

from tenants.admin import fields
from tenants.admin.forms import ConsoleForm
from tenants.admin.page import Page
from tenants.admin.site import ConsoleSite, opens_own_transactions
from tenants.errors import Problem
from tenants.inputs import checked
from transfer.actions.export import ExportRequest, FileFormat
from transfer.download import download


class ExportForm(ConsoleForm):
    title = "Export"
    button = "Download"
    explanation = (
        "A copy of this tenant as it is now, with every agent's private memories and no keys. "
        "The audit log records who took it."
    )

    user_id = fields.user_id(label="End user", help_text="Leave it empty for the whole tenant.")
    format = forms.ChoiceField(
        widget=UnfoldAdminSelectWidget,
        choices=[
            (FileFormat.JSON_LINES.value, "JSON Lines: everything, to restore elsewhere"),
            (FileFormat.CSV.value, "CSV: the memories, for a spreadsheet"),
        ],
    )

    def wanted(self) -> ExportRequest:
        given = self.cleaned_data
        return checked(ExportRequest, {"user_id": given["user_id"], "format": given["format"]})


class ExportPage(Page):
    slug, heading, icon = "export", "Export", "download"
    is_for_managers = True

    @opens_own_transactions
    def view(self, request: HttpRequest) -> HttpResponseBase:
        form = ExportForm.from_request(request)
        if form.is_valid():
            try:
                return download(form.wanted(), actor=form.actor)
            except Problem as problem:
                form.refuse(problem)
        return self.render(
            request, "console/form.html", {"form": form, "back": reverse("admin:index")}
        )


def register(site: ConsoleSite) -> None:
    site.add_page(ExportPage)
