from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.db import IntegrityError

from tenants import access, audit
from tenants.actions import grants
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.inputs import Name, checked
from tenants.models import Agent, AgentGroup, Permission, Scope, Space, User
from tenants.rls import tenant_transaction


def create_agent(name: str, *, groups: Iterable[str] = (), actor: Actor) -> Agent:
    """Make an agent and its private space. Groups that are missing are made too."""
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        user = User.objects.create(password=make_password(None))
        agent = Agent(tenant_id=actor.tenant.id, user=user)
        _save_as(agent, name)
        user.groups.add(access.tenant(actor).everyone_id)
        space = Space.objects.create(tenant_id=actor.tenant.id, scope=Scope.PRIVATE, agent=agent)
        grants.assign(user, space, Permission)
        audit.record(actor, "agent.created", agent.id, name=name)
        set_groups(agent, groups, actor=actor)
    return agent


def update_agent(agent: Agent, *, name: str, is_active: bool, actor: Actor) -> None:
    """Rename an agent, or switch all of its keys off or on."""
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        agent.is_active = is_active
        _save_as(agent, name)
        audit.record(actor, "agent.updated", agent.id, name=name, is_active=is_active)


def set_groups(agent: Agent, names: Iterable[str], *, actor: Actor) -> None:
    access.require_manager(actor)
    wanted = {checked(Name, name, field="group") for name in names}
    with tenant_transaction(actor.tenant.id):
        groups = access.agent_groups(actor)
        for group in groups.filter(auth_group__user=agent.user).exclude(name__in=wanted):
            _leave(agent, group, actor)
        joined = groups.filter(auth_group__user=agent.user).values_list("name", flat=True)
        for name in sorted(wanted - set(joined)):
            group = groups.filter(name=name).first() or create_group(name, actor=actor)
            _join(agent, group, actor)


def create_group(name: str, *, actor: Actor) -> AgentGroup:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        group = AgentGroup(tenant_id=actor.tenant.id)
        group.auth_group = Group.objects.create(name=f"group:{group.id}")
        _save_as(group, name)
        space = Space.objects.create(tenant_id=actor.tenant.id, scope=Scope.GROUP, group=group)
        grants.assign(group.auth_group, space, Permission)
        audit.record(actor, "group.created", group.id, name=name)
    return group


def rename_group(group: AgentGroup, name: str, *, actor: Actor) -> None:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        _save_as(group, name)
        audit.record(actor, "group.renamed", group.id, name=name)


def set_members(group: AgentGroup, members: Iterable[Agent], *, actor: Actor) -> None:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        wanted, current = set(members), set(access.members(actor, group))
        for agent in current - wanted:
            _leave(agent, group, actor)
        for agent in wanted - current:
            _join(agent, group, actor)


def _join(agent: Agent, group: AgentGroup, actor: Actor) -> None:
    agent.user.groups.add(group.auth_group_id)
    audit.record(actor, "group.joined", group.id, agent=agent.id)


def _leave(agent: Agent, group: AgentGroup, actor: Actor) -> None:
    agent.user.groups.remove(group.auth_group_id)
    audit.record(actor, "group.left", group.id, agent=agent.id)


def _save_as(row: Agent | AgentGroup, name: str) -> None:
    row.name = checked(Name, name, field="name")
    try:
        row.save()
    except IntegrityError:
        raise Conflict(f"'{name}' is taken. Choose another.", field="name") from None
