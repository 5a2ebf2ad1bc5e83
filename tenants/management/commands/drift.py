from argparse import ArgumentParser
from typing import Any

from tenants import authentication, directory, projections
from tenants.actions import projection_drift
from tenants.errors import Conflict
from tenants.management.base import Report, StoreCommand


class Command(StoreCommand):
    help = "Compare a store with PostgreSQL. It exits with 3 if they differ."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--tenant", help="only this one")
        parser.add_argument("--repair", action="store_true", help="have the worker mend it")

    def report(self, **options: Any) -> Report:
        name = options["store"]
        self.require_configured(name)
        live = projections.live(name)
        if live is None:
            raise Conflict(f"{name} has not been built. Run `memorysite reindex {name}`.")
        slugs = [options["tenant"]] if options["tenant"] else _every_slug()
        drifted, lines = {}, []
        for slug in slugs:
            actor = authentication.operator(slug)
            counts = projection_drift.drift(live, repair=options["repair"], actor=actor)
            if any(counts.values()):
                drifted[slug] = counts
                lines.append(f"{slug}: {', '.join(f'{n:,} {kind}' for kind, n in counts.items())}")
        return Report(
            "\n".join(lines) or f"{name} agrees with PostgreSQL.",
            {"store": name, "drift": drifted},
            status=3 if drifted else 0,
        )


def _every_slug() -> list[str]:
    return [tenant.slug for tenant in directory.all_tenants()]
