from django.http import HttpRequest
from ninja.security import HttpBearer

from tenants import authentication
from tenants.actors import Actor


class Request(HttpRequest):
    """A request that `KeyAuth` has let through."""

    auth: Actor


class KeyAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        return authentication.actor_for_key(token.strip())
