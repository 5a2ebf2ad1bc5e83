from django.contrib.admin import display
from django.db.models import Count, QuerySet

from tenants import access
from tenants.actions import agents
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import links, when
from tenants.admin.forms import ConsoleForm, Done, RowForm
from tenants.admin.section import Section
from tenants.models import AgentGroup
from tenants.rls import tenant_transaction


class _GroupForm(ConsoleForm):
    name = fields.line(help_text="Agents give this name when they store in the group's space.")
    members = fields.checklist()

    def prepare(self) -> None:
        fields.offer(self.fields["members"], access.agents(self.actor).order_by("name"))


class AddGroup(_GroupForm):
    title = "Add an agent group"
    button = "Add"
    explanation = "It gets a space that its members read and write."

    def perform(self) -> Done:
        with tenant_transaction(self.actor.tenant.id):
            group = agents.create_group(self.cleaned_data["name"], actor=self.actor)
            agents.set_members(group, self.cleaned_data["members"], actor=self.actor)
        return Done("The group was added.", group)


class EditGroup(_GroupForm, RowForm[AgentGroup]):
    title = "Edit the group"

    def prepare(self) -> None:
        super().prepare()
        self.initial.update(name=self.row.name, members=list(access.members(self.actor, self.row)))

    def perform(self) -> Done:
        with tenant_transaction(self.actor.tenant.id):
            if "name" in self.changed_data:
                agents.rename_group(self.row, self.cleaned_data["name"], actor=self.actor)
            agents.set_members(self.row, self.cleaned_data["members"], actor=self.actor)
        return Done("The group was saved.", self.row)


class GroupSection(Section[AgentGroup]):
    icon = "groups"
    summary = "Agents that share a space."
    when_empty = "Put agents in a group to give them memories that only they recall."
    add_form = AddGroup
    row_forms = {"edit": EditGroup}
    list_display = ["name", "members", "added"]
    ordering = ["name"]
    search_fields = ["name"]
    search_help_text = "Search by name"

    def rows(self, actor: Actor) -> QuerySet[AgentGroup]:
        return access.agent_groups(actor).annotate(size=Count("auth_group__user"))

    def facts(self, row: AgentGroup, actor: Actor) -> dict[str, object]:
        return {
            "Name": row.name,
            "Members": links(access.members(actor, row).order_by("name")),
            "Added": self.added(row),
        }

    @display(ordering="size")
    def members(self, group: AgentGroup) -> int:
        size: int = vars(group)["size"]
        return size

    @display(ordering="created_at")
    def added(self, group: AgentGroup) -> str:
        return when(group.created_at)
