"""Agents and their groups."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from pydantic import BaseModel, Field, StrictBool

from tenants import access, limits
from tenants.actions import agents
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, paginate
from tenants.errors import NotFound
from tenants.inputs import Input, Name
from tenants.models import Agent, AgentGroup, User
from tenants.oversight import reads_every_space
from tenants.rest.parsing import Changes
from tenants.rest.routing import Routes

routes = Routes("agents")

_NO_AGENT = "There is no agent with this id."

GroupNames = Annotated[list[Name], Field(max_length=limits.RESULTS)]
AgentIds = Annotated[list[UUID], Field(max_length=limits.BATCH)]


class NameQuery(PageQuery):
    name: Name | None = Field(None, description="The whole name")


class NewAgent(Input):
    name: Name
    groups: GroupNames = Field([], description="Those that are missing are made")


class AgentChanges(Changes):
    name: Name | None = None
    is_active: StrictBool | None = Field(None, description="While false, its keys are refused")
    groups: GroupNames | None = Field(None, description="Replaced whole. Missing ones are made.")


class NewGroup(Input):
    name: Name
    agent_ids: AgentIds = []


class GroupChanges(Changes):
    name: Name | None = None
    agent_ids: AgentIds | None = Field(None, description="Replaced whole")


class AgentOut(BaseModel):
    id: UUID
    name: str
    is_active: bool
    groups: list[str]
    space_id: UUID | None = Field(description="Its private space, if you may read that")
    created_at: datetime


class GroupOut(BaseModel):
    id: UUID
    name: str
    agent_ids: list[UUID]
    space_id: UUID | None = Field(description="Its space, if you may read that")
    created_at: datetime


def agent_for(actor: Actor, agent_id: UUID, *, field: str | None = None) -> Agent:
    return access.one(access.agents(actor).filter(id=agent_id), _NO_AGENT, field=field)


def _agents(actor: Actor) -> QuerySet[Agent]:
    named = access.auth_groups(actor).select_related("agent_group")
    rows = access.agents(actor).select_related("user")
    return rows.prefetch_related(Prefetch("user__groups", named))


def _agent_out(actor: Actor, agent: Agent) -> AgentOut:
    return AgentOut(
        id=agent.id,
        name=agent.name,
        is_active=agent.is_active,
        groups=sorted(group.agent_group.name for group in agent.user.groups.all()),
        space_id=next((space.id for space in actor.spaces if space.agent_id == agent.id), None),
        created_at=agent.created_at,
    )


@routes.get("agents/")
def list_agents(actor: Actor, query: NameQuery) -> Page[AgentOut]:
    rows = _agents(actor).filter(**query.model_dump(include={"name"}, exclude_none=True))
    return paginate(rows, query, lambda agent: _agent_out(actor, agent))


@routes.get("agents/<uuid:agent_id>/")
def get_agent(actor: Actor, agent_id: UUID) -> AgentOut:
    return _agent_out(actor, access.one(_agents(actor).filter(id=agent_id), _NO_AGENT))


@routes.post("agents/", status=201, needs=access.require_manager)
def add_agent(actor: Actor, body: NewAgent) -> AgentOut:
    """It gets a private space of its own. To call /v1 it also needs a key."""
    agent = agents.create_agent(body.name, groups=body.groups, actor=actor)
    return get_agent(actor, agent.id).model_copy(update={"space_id": agent.space.id})


@routes.patch("agents/<uuid:agent_id>/", needs=access.require_manager)
def edit_agent(actor: Actor, agent_id: UUID, body: AgentChanges) -> AgentOut:
    # Locked, so that a rename cannot switch on again an agent that was switched off meanwhile.
    rows = access.agents(actor).filter(id=agent_id).select_for_update(no_key=True)
    agent = access.one(rows, _NO_AGENT)
    name = body.name or agent.name
    is_active = agent.is_active if body.is_active is None else body.is_active
    if (name, is_active) != (agent.name, agent.is_active):
        agents.update_agent(agent, name=name, is_active=is_active, actor=actor)
    if body.groups is not None:
        agents.set_groups(agent, body.groups, actor=actor)
    return get_agent(actor, agent_id)


def _groups(actor: Actor) -> QuerySet[AgentGroup]:
    members = Prefetch("auth_group__user_set", User.objects.select_related("agent"))
    rows = access.agent_groups(actor).select_related("auth_group", "space")
    return rows.prefetch_related(members)


def _group_for(actor: Actor, group_id: UUID) -> AgentGroup:
    return access.one(_groups(actor).filter(id=group_id), "There is no group with this id.")


def _group_out(actor: Actor, group: AgentGroup) -> GroupOut:
    return GroupOut(
        id=group.id,
        name=group.name,
        agent_ids=sorted(user.agent.id for user in group.auth_group.user_set.all()),
        space_id=group.space.id if reads_every_space(actor) else None,
        created_at=group.created_at,
    )


def _members(actor: Actor, agent_ids: list[UUID]) -> list[Agent]:
    found = access.agents(actor).select_related("user").in_bulk(agent_ids)
    for number, agent_id in enumerate(agent_ids):
        if agent_id not in found:
            raise NotFound(_NO_AGENT, field=f"agent_ids.{number}")
    return list(found.values())


@routes.get("groups/")
def list_groups(actor: Actor, query: NameQuery) -> Page[GroupOut]:
    rows = _groups(actor).filter(**query.model_dump(include={"name"}, exclude_none=True))
    return paginate(rows, query, lambda group: _group_out(actor, group))


@routes.get("groups/<uuid:group_id>/")
def get_group(actor: Actor, group_id: UUID) -> GroupOut:
    return _group_out(actor, _group_for(actor, group_id))


@routes.post("groups/", status=201, needs=access.require_manager)
def add_group(actor: Actor, body: NewGroup) -> GroupOut:
    """It gets a space that its members read and write."""
    group = agents.create_group(body.name, actor=actor)
    agents.set_members(group, _members(actor, body.agent_ids), actor=actor)
    return get_group(actor, group.id)


@routes.patch("groups/<uuid:group_id>/", needs=access.require_manager)
def edit_group(actor: Actor, group_id: UUID, body: GroupChanges) -> GroupOut:
    group = _group_for(actor, group_id)
    if body.name and body.name != group.name:
        agents.rename_group(group, body.name, actor=actor)
    if body.agent_ids is not None:
        agents.set_members(group, _members(actor, body.agent_ids), actor=actor)
    return get_group(actor, group_id)
