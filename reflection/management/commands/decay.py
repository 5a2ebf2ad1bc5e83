from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from reflection.actions import forecast, runs
from reflection.actions.forecast import StateCounts
from reflection.models import RunKind
from tenants import authentication
from tenants.errors import Invalid
from tenants.inputs import Time, checked
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Let a tenant's memories fade as its policy says, and count them by state."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="forecast, and change nothing")
        parser.add_argument("--as-of", metavar="TIME", help="when, in ISO 8601; with --dry-run")

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        as_of: datetime | None = None
        if options["as_of"] is not None:
            if not options["dry_run"]:
                raise Invalid(
                    "Goes only with --dry-run. A real run is always now.", field="--as-of"
                )
            given: datetime = checked(Time, options["as_of"], field="--as-of")
            as_of = actor.tenant.instant(given, field="--as-of")
        found: StateCounts
        if options["dry_run"]:
            found = forecast.rehearse(actor, as_of)
            heading = f"Forecast for {found.as_of:%Y-%m-%d %H:%M} UTC"
        else:
            runs.run_now(RunKind.DECAY, actor=actor)
            found, heading = forecast.counts(actor), "After this run"
        counts = found.model_dump(include=set(StateCounts.model_fields))
        listed = ", ".join(f"{count:,} {state}" for state, count in counts.items())
        return Report(f"{heading}: {listed}", counts)
