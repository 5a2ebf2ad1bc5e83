from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from memorysite.backup import restoring
from memorysite.runtime import signals
from tenants.management.base import Report, ReportingCommand


class Command(ReportingCommand):
    help = "Restore a backup into an empty home, or the empty database of DATABASE_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="from `memorysite backup`")
        parser.add_argument(
            "--take-over",
            action="store_true",
            help="no other installation uses the broker, stores or storage that are set",
        )
        super().add_arguments(parser)

    def report(self, **options: Any) -> Report:
        signals.interrupt_once()
        if not options["take_over"]:
            restoring.refuse_outside_services(settings.CONFIG)
        manifest, tenants = restoring.restore(settings.CONFIG, options["file"])
        return Report(
            f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC. Tenants: "
            f"{len(tenants):,}. Start the service, and erase again whoever was erased since then.",
            {"made_at": manifest.made_at.isoformat(), "tenants": tenants},
        )
