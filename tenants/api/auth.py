from django.http import HttpRequest
from ninja.security import HttpBearer

from tenants import authentication, metering
from tenants.actors import Actor


class Request(HttpRequest):
    """A request that `KeyAuth` has let through."""

    auth: Actor


class KeyAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        actor = authentication.actor_for_key(token.strip())
        metering.admit(actor.tenant)
        return actor
