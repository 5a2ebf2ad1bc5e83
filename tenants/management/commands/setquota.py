from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from tenants import authentication, quotas
from tenants.actions import tenants
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Change the quotas that are named, and show all of a tenant's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--memories", type=int, help="held at one time")
        parser.add_argument("--requests-per-minute", type=int, help="over all its keys")
        parser.add_argument("--model-tokens", type=int, help="in a calendar month")

    def report(self, **options: Any) -> Report:
        named = {
            name: options[name] for name in asdict(quotas.DEFAULT) if options[name] is not None
        }
        limits = asdict(tenants.set_quotas(actor=authentication.operator(options["slug"]), **named))
        return Report(
            "\n".join(f"{name}: {limit:,}" for name, limit in limits.items()),
            {"tenant": options["slug"], "quotas": limits},
        )
