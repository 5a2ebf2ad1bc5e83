"""Spaces, and the agents that were let into each by name."""

from typing import Any

from django import forms
from django.contrib.admin import display
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst
from unfold import widgets

from tenants import access, oversight
from tenants.actions import grants
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import badges, links
from tenants.admin.filters import ChoiceFilter
from tenants.admin.forms import Done, RowForm
from tenants.admin.section import Section
from tenants.models import Agent, Permission, Scope, Space

_PERMISSIONS = {
    Permission.READ: "Read: recall and list",
    Permission.WRITE: "Write: add and edit",
    Permission.DELETE: "Delete: destroy memories",
    Permission.SHARE: "Share: move memories to another space",
}
_BY_RIGHT: dict[str, str] = {
    Scope.PRIVATE: "Its own agent",
    Scope.GROUP: "The group's members",
    Scope.SHARED: "Every agent",
    Scope.PUBLIC: "Every agent, to read",
}


def _holders(space: Space) -> dict[Agent, list[Permission]]:
    """For a row of `GrantSection`."""
    held: dict[Agent, set[str]] = {}
    for grant in vars(space)["given"]:
        held.setdefault(grant.user.agent, set()).add(grant.permission.codename)
    return {agent: [p for p in Permission if p.codename in names] for agent, names in held.items()}


class _GrantForm(RowForm[Space]):
    agent: "forms.ModelChoiceField[Agent]" = forms.ModelChoiceField(
        None, empty_label="Choose an agent", widget=widgets.UnfoldAdminSelectWidget
    )

    def _set(self, permissions: list[Permission]) -> None:
        space, agent = self.actor.space(self.row.id), self.cleaned_data["agent"]
        grants.set_grant(space, agent.name, permissions, actor=self.actor)


class Grant(_GrantForm):
    title = "Grant access"
    link = button = "Grant"
    explanation = "This replaces the agent's earlier grant here. Every grant includes reading."

    permissions = forms.TypedMultipleChoiceField(
        choices=list(_PERMISSIONS.items()),
        coerce=Permission,
        initial=[Permission.READ],
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )

    def prepare(self) -> None:
        others = access.agents(self.actor).exclude(space=self.row)
        fields.offer(self.fields["agent"], others.order_by("name"))

    def perform(self) -> Done:
        self._set(self.cleaned_data["permissions"])
        return Done("The grant holds from the agent's next request.", self.row)


class Revoke(_GrantForm):
    title = "Revoke a grant"
    link = button = "Revoke"
    explanation = "The agent keeps whatever it has as a member of a group."
    is_destructive = True

    @classmethod
    def applies_to(cls, row: Space) -> bool:
        return bool(_holders(row))

    def prepare(self) -> None:
        holders = access.agents(self.actor).filter(id__in=[each.id for each in _holders(self.row)])
        fields.offer(self.fields["agent"], holders.order_by("name"))

    def perform(self) -> Done:
        self._set([])
        return Done("The grant was revoked.", self.row)


class ByScope(ChoiceFilter):
    title = parameter_name = "scope"
    among = Scope


class GrantSection(Section[Space]):
    icon = "shield_lock"
    heading = "Grants"
    summary = "Each memory lies in one space. A grant lets another agent into it."
    row_forms = {"grant": Grant, "revoke": Revoke}
    filters = [ByScope]
    detail_template = "console/space.html"
    list_display = ["name", "open_to", "granted_to"]
    ordering = ["-scope", "agent__name", "group__name"]
    search_fields = ["agent__name", "group__name"]
    search_help_text = "Search by agent or group"

    def rows(self, actor: Actor) -> QuerySet[Space]:
        given = oversight.agent_grants(actor).select_related("user__agent", "permission")
        in_order = Prefetch("agentgrant_set", given.order_by("user__agent__name"), "given")
        rows = access.spaces(actor, Permission.READ).select_related("agent", "group")
        return rows.prefetch_related(in_order)

    def name_of(self, row: Space) -> str:
        return capfirst(str(row))

    def facts(self, row: Space, actor: Actor) -> dict[str, object]:
        owner = row.agent or row.group
        return {"Open to": self.open_to(row)} | ({"Belongs to": links([owner])} if owner else {})

    def detail_context(self, request: HttpRequest, row: Space) -> dict[str, Any]:
        return {
            "holders": [(links([agent]), badges(held)) for agent, held in _holders(row).items()]
        }

    @display(description="space")
    def name(self, space: Space) -> str:
        return self.name_of(space)

    def open_to(self, space: Space) -> str:
        return _BY_RIGHT[space.scope]

    def granted_to(self, space: Space) -> str:
        return links(_holders(space))
