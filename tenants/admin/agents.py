from typing import Any

from django.contrib.admin import display
from django.db.models import Prefetch, Q, QuerySet

from tenants import access
from tenants.actions import agents, grants
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import badge, link, links, page_of, when, yes_or_no
from tenants.admin.filters import ChoiceFilter
from tenants.admin.forms import ConsoleForm, Done, RowForm
from tenants.admin.section import Section
from tenants.models import Agent, AgentGroup, Permission, Scope
from tenants.rls import tenant_transaction

# Without `share`, so that the agent cannot pass the leave on.
_LEAVE_TO_WRITE = (Permission.WRITE, Permission.DELETE)


def _groups_of(agent: Agent) -> list[AgentGroup]:
    return [group.agent_group for group in agent.user.groups.all()]


class _AgentForm(ConsoleForm):
    name = fields.line()
    groups = fields.checklist(help_text="Members read and write their group's memories.")
    writes_public = fields.switch(
        label="May write public memories",
        help_text="Every agent recalls these, for every end user.",
    )

    def prepare(self) -> None:
        groups = access.agent_groups(self.actor).order_by("name")
        if groups.exists():
            fields.offer(self.fields["groups"], groups)
        else:
            del self.fields["groups"]

    def _give_access(self, agent: Agent) -> None:
        names = [group.name for group in self.cleaned_data.get("groups", ())]
        agents.set_groups(agent, names, actor=self.actor)
        if "writes_public" in self.changed_data:
            public = access.space_for(self.actor, Scope.PUBLIC, None, Permission.SHARE)
            permissions = _LEAVE_TO_WRITE if self.cleaned_data["writes_public"] else ()
            grants.set_grant(public, agent.name, permissions, actor=self.actor)


class AddAgent(_AgentForm):
    title = "Add an agent"
    button = "Add"
    explanation = "It gets a private space of its own. To call the API it also needs a key."

    def perform(self) -> Done:
        with tenant_transaction(self.actor.tenant.id):
            agent = agents.create_agent(self.cleaned_data["name"], actor=self.actor)
            self._give_access(agent)
        return Done("The agent was added.", agent)


class EditAgent(_AgentForm, RowForm[Agent]):
    title = "Edit the agent"

    is_active = fields.switch(
        label="Switched on", help_text="While it is off its keys are refused. Its memories stay."
    )

    def prepare(self) -> None:
        super().prepare()
        self.initial.update(
            name=self.row.name,
            is_active=self.row.is_active,
            groups=_groups_of(self.row),
            writes_public=access.writes_public(self.actor, self.row),
        )

    def perform(self) -> Done:
        name, is_active = self.cleaned_data["name"], self.cleaned_data["is_active"]
        with tenant_transaction(self.actor.tenant.id):
            if {"name", "is_active"}.intersection(self.changed_data):
                agents.update_agent(self.row, name=name, is_active=is_active, actor=self.actor)
            self._give_access(self.row)
        return Done("The agent was saved.", self.row)


class ByGroup(ChoiceFilter):
    title = "group"
    parameter_name = "group"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return list(access.agent_groups(actor).order_by("name").values_list("id", "name"))

    def condition(self, value: str) -> Q:
        return Q(user__groups__agent_group=value)


class AgentSection(Section[Agent]):
    icon = "smart_toy"
    summary = "The programs that remember and recall."
    add_form = AddAgent
    row_forms = {"edit": EditAgent}
    filters = [ByGroup]
    list_display = ["name", "status", "groups", "added"]
    ordering = ["name"]
    search_fields = ["name"]
    search_help_text = "Search by name"

    def rows(self, actor: Actor) -> QuerySet[Agent]:
        # Leaves out the group of all agents, which has no `AgentGroup`.
        named = (
            access.auth_groups(actor).select_related("agent_group").order_by("agent_group__name")
        )
        rows = access.agents(actor).select_related("user")
        return rows.prefetch_related(Prefetch("user__groups", named))

    def facts(self, row: Agent, actor: Actor) -> dict[str, object]:
        facts: dict[str, object] = {
            "Name": row.name,
            "Status": self.status(row),
            "Groups": links(_groups_of(row)),
            "May write public memories": yes_or_no(access.writes_public(actor, row)),
            "Added": self.added(row),
        }
        for space in access.spaces(actor, Permission.READ).filter(agent=row):
            facts["Private space"] = link(page_of(space), "Its grants and memories")
        if actor.manages_tenant:
            keys = access.keys(actor).filter(agent=row).order_by("id")
            facts["Active keys"] = links(key for key in keys if key.status == "active")
        return facts

    @display(ordering="is_active")
    def status(self, agent: Agent) -> str:
        return badge("On", "good") if agent.is_active else badge("Switched off", "warn")

    def groups(self, agent: Agent) -> str:
        return links(_groups_of(agent))

    @display(ordering="created_at")
    def added(self, agent: Agent) -> str:
        return when(agent.created_at)
