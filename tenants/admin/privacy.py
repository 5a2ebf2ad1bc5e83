"""The Privacy page: retention limits, redaction, and deleting the tenant."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from unfold import widgets

from tenants import access, receipts
from tenants.actions import privacy, tenant_deletion
from tenants.admin import fields, visits
from tenants.admin.forms import ConsoleForm, Done
from tenants.admin.page import Page
from tenants.admin.site import opens_own_transactions
from tenants.inputs import checked
from tenants.redaction import Sensitive

_KINDS = {
    Sensitive.KEYS: "Keys, tokens and passwords",
    Sensitive.CARDS: "Card numbers",
    Sensitive.EMAILS: "E-mail addresses",
    Sensitive.PHONES: "Phone numbers",
}


def _days(label: str, help_text: str, *, required: bool = False) -> forms.IntegerField:
    return forms.IntegerField(
        label=f"Days to keep {label}",
        help_text=help_text,
        required=required,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )


class ChangePrivacy(ConsoleForm):
    title = "Change what is kept"
    explanation = "What is older than a limit is deleted within the hour, and cannot be got back."

    message_days = _days(
        "messages",
        "Counted from when each was stored. Facts and summaries that rest on them alone go too, "
        "pinned or not. Empty means no limit.",
    )
    recall_days = _days("searches", "Their queries, results and feedback.", required=True)
    audit_days = _days(
        "the audit log", f"At least {privacy.FEWEST_AUDIT_DAYS}. Empty means no limit."
    )
    redacts = forms.MultipleChoiceField(
        label="Redact",
        choices=list(_KINDS.items()),
        required=False,
        help_text="Taken out of new text before it is stored. What is stored already stays.",
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )

    def prepare(self) -> None:
        self.initial.update(privacy.privacy_of(self.actor).model_dump(mode="json"))

    def perform(self) -> Done:
        given = {name: self.cleaned_data[name] for name in privacy.Privacy.model_fields}
        privacy.change_privacy(checked(privacy.Privacy, given), actor=self.actor)
        return Done("The changes were saved.")


class DeleteTenant(ConsoleForm):
    title, button, is_destructive = "Delete this tenant", "Delete everything", True
    explanation = (
        "Its keys stop working and its people are shut out at once. Then every memory, document, "
        "agent and record is deleted, with the logins that serve no other tenant. This cannot be "
        "undone, so export first."
    )

    confirmation = fields.line(label="Type the tenant's name to go on")

    @property
    def quotation(self) -> str:
        return self.actor.tenant.slug

    def perform(self) -> Done:
        tenant_deletion.request(self.cleaned_data["confirmation"], actor=self.actor)
        return Done("Keep this page's address: it is the only way back to the receipt.")


class PrivacyPage(Page):
    slug, heading, icon = "privacy", "Privacy", "shield"
    is_for_managers = True

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route("change/", self.change, "change"),
            self.route("delete/", self.delete, "delete"),
        ]

    def view(self, request: HttpRequest) -> HttpResponse:
        actor = visits.actor_of(request)
        chosen = privacy.privacy_of(actor)
        facts = {
            "Messages": _kept(chosen.message_days),
            "Searches": _kept(chosen.recall_days),
            "Audit log": _kept(chosen.audit_days),
            "Redacted": "; ".join(_KINDS[kind] for kind in chosen.redacts) or "Nothing",
        }
        context = {"facts": facts, "is_owner": access.is_owner(actor)}
        return self.render(request, "console/privacy.html", context)

    @opens_own_transactions
    def change(self, request: HttpRequest) -> HttpResponse:
        return self._submit(request, ChangePrivacy) or redirect(self.url())

    @opens_own_transactions
    def delete(self, request: HttpRequest) -> HttpResponse:
        tenant_id = visits.actor_of(request).tenant.id
        if page := self._submit(request, DeleteTenant):
            return page
        visits.renew(request)
        return redirect(receipts.ROUTE, receipts.token(tenant_id))

    def _submit(self, request: HttpRequest, form_class: type[ConsoleForm]) -> HttpResponse | None:
        """The form's page, or None once it has gone through."""
        access.require_owner(visits.actor_of(request))
        form = form_class.from_request(request)
        if isinstance(outcome := form.submit(), Done):
            messages.success(request, outcome.message)
            return None
        return self.form_page(request, form)


def _kept(days: int | None) -> str:
    return f"Deleted after {days:,} day{'' if days == 1 else 's'}" if days else "No limit"
