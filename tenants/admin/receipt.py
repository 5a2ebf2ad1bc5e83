"""The receipt of a tenant's deletion, which needs no login."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tenants import receipts
from tenants.admin import accounts
from tenants.admin.display import code, label_of, when
from tenants.errors import NotFound


@require_safe
def view(request: HttpRequest, token: str) -> HttpResponse:
    try:
        deletion = receipts.presented(token)
    except NotFound as problem:
        return accounts.notice(request, "No such receipt", problem.detail, problem.status)
    is_done = deletion.finished_at is not None
    facts = {
        "Tenant": code(deletion.id),
        "Requested": f"{when(deletion.requested_at)}, by "
        + ("the operator" if deletion.requested_by == "operator" else "an owner"),
        "Completed": when(deletion.finished_at),
        **{label_of(kind): f"{count:,}" for kind, count in sorted(deletion.deleted.items())},
    }
    context = {
        "title": "The tenant is deleted" if is_done else "The tenant is being deleted",
        "text": "These rows were deleted." if is_done else "Load this page again to follow along.",
        "facts": facts,
    }
    return accounts.page(request, "receipt", context)
