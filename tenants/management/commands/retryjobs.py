from typing import Any

from tenants import authentication
from tenants.actions import jobs
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Run every failed job of a tenant again, as after an outage of its model."

    def report(self, **options: Any) -> Report:
        count = jobs.retry_failed_jobs(actor=authentication.operator(options["slug"]))
        return Report(f"Jobs queued again: {count}.", {"retried": count})
