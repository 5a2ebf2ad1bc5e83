"""Reflection's part of the console."""

from reflection.admin.policy import PolicyPage
from reflection.admin.review import ReviewQueue
from reflection.admin.runs import RunSection
from reflection.admin.schedules import SchedulesPage
from reflection.models import Conflict, Run
from tenants.admin.site import ConsoleSite


def register(site: ConsoleSite) -> None:
    """Call it before other pages are added, so that the review queue leads the navigation."""
    site.register(Conflict, ReviewQueue)
    site.register(Run, RunSection)
    site.add_page(PolicyPage)
    site.add_page(SchedulesPage)
