from argparse import ArgumentParser
from typing import Any

from tenants import authentication
from tenants.actions import privacy
from tenants.inputs import checked
from tenants.management.base import Report, TenantCommand
from tenants.redaction import Sensitive

_NONE = "none"


def days(given: str) -> int | str:
    return given if given == _NONE else int(given)


class Command(TenantCommand):
    help = "Change the retention limits and the redaction that are named, and show them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--message-days", type=days, help=f"or {_NONE}")
        parser.add_argument("--recall-days", type=int)
        parser.add_argument("--audit-days", type=days, help=f"or {_NONE}")
        kinds = [*(kind.value for kind in Sensitive), _NONE]
        parser.add_argument("--redact", dest="redacts", nargs="+", choices=kinds)

    def report(self, **options: Any) -> Report:
        named = {
            name: None if options[name] == _NONE else options[name]
            for name in privacy.Privacy.model_fields
            if options[name] is not None
        }
        if "redacts" in named:
            named["redacts"] = [kind for kind in options["redacts"] if kind != _NONE]
        actor = authentication.operator(options["slug"])
        changed = privacy.change_privacy(checked(privacy.Privacy, named), actor=actor)
        fields = changed.model_dump(mode="json")
        shown = fields | {"redacts": ", ".join(fields["redacts"])}
        return Report(
            "\n".join(f"{name}: {value or _NONE}" for name, value in shown.items()),
            {"tenant": options["slug"], "privacy": fields},
        )
