from django.http import HttpResponse

from tenants import usage
from tenants.api.auth import Request
from tenants.api.responses import respond
from tenants.api.routing import ServiceRouter

router = ServiceRouter(tags=["usage"])


@router.get("/usage", response=usage.UsageReport)
def get_usage(request: Request, days: int = usage.DEFAULT_DAYS) -> HttpResponse:
    """The tenant's use by day, its language-model calls and their cost, and its quotas."""
    return respond(usage.report(request.auth, days))
