from argparse import ArgumentParser
from typing import Any

from tenants import authentication
from tenants.actions import agents, keys
from tenants.management.base import Report, TenantCommand, key_notice
from tenants.rls import tenant_transaction


class Command(TenantCommand):
    help = "Make an agent, and a key with which it can read, write and delete."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name")
        parser.add_argument(
            "--group", action="append", default=[], help="join this group, made if missing"
        )

    def report(self, **options: Any) -> Report:
        actor = authentication.operator(options["slug"])
        with tenant_transaction(actor.tenant.id):
            agent = agents.create_agent(options["name"], groups=options["group"], actor=actor)
            key = keys.issue_key(agent, keys.KeyOptions(), actor=actor)
        return Report(
            f"Made the agent '{agent}'.\n{key_notice(key.secret)}",
            {"agent": agent.name, "key": key.secret},
        )
