from typing import Any

from django.core.checks import Tags
from django.core.management.base import CommandParser
from django.core.management.commands import migrate

from memorysite.runtime import versions
from memorysite.runtime.provisioning import OWNER, provisioned


class Command(migrate.Command):
    help = "Update the schema as the tables' owner, and grant the application's role its use."
    # The other checks load the URLs, and with them a library that needs the secret key.
    requires_system_checks = [Tags.database, Tags.models]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(database=OWNER)

    def handle(self, *args: Any, **options: Any) -> None:
        versions.refuse_newer(versions.applied(), "The database")
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with provisioned():
            super().handle(*args, **options)
