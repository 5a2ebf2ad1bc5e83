from typing import Annotated

from django.db.models import Prefetch
from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from tenants import access
from tenants.actions import grants
from tenants.actors import SpaceAccess
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import answer, no_content, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import Name, SpaceChoice
from tenants.models import Agent, Capability, Permission, Scope
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["grants"])


class GrantQuery(SpaceChoice, PageQuery):
    pass


class NewGrant(SpaceChoice):
    agent: Name
    permissions: Annotated[list[Permission], Field(min_length=1, max_length=4)] = [Permission.READ]


class GrantOut(BaseModel):
    agent: str
    scope: Scope
    group: str | None
    permissions: list[Permission]


def _grant_out(space: SpaceAccess, agent: str, permissions: list[Permission]) -> GrantOut:
    return GrantOut(agent=agent, scope=space.scope, group=space.group, permissions=permissions)


@router.get("/grants", response=Page[GrantOut])
def list_grants(request: Request, query: Query[GrantQuery]) -> HttpResponse:
    """Who was granted access to a space: by default, to this agent's private one."""
    actor = request.auth
    access.require(actor, Capability.READ)
    space = access.space_to_grant(actor, query.scope, query.group)
    rows = access.grants(space)

    def present(agent: Agent) -> GrantOut:
        held = {grant.permission.codename for grant in agent.user.agentgrant_set.all()}
        return _grant_out(space, agent.name, [each for each in Permission if each.codename in held])

    holders = (
        access.agents(actor)
        .filter(user__in=rows.values("user"))
        .select_related("user")
        .prefetch_related(Prefetch("user__agentgrant_set", rows.select_related("permission")))
    )
    with tenant_transaction(actor.tenant.id):
        return respond(paginate(holders, query, present))


@router.post("/grants", response={201: GrantOut}, openapi_extra=WRITES_ONCE)
def grant_access(request: Request, body: NewGrant) -> HttpResponse:
    """Let another agent into a space. This replaces its earlier grant, and includes `read`."""
    space = access.space_to_grant(request.auth, body.scope, body.group)

    def write() -> Answer:
        granted = grants.set_grant(space, body.agent, body.permissions, actor=request.auth)
        return answer(_grant_out(space, body.agent, granted), 201)

    return write_once(request, write)


@router.delete("/grants/{text:agent}", response={204: None})
def revoke_access(request: Request, agent: Name, query: Query[SpaceChoice]) -> HttpResponse:
    """Take an agent's grant away, from its next request on."""
    space = access.space_to_grant(request.auth, query.scope, query.group)
    grants.set_grant(space, agent, [], actor=request.auth)
    return no_content()
