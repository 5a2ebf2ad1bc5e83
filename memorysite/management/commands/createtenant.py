from argparse import ArgumentParser
from typing import Any

from memories import embedders
from memorysite.onboarding import FIRST_AGENT, found_tenant
from tenants.management.base import Report, TenantCommand, key_notice


class Command(TenantCommand):
    help = "Make a tenant with a first agent, whose key has every capability."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--embedder", help="a hub name, a folder, fast, or litellm:PROVIDER/MODEL"
        )
        parser.add_argument("--time-zone", default="UTC", help="for times that are given with none")

    def report(self, **options: Any) -> Report:
        founded = found_tenant(
            options["slug"], embedder=options["embedder"], time_zone=options["time_zone"]
        )
        tenant = founded.operator.tenant
        try:
            embedders.fetch(tenant.embedder, progress=not options["json"])
        except embedders.EmbedderUnavailable as reason:
            self.stderr.write(f"{reason} Until it is fetched, search is by keyword alone.")
        return Report(
            f"Made the tenant '{tenant.slug}' and its agent '{FIRST_AGENT}'.\n"
            + key_notice(founded.key),
            {"tenant": tenant.slug, "agent": FIRST_AGENT, "key": founded.key},
        )
