from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from unfold import widgets

from tenants import access
from tenants.actions import keys
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import Tone, ago, badge, badges, links, shortened, when
from tenants.admin.filters import ChoiceFilter
from tenants.admin.forms import ConsoleForm, Done, RowForm, ShownOnce
from tenants.admin.section import Section
from tenants.inputs import checked
from tenants.models import Agent, ApiKey, Capability

_CAPABILITIES = {
    Capability.READ: "Read: search and list",
    Capability.WRITE: "Write: add and edit",
    Capability.DELETE: "Delete: destroy memories",
    Capability.ADMIN: "Admin: search across users, and erase them",
}
_GRACE_HOURS = {
    0: "Stops at once",
    1: "Works for an hour",
    24: "Works for a day",
    168: "Works for a week",
}
_TONES: dict[str, Tone] = {"active": "good", "expired": "warn", "revoked": "danger"}


def _reveal(key: keys.IssuedKey) -> ShownOnce:
    context = {"title": "Copy the key now", "original": key.row, "secret": key.secret}
    return ShownOnce("console/secret.html", context)


class AddKey(ConsoleForm):
    title = "Create an API key"
    button = "Create"

    agent: "forms.ModelChoiceField[Agent]" = forms.ModelChoiceField(
        None, empty_label="Choose an agent", widget=widgets.UnfoldAdminSelectWidget
    )
    name = fields.line(
        required=False,
        empty_value=None,
        help_text="To tell it from others, such as where it is used.",
    )
    capabilities = forms.MultipleChoiceField(
        choices=list(_CAPABILITIES.items()),
        initial=sorted(keys.USUAL_CAPABILITIES),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    expires_at = fields.moment(
        label="Expires", help_text="In the tenant's time zone. Leave it empty for never."
    )
    user_id = fields.user_id(
        label="Pin to an end user", help_text="A user_id. The key then acts for that user alone."
    )

    def prepare(self) -> None:
        fields.offer(self.fields["agent"], access.agents(self.actor).order_by("name"))

    def perform(self) -> ShownOnce:
        given = {name: self.cleaned_data[name] for name in keys.KeyOptions.model_fields}
        options = checked(keys.KeyOptions, given)
        return _reveal(keys.issue_key(self.cleaned_data["agent"], options, actor=self.actor))


class _ActiveKeyForm(RowForm[ApiKey]):
    @classmethod
    def applies_to(cls, row: ApiKey) -> bool:
        return row.status == "active"


class RotateKey(_ActiveKeyForm):
    title = "Rotate the key"
    link = button = "Rotate"
    explanation = "The new key has the same agent, capabilities, pin and expiry."

    grace = forms.TypedChoiceField(
        label="The old key",
        choices=list(_GRACE_HOURS.items()),
        coerce=int,
        initial=0,
        widget=widgets.UnfoldAdminRadioSelectWidget,
    )

    def perform(self) -> ShownOnce:
        grace = timedelta(hours=self.cleaned_data["grace"])
        return _reveal(keys.rotate_key(self.row.prefix, grace=grace, actor=self.actor))


class RevokeKey(_ActiveKeyForm):
    title = "Revoke the key"
    link = button = "Revoke"
    explanation = "It is refused from the next request on. This cannot be undone."
    is_destructive = True

    @property
    def quotation(self) -> str:
        name = f" ({self.row.name})" if self.row.name else ""
        return f"{self.row.prefix}{name}, of the agent {self.row.agent.name}"

    def perform(self) -> Done:
        return Done("The key was revoked.", keys.revoke_key(self.row.prefix, actor=self.actor))


class ByStatus(ChoiceFilter):
    title = "status"
    parameter_name = "status"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(status, status.capitalize()) for status in _TONES]

    def condition(self, value: str) -> Q:
        return ApiKey.having(value)


class ByAgent(ChoiceFilter):
    title = "agent"
    parameter_name = "agent"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return list(access.agents(actor).order_by("name").values_list("id", "name"))


class KeySection(Section[ApiKey]):
    icon = "key"
    is_for_managers = True
    summary = "What agents present to the API."
    add_form = AddKey
    row_forms = {"rotate": RotateKey, "revoke": RevokeKey}
    filters = [ByStatus, ByAgent]
    list_display = ["prefix", "name", "agent", "status", "may", "pinned_to", "expires", "last_used"]
    ordering = ["-id"]
    sortable_by = ["name", "expires", "last_used"]
    search_fields = ["prefix", "name", "agent__name"]
    search_help_text = "Search by prefix, name or agent"

    def rows(self, actor: Actor) -> QuerySet[ApiKey]:
        return access.keys(actor).select_related("agent", "pinned_user")

    def facts(self, row: ApiKey, actor: Actor) -> dict[str, object]:
        return {
            "Prefix": row.prefix,
            "Name": row.name,
            "Agent": links([row.agent]),
            "Status": self.status(row),
            "Capabilities": self.may(row),
            "Pinned to": links([row.pinned_user] if row.pinned_user else []),
            "Created": when(row.created_at),
            "Expires": self.expires(row),
            "Last used": self.last_used(row),
            "Revoked": when(row.revoked_at),
        }

    def status(self, key: ApiKey) -> str:
        return badge(key.status.capitalize(), _TONES[key.status])

    @display(description="capabilities")
    def may(self, key: ApiKey) -> str:
        return badges(key.capabilities)

    def pinned_to(self, key: ApiKey) -> str:
        return shortened(str(key.pinned_user or ""), 32)

    @display(ordering="expires_at")
    def expires(self, key: ApiKey) -> str:
        return when(key.expires_at, otherwise="Never")

    @display(ordering="last_used_at")
    def last_used(self, key: ApiKey) -> str:
        return ago(key.last_used_at, otherwise="Never")
