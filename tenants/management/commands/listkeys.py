from typing import Any

from pydantic_core import to_jsonable_python

from tenants import access, authentication
from tenants.management.base import Report, TenantCommand
from tenants.models import ApiKey
from tenants.rls import tenant_transaction


class Command(TenantCommand):
    help = "List a tenant's API keys by prefix."

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        with tenant_transaction(actor.tenant.id):
            keys = list(access.keys(actor).select_related("agent", "pinned_user").order_by("id"))
        lines = [
            f"{key.prefix}  {key.status:<8}{key.agent}  {','.join(key.capabilities)}"
            for key in keys
        ]
        return Report("\n".join(lines), {"keys": to_jsonable_python(list(map(_fields, keys)))})


def _fields(key: ApiKey) -> dict[str, Any]:
    return {
        "prefix": key.prefix,
        "name": key.name,
        "status": key.status,
        "agent": key.agent.name,
        "capabilities": key.capabilities,
        "user_id": key.pinned_user.name if key.pinned_user else None,
        "expires_at": key.expires_at,
        "last_used_at": key.last_used_at,
    }
