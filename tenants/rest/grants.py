"""Spaces, and the agents that were let into each by name."""

from typing import Annotated
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from pydantic import BaseModel, Field

from tenants import access, oversight
from tenants.actions import grants
from tenants.actors import Actor, SpaceAccess
from tenants.api.paging import Page, PageQuery, paginate
from tenants.errors import NotFound
from tenants.inputs import Input
from tenants.models import Permission, Scope, Space
from tenants.rest.agents import agent_for
from tenants.rest.routing import Routes

routes = Routes("grants")

_NO_SPACE = "There is no space with this id that you may read."
_GRANT = "spaces/<uuid:space_id>/grants/<uuid:agent_id>/"


class SpaceQuery(PageQuery):
    scope: Scope | None = None


class Permissions(Input):
    permissions: Annotated[list[Permission], Field(min_length=1, max_length=len(Permission))]


class GrantOut(BaseModel):
    agent_id: UUID
    agent: str
    permissions: list[Permission]


class SpaceOut(BaseModel):
    id: UUID
    scope: Scope
    agent_id: UUID | None = Field(description="The owner of a private space")
    group_id: UUID | None
    name: str | None = Field(description="That agent's or group's")
    grants: list[GrantOut] = Field(description="Beyond its owner's and its members' own access")


def space_for(actor: Actor, space_id: UUID, *, field: str | None = None) -> SpaceAccess:
    if space_id not in actor.space_ids(Permission.READ):
        raise NotFound(_NO_SPACE, field=field)
    return actor.space(space_id)


def _spaces(actor: Actor) -> QuerySet[Space]:
    given = oversight.agent_grants(actor).select_related("user__agent", "permission")
    rows = access.spaces(actor, Permission.READ).select_related("agent", "group")
    return rows.prefetch_related(Prefetch("agentgrant_set", given.order_by("user__agent__name")))


def _space_out(space: Space) -> SpaceOut:
    held: dict[tuple[UUID, str], set[str]] = {}
    for grant in space.agentgrant_set.all():
        agent = grant.user.agent
        held.setdefault((agent.id, agent.name), set()).add(grant.permission.codename)
    owner = space.agent or space.group
    return SpaceOut(
        id=space.id,
        scope=Scope(space.scope),
        agent_id=space.agent_id,
        group_id=space.group_id,
        name=owner.name if owner else None,
        grants=[
            GrantOut(
                agent_id=agent_id,
                agent=name,
                permissions=[each for each in Permission if each.codename in codenames],
            )
            for (agent_id, name), codenames in held.items()
        ],
    )


@routes.get("spaces/")
def list_spaces(actor: Actor, query: SpaceQuery) -> Page[SpaceOut]:
    """Those that you may read, each with its grants."""
    rows = _spaces(actor).filter(**query.model_dump(include={"scope"}, exclude_none=True))
    return paginate(rows, query, _space_out)


@routes.get("spaces/<uuid:space_id>/")
def get_space(actor: Actor, space_id: UUID) -> SpaceOut:
    return _space_out(access.one(_spaces(actor).filter(id=space_id), _NO_SPACE))


@routes.put(_GRANT, needs=access.require_manager)
def set_grant(actor: Actor, space_id: UUID, agent_id: UUID, body: Permissions) -> GrantOut:
    """This replaces the agent's earlier grant here. Every grant includes `read`."""
    space, agent = space_for(actor, space_id), agent_for(actor, agent_id)
    granted = grants.set_grant(space, agent.name, body.permissions, actor=actor)
    return GrantOut(agent_id=agent.id, agent=agent.name, permissions=granted)


@routes.delete(_GRANT, needs=access.require_manager)
def revoke_grant(actor: Actor, space_id: UUID, agent_id: UUID) -> None:
    """The agent keeps whatever it has as a member of a group."""
    grants.set_grant(space_for(actor, space_id), agent_for(actor, agent_id).name, [], actor=actor)
