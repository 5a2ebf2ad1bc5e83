"""What every request to the console passes through."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils.cache import add_never_cache_headers

from tenants import authentication
from tenants.admin import accounts, visits
from tenants.errors import Suspended

# A suspended tenant's people may still come and go.
_OPEN_WHEN_SUSPENDED = {"login", "logout", "switch_tenant", "leave", "jsi18n"}
# Unfold's Alpine evaluates its attributes, and its theme is an inline style.
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class ConsoleGate:
    """Middleware: gives all of /admin/ its headers, and closes a suspended tenant's console."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if request.path_info.startswith("/admin/"):
            if isinstance(response, HttpResponseRedirect) and "Console-Upload" in request.headers:
                # The script would follow it unseen, and so use up the next page's messages.
                response.status_code = 204
            response.headers.setdefault("Content-Security-Policy", _CONTENT_SECURITY_POLICY)
            if not response.has_header("Cache-Control"):
                add_never_cache_headers(response)
        return response

    def process_view(self, request: HttpRequest, *view_and_arguments: Any) -> HttpResponse | None:
        route = request.resolver_match
        if route is None or route.app_name != "admin" or route.url_name in _OPEN_WHEN_SUSPENDED:
            return None
        visit = visits.find(request)
        if visit is None or not visit.actor.tenant.is_suspended:
            return None
        tenant = authentication.tenants_joined(visit.memberships)[visit.actor.tenant.id]
        context = {
            "title": "This tenant is suspended",
            "tenant": tenant,
            "has_others": len(visit.memberships) > 1,
        }
        return accounts.page(request, "suspended", context, Suspended.status)
