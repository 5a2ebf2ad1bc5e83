import time
from argparse import ArgumentParser
from typing import Any

from tenants import authentication, receipts
from tenants.actions import tenant_deletion
from tenants.errors import Invalid
from tenants.management.base import Report, TenantCommand, add_wait, receipt_text

_PAUSE_SECONDS = 0.5


class Command(TenantCommand):
    help = "Delete a tenant and all that it holds, and print the receipt. It cannot be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--confirm", metavar="SLUG", help="the tenant's name again")
        add_wait(parser)

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        if options["confirm"] != actor.tenant.slug:
            raise Invalid(f"This cannot be undone. To go on, add --confirm {actor.tenant.slug}")
        deletion = tenant_deletion.request(options["confirm"], actor=actor)
        deadline = time.monotonic() + options["wait"]
        while True:
            has_more = tenant_deletion.advance(deletion.id)
            deletion.refresh_from_db()
            if deletion.finished_at or time.monotonic() > deadline:
                break
            time.sleep(0 if has_more else _PAUSE_SECONDS)
        link, is_done = receipts.link(deletion.id), deletion.finished_at is not None
        fields = {"receipt": link, "finished": is_done, "deleted": deletion.deleted}
        return Report(receipt_text(link, deletion.deleted, is_done), fields, 0 if is_done else 3)
