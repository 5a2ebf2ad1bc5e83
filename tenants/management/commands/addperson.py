from argparse import ArgumentParser
from typing import Any

from tenants import authentication
from tenants.actions import people
from tenants.management.base import Report, TenantCommand
from tenants.models import Role


class Command(TenantCommand):
    help = "Give a person a console login and a role in a tenant, or change their role."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("email")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument(
            "--reset-password", action="store_true", help="replace the password that they have"
        )

    def report(self, **options: Any) -> Report:
        person, password = people.add_person(
            options["email"],
            Role(options["role"]),
            reset_password=options["reset_password"],
            actor=authentication.operator(options["slug"]),
        )
        notice = f"Password (shown only now): {password}" if password else "Password: unchanged"
        return Report(
            f"{person} has the role '{options['role']}'.\n{notice}",
            {"email": person.email, "password": password},
        )
