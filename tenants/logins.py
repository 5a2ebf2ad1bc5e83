"""Checking a person's password, under django-axes' count of failures."""

import ipaddress
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.handlers.database import AxesDatabaseHandler
from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import auth
from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse

from tenants.errors import TooManyRequests, Unauthenticated
from tenants.inputs import text_fault
from tenants.models import User

# Of one client over all logins, or of one login over all clients. High, so that neither an office
# behind one address nor a stranger who knows someone's e-mail address locks people out by a slip.
WIDE_FAILURE_LIMIT = 100

WRONG = "The e-mail address or the password is wrong, or it opens no tenant."


def check_password(request: HttpRequest, email: str, password: str) -> User:
    """The login, or `Unauthenticated` or `TooManyRequests`. Call it outside any transaction."""
    if text_fault(email + password):
        raise Unauthenticated(WRONG)
    person = auth.authenticate(request, username=email, password=password)
    if isinstance(person, User):
        AccessAttempt.objects.filter(
            username=person.email, ip_address=client_address(request)
        ).delete()
        return person
    if getattr(request, "axes_locked_out", False):
        seconds = _cool_off_seconds()
        raise TooManyRequests(
            f"There have been too many failed attempts to log in. Try again in {seconds // 60} "
            "minutes, or reset your password.",
            retry_after=seconds,
        )
    raise Unauthenticated(WRONG)


def forget_failures(person: User) -> None:
    AccessAttempt.objects.filter(username=person.email or "").delete()


def client_address(request: HttpRequest) -> str | None:
    """Each of our own proxies appends whom it heard from. What stands before is hearsay."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    peer = request.META.get("REMOTE_ADDR", "")
    hops = [*forwarded, peer]
    for claimed in (hops[max(len(hops) - 1 - settings.CONFIG.proxies, 0)], peer):
        try:
            address = ipaddress.ip_address(claimed.strip().partition("%")[0])
        except ValueError:
            continue
        if isinstance(address, ipaddress.IPv4Address):
            return str(address)
        # One IPv6 client has a whole /64 to choose from.
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False)[0])
    return None


def login_named(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """As logins are looked up, so that another spelling earns no more attempts."""
    given = credentials or {}
    return str(given.get("username") or given.get("email") or "").strip().lower()


def locked_out(request: HttpRequest, response: HttpResponse, credentials: object) -> HttpResponse:
    """The view has said why in its own manner, as a page or as JSON."""
    response.status_code = TooManyRequests.status
    response["Retry-After"] = _cool_off_seconds()
    return response


class LockoutBackend(AxesStandaloneBackend):
    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> None:
        """A script that checks a password has no request, and so no client to lock out."""
        if request is not None:
            super().authenticate(request, **credentials)


class FailureCounter(AxesDatabaseHandler):
    """Adds the wide limits to axes' own, which is for one login from one client."""

    def is_locked(self, request: Any, credentials: dict[str, Any] | None = None) -> bool:
        since = request.axes_attempt_time - settings.AXES_COOLOFF_TIME
        of_client = Q(ip_address=request.axes_ip_address)
        of_login = Q(username=get_client_username(request, credentials))
        failures = AccessAttempt.objects.filter(attempt_time__gte=since).aggregate(
            client=Sum("failures_since_start", filter=of_client, default=0),
            login=Sum("failures_since_start", filter=of_login, default=0),
        )
        is_widely_locked = max(failures.values()) >= WIDE_FAILURE_LIMIT
        return bool(is_widely_locked or super().is_locked(request, credentials))


def _cool_off_seconds() -> int:
    return int(settings.AXES_COOLOFF_TIME.total_seconds())
