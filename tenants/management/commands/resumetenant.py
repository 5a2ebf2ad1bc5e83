from typing import Any

from tenants import authentication
from tenants.actions import tenants
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "End a tenant's suspension, and run the jobs that waited."

    def report(self, **options: Any) -> Report:
        slug = tenants.resume(actor=authentication.operator(options["slug"])).slug
        return Report(f"'{slug}' is active.", {"tenant": slug, "suspended": False})
