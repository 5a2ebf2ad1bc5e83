import json
import sys
from dataclasses import asdict
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from memorysite import config
from memorysite.runtime.checkup import Finding, State, examine


class Command(BaseCommand):
    help = "Report what is on, what is off and how to turn it on. Exits with 1 on a fault."
    # It has to work before there is a secret key or a database.
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")

    def handle(self, *args: Any, **options: Any) -> None:
        findings = examine(config.load())
        healthy = all(finding.state is not State.FAULT for finding in findings)
        if options["json"]:
            self.stdout.write(json.dumps({"ok": healthy, "checks": list(map(asdict, findings))}))
        else:
            self._tabulate(findings)
        if not healthy:
            sys.exit(1)

    def _tabulate(self, findings: list[Finding]) -> None:
        styles = {
            State.ON: self.style.SUCCESS,
            State.OFF: self.style.WARNING,
            State.FAULT: self.style.ERROR,
        }
        width = max(len(finding.name) for finding in findings)
        for finding in findings:
            state = styles[finding.state](f"{finding.state:5}")
            self.stdout.write(f"{finding.name:{width}}  {state}  {finding.detail}")
            if finding.remedy:
                self.stdout.write(f"{'':{width}}  {'':5}  {finding.remedy}")
