"""Who is behind a request to /api/. Their memberships are read each time, and never kept."""

import copy
from dataclasses import dataclass

from django.http import QueryDict
from rest_framework import authentication as framework
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from tenants import authentication, key_format
from tenants.actions import tokens
from tenants.actors import Actor
from tenants.errors import Forbidden, NotFound, Unauthenticated
from tenants.models import Membership, Tenant, User


@dataclass(frozen=True)
class Visitor:
    person: User
    memberships: list[Membership]

    def tenants(self) -> list[tuple[Tenant, Membership]]:
        joined = authentication.tenants_joined(self.memberships)
        return [(joined[each.tenant_id], each) for each in self.memberships]

    def actor_in(self, slug: str, *, even_if_suspended: bool = False) -> Actor:
        for tenant, member in self.tenants():
            if tenant.slug == slug:
                member.person = self.person
                return authentication.actor_for_person(member, even_if_suspended=even_if_suspended)
        raise NotFound("You belong to no tenant of this name. GET /api/tenants/ lists yours.")


def visitor_of(request: Request) -> Visitor:
    assert isinstance(request.auth, Visitor)
    return request.auth


def _admit(person: User) -> tuple[User, Visitor]:
    return person, Visitor(person, tokens.require_memberships(person))


class BearerToken(framework.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Visitor] | None:
        if not (header := request.META.get("HTTP_AUTHORIZATION", "").strip()):
            return None
        scheme, _, token = header.partition(" ")
        if key_format.is_well_formed(token.strip()):
            raise Unauthenticated(
                "This is an agent's API key, which opens only /v1. The management API is for "
                "people: get a token from POST /api/token/."
            )
        # Another scheme may be a proxy's own, in front of a console session.
        return _admit(tokens.person_for(token.strip())) if scheme.lower() == "bearer" else None


class ConsoleSession(framework.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Visitor] | None:
        found = super().authenticate(request)
        return _admit(found[0]) if found else None

    def enforce_csrf(self, request: Request) -> None:
        # Only the header counts: looking in the body would use up an upload.
        bodiless = copy.copy(request._request)
        bodiless.POST = QueryDict()
        try:
            super().enforce_csrf(bodiless)  # type: ignore[arg-type]
        except PermissionDenied:
            raise Forbidden(
                "With a console session, send the csrftoken cookie's value in this header, from "
                "the console's own origin.",
                field="X-CSRFToken",
            ) from None


class IsSignedIn(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Visitor)
