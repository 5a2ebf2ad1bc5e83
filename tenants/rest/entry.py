"""Tokens, the index, and the tenants that a person belongs to."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.http import HttpRequest
from pydantic import BaseModel, Field, StringConstraints

from tenants import logins, usage
from tenants.access import require_manager
from tenants.actions import people, tokens
from tenants.actors import Actor
from tenants.api.paging import Page
from tenants.inputs import Input
from tenants.models import Role
from tenants.rest.auth import Visitor
from tenants.rest.routing import Routes

routes = Routes("tenants")

Secret = Annotated[str, StringConstraints(max_length=1000)]


class Credentials(Input):
    email: Annotated[str, StringConstraints(max_length=people.LONGEST_EMAIL)]
    password: Secret


class Renewal(Input):
    refresh: Secret


class Access(BaseModel):
    access: str = Field(description="For the header 'Authorization: Bearer'")
    expires_in: int = Field(int(tokens.ACCESS_LASTS.total_seconds()), description="In seconds")


class Tokens(Access):
    refresh: str


class Index(BaseModel):
    person_id: UUID
    email: str
    tenants: str = "/api/tenants/"
    docs: str = "/api/docs/"
    openapi: str = "/api/schema/"


class TenantOut(BaseModel):
    id: UUID
    slug: str
    role: Role = Field(description="Your own")
    time_zone: str
    embedder: str
    is_suspended: bool
    suspension_reason: str | None
    created_at: datetime


class TenantDetail(TenantOut):
    quotas: dict[str, usage.Quota] | None = Field(
        description="The operator sets them. Null for all but owners and admins."
    )


class UsageQuery(Input):
    days: Annotated[int, Field(ge=1, le=usage.MOST_DAYS)] = usage.DEFAULT_DAYS


@routes.post("token/", tag="tokens", needs_login=False)
def obtain_token(request: HttpRequest, body: Credentials) -> Tokens:
    """Failures count towards the same lock as the console's."""
    pair = tokens.log_in(logins.check_password(request, body.email, body.password))
    return Tokens(access=pair.access, refresh=pair.refresh)


@routes.post("token/refresh/", tag="tokens", needs_login=False)
def refresh_token(body: Renewal) -> Access:
    return Access(access=tokens.renew(body.refresh))


@routes.post("token/revoke/", tag="tokens", needs_login=False)
def revoke_token(body: Renewal) -> None:
    """End a refresh token and its access tokens, at once."""
    tokens.log_out(body.refresh)


@routes.get("")
def index(visitor: Visitor) -> Index:
    """Who you are, and where to go from here."""
    return Index(person_id=visitor.person.id, email=str(visitor.person))


@routes.get("tenants/")
def list_tenants(visitor: Visitor) -> Page[TenantOut]:
    """All that you belong to, on one page."""
    results = [
        TenantOut.model_validate(
            vars(tenant)
            | {
                "role": member.role,
                "is_suspended": tenant.suspended_at is not None,
                "suspension_reason": tenant.suspension_reason or None,
            }
        )
        for tenant, member in visitor.tenants()
    ]
    return Page(results=results, next=None)


@routes.get("")
def get_tenant(actor: Actor, visitor: Visitor) -> TenantDetail:
    [tenant] = [each for each in list_tenants(visitor).results if each.id == actor.tenant.id]
    quotas = usage.quotas(actor) if actor.manages_tenant else None
    return TenantDetail(**dict(tenant), quotas=quotas)


@routes.get("usage/", needs=require_manager, opens_own_transactions=True)
def get_usage(actor: Actor, query: UsageQuery) -> usage.UsageReport:
    """Use by day, language-model calls and their cost, and the quotas."""
    return usage.report(actor, query.days)
