import json
from argparse import ArgumentParser
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from tenants import projections
from tenants.errors import Invalid, Problem
from tenants.inputs import text_fault


@dataclass(frozen=True)
class Report:
    """A command's outcome, for a person and for a program."""

    text: str
    fields: dict[str, Any]
    status: int = 0


class ReportingCommand(BaseCommand):
    """A command that prints one JSON object when asked to."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def report(self, **options: Any) -> Report:
        raise NotImplementedError

    def handle(self, **options: Any) -> None:
        try:
            for name, value in options.items():
                if isinstance(value, str) and (fault := text_fault(value)):
                    raise Invalid(fault, field=name)
            report = self.report(**options)
        except Problem as problem:
            raise CommandError(str(problem)) from None
        except projections.StoreDown as outage:
            raise CommandError(f"{outage} --traceback shows more.") from outage
        self.stdout.write(json.dumps(report.fields) if options["json"] else report.text)
        if report.status:
            raise SystemExit(report.status)


class TenantCommand(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the tenant")
        super().add_arguments(parser)


class StoreCommand(ReportingCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("store", choices=list(settings.PROJECTIONS))
        super().add_arguments(parser)

    def require_configured(self, name: str) -> None:
        if name not in projections.configured():
            raise CommandError(f"{name.upper()}_URL is not set.")


def key_notice(secret: str) -> str:
    return f"API key (shown only now): {secret}"


def add_wait(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--wait", type=float, default=600, metavar="SECONDS", help="then leave it to a worker"
    )


def receipt_text(where: str, deleted: dict[str, int], is_done: bool) -> str:
    heading = (
        f"All is deleted. Receipt: {where}"
        if is_done
        else "All is hidden, and a worker will delete the rest. It may be waiting for an import, "
        "the storage for uploads, OpenSearch or Neo4j, or for a suspended tenant to be resumed. "
        f"Receipt: {where}"
    )
    counts = (f"{count:>12,} {kind.replace('_', ' ')}" for kind, count in sorted(deleted.items()))
    return "\n".join([heading, *counts])
