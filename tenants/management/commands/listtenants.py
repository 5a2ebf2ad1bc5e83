from typing import Any

from pydantic_core import to_jsonable_python

from tenants import authentication, directory, usage
from tenants.management.base import Report, ReportingCommand


class Command(ReportingCommand):
    help = "List every tenant, with its state, its quotas and its use of them."

    def report(self, **options: Any) -> Report:
        lines, listed = [], []
        for tenant in directory.all_tenants():
            quotas = usage.quotas(authentication.operator(tenant.slug))
            standing = "; ".join(f"{name} {quota}" for name, quota in quotas.items())
            state = "suspended" if tenant.suspended_at else "active"
            lines.append(f"{tenant.slug:<20} {state:<10} {standing}")
            listed.append(
                {
                    "tenant": tenant.slug,
                    "created_at": tenant.created_at,
                    "suspended": tenant.suspended_at is not None,
                    "suspension_reason": tenant.suspension_reason or None,
                    "quotas": quotas,
                }
            )
        text = "\n".join(lines) or "There is none. Make one with `memorysite createtenant`."
        return Report(text, {"tenants": to_jsonable_python(listed)})
