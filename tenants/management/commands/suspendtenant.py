from argparse import ArgumentParser
from typing import Any

from tenants import authentication
from tenants.actions import tenants
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Refuse a tenant's keys and people, and hold its jobs. Nothing is deleted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--reason", default="", help="shown to its people in the console")

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        slug = tenants.suspend(reason=options["reason"], actor=actor).slug
        return Report(
            f"'{slug}' is suspended. `memorysite resumetenant {slug}` undoes that.",
            {"tenant": slug, "suspended": True},
        )
