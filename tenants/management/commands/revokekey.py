from argparse import ArgumentParser
from typing import Any

from tenants import authentication
from tenants.actions import keys
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Revoke an API key. It fails from the next request on."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("prefix", help="the start of the key, such as ms_Ab3dEf9h")

    def report(self, **options: Any) -> Report:
        key = keys.revoke_key(options["prefix"], actor=authentication.operator(options["slug"]))
        return Report(f"Revoked {key.prefix}.", {"revoked": key.prefix})
