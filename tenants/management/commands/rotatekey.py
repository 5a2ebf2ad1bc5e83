from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from tenants import authentication
from tenants.actions import keys
from tenants.errors import Invalid
from tenants.inputs import Time, checked
from tenants.management.base import Report, TenantCommand, key_notice

_LONGEST_GRACE_HOURS = 24 * 90


class Command(TenantCommand):
    help = "Replace an API key with one that has the same agent, capabilities, pin and expiry."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("prefix", help="the start of the key, such as ms_Ab3dEf9h")
        parser.add_argument(
            "--grace", type=float, default=0, metavar="HOURS", help="keep the old key this long"
        )
        parser.add_argument("--expires", metavar="TIME", help="another expiry for the new key")

    def report(self, **options: Any) -> Report:
        if not 0 <= options["grace"] <= _LONGEST_GRACE_HOURS:
            raise Invalid(f"Give 0 to {_LONGEST_GRACE_HOURS} hours.", field="--grace")
        expires = options["expires"]
        key = keys.rotate_key(
            options["prefix"],
            grace=timedelta(hours=options["grace"]),
            expires_at=None if expires is None else checked(Time, expires, field="--expires"),
            actor=authentication.operator(options["slug"]),
        )
        return Report(key_notice(key.secret), {"key": key.secret})
