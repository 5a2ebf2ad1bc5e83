from argparse import ArgumentParser
from typing import Any

from tenants import access, authentication
from tenants.actions import keys
from tenants.inputs import checked
from tenants.management.base import Report, TenantCommand, key_notice
from tenants.models import Capability
from tenants.rls import tenant_transaction


class Command(TenantCommand):
    help = "Make an API key for an agent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("agent")
        parser.add_argument(
            "--capability",
            action="append",
            choices=Capability.values,
            help="repeat for each; the default is read, write and delete",
        )
        parser.add_argument("--expires", metavar="TIME", help="an ISO 8601 date or time")
        parser.add_argument("--user", metavar="USER_ID", help="pin the key to this end user")
        parser.add_argument("--name", help="what the key is for")

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        wanted = {
            "name": options["name"],
            "capabilities": options["capability"] or keys.USUAL_CAPABILITIES,
            "expires_at": options["expires"],
            "user_id": options["user"],
        }
        with tenant_transaction(actor.tenant.id):
            agent = access.agent(actor, options["agent"])
            key = keys.issue_key(agent, checked(keys.KeyOptions, wanted), actor=actor)
        return Report(key_notice(key.secret), {"key": key.secret})
