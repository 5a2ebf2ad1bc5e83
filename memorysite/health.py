import sys

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe
from django.views.defaults import server_error

from tenants import outages
from tenants.models import Tenant


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """The process is alive."""
    return JsonResponse({"status": "ok"})


@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    """The database answers and has our tables."""
    try:
        Tenant.objects.exists()
    except Error:
        return JsonResponse({"status": "the database is unavailable"}, status=503)
    return JsonResponse({"status": "ok"})


def failed(request: HttpRequest) -> HttpResponse:
    """Django's last resort, for a view or for middleware. It can count on no session."""
    error = sys.exception()
    if error and (outage := outages.refusal(error)):
        return HttpResponse(outage.detail, "text/plain", outage.status, headers={"Retry-After": 1})
    return server_error(request)
