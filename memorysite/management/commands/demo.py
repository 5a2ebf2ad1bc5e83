from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from memories import embedders
from memories.extraction import parser as parsers
from memorysite.demo import desk
from memorysite.onboarding import found_tenant
from tenants import authentication
from tenants.actions import people
from tenants.actors import Actor
from tenants.errors import NotFound, Unavailable
from tenants.management.base import Report, ReportingCommand
from tenants.models import Role

_DAYS_BETWEEN_NOTICES = 60


class Command(ReportingCommand):
    help = "Fill a new or empty tenant with an invented support desk, and give a login to it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", nargs="?", default="demo", help="the tenant (default: demo)")
        super().add_arguments(parser)

    def report(self, **options: Any) -> Report:
        def progress(days_ago: int) -> None:
            if days_ago and days_ago % _DAYS_BETWEEN_NOTICES == 0 and not options["json"]:
                self.stderr.write(f"Playing what happened {days_ago} days ago...", str)

        operator = _found_or_made(options["slug"])
        try:
            embedders.fetch(operator.tenant.embedder, progress=not options["json"])
        except embedders.EmbedderUnavailable as reason:
            raise Unavailable(f"{reason} The demo needs it.") from None
        parsers.fetch(settings.CONFIG.parser)
        run = desk.fill(operator, progress=progress)
        slug = operator.tenant.slug
        person, password = people.add_person(f"{slug}-owner@localhost", Role.OWNER, actor=operator)
        conflicts = run.report["open_conflicts"]
        return Report(
            f"The tenant '{slug}' holds an invented support desk, with {conflicts} conflicts to "
            f"review. Sign in to the console:\n  Login:    {person}\n"
            f"  Password: {password or 'unchanged'}",
            {"tenant": slug, "email": person.email, "password": password},
        )


def _found_or_made(slug: str) -> Actor:
    try:
        return authentication.operator(slug)
    except NotFound:
        return found_tenant(slug).operator
