from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from memorysite.backup import archive
from tenants.errors import Invalid
from tenants.management.base import Report, ReportingCommand


class Command(ReportingCommand):
    help = "Write every tenant, and the home's secret key, to one file. The service goes on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="replaced only once the new backup is whole")
        parser.add_argument(
            "--without-secrets", action="store_true", help="leave out the secret and local keys"
        )
        super().add_arguments(parser)

    def report(self, **options: Any) -> Report:
        path = options["file"].resolve()
        if path.exists() and not path.is_file():
            raise Invalid("Is not a file. Name one, such as memorysite.zip.", field="file")
        has_key = archive.write(settings.CONFIG, path, with_secrets=not options["without_secrets"])
        size = path.stat().st_size
        advice = (
            "It holds the secret key, so keep it as you would a password."
            if has_key
            else "Restoring it needs the secret key, which it does not hold."
        )
        return Report(
            f"Wrote {size:,} bytes to {path}. {advice}",
            {"file": str(path), "bytes": size, "has_secret_key": has_key},
        )
