"""Reflection's part of the console."""

from reflection.admin.runs import RunSection
from reflection.models import Run
from tenants.admin.site import ConsoleSite


def register(site: ConsoleSite) -> None:
    """Call it before other pages are added, so that the review queue leads the navigation."""
    site.register(Run, RunSection)
