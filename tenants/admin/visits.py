"""Who is behind a console request, and in which of their tenants."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib import auth
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from tenants import authentication
from tenants.actors import Actor
from tenants.models import Membership, User

_CHOSEN_TENANT = "tenant"
_REMEMBERED = "console_visit"


@dataclass(frozen=True)
class Visit:
    actor: Actor
    memberships: list[Membership]


def admitted(person: object) -> list[Membership]:
    """The memberships that let someone in. An agent's user row has none, whatever is stored."""
    if isinstance(person, User) and person.is_active and person.is_staff:
        return authentication.memberships_of(person)
    return []


def find(request: HttpRequest) -> Visit | None:
    """Read once for a request and never kept longer, so a removal holds from the next one."""
    if not hasattr(request, _REMEMBERED):
        setattr(request, _REMEMBERED, _begin(request))
    visit: Visit | None = getattr(request, _REMEMBERED)
    return visit


def require(request: HttpRequest) -> Visit:
    if visit := find(request):
        return visit
    raise PermissionDenied


def actor_of(request: HttpRequest) -> Actor:
    return require(request).actor


def choose_tenant(request: HttpRequest, tenant_id: UUID) -> None:
    """Only a preference: each request checks it against the memberships again."""
    request.session[_CHOSEN_TENANT] = str(tenant_id)


def renew(request: HttpRequest) -> None:
    """After a request has changed its own person's memberships. With none left, they log out."""
    vars(request).pop(_REMEMBERED, None)
    if find(request) is None:
        auth.logout(request)


def _begin(request: HttpRequest) -> Visit | None:
    memberships = admitted(request.user)
    if not memberships:
        return None
    chosen = request.session.get(_CHOSEN_TENANT)
    current = next((each for each in memberships if str(each.tenant_id) == chosen), None)
    # `ConsoleGate` answers for a suspended tenant.
    actor = authentication.actor_for_person(current or _first(memberships), even_if_suspended=True)
    return Visit(actor, memberships)


def _first(memberships: list[Membership]) -> Membership:
    """The oldest, of a tenant that is not suspended if there is one."""
    if len(memberships) == 1:
        return memberships[0]
    tenants = authentication.tenants_joined(memberships)
    return min(memberships, key=lambda each: tenants[each.tenant_id].suspended_at is not None)
