"""The Usage page: quotas beside use, and use by day."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from tenants import usage
from tenants.admin.charts import Chart, Series
from tenants.admin.display import Tone
from tenants.admin.page import Menu, Page
from tenants.admin.site import opens_own_transactions
from tenants.admin.visits import actor_of

PERIODS = (7, 30, 90, 365)
_NEARLY_SPENT = 0.8


@dataclass(frozen=True)
class Gauge:
    title: str
    quota: usage.Quota
    when_spent: str

    @property
    def tone(self) -> Tone:
        if self.quota.is_spent:
            return "danger"
        return "warn" if (self.quota.used or 0) >= self.quota.limit * _NEARLY_SPENT else "accent"


class UsagePage(Page):
    slug, heading, icon, menu = "usage", "Usage", "speed", Menu.SETTINGS
    is_for_managers = True

    @opens_own_transactions
    def view(self, request: HttpRequest) -> HttpResponse:
        actor, asked = actor_of(request), request.GET.get("days")
        period = next((each for each in PERIODS if str(each) == asked), usage.DEFAULT_DAYS)
        report = usage.report(actor, period)
        context = {
            "report": report,
            "period": period,
            "periods": PERIODS,
            "zone": actor.tenant.zone.key,
            "gauges": _gauges(report.quotas),
            "rate": report.quotas["requests_per_minute"].limit,
            "today": report.days[0],
            "charts": _charts(report.days[::-1]),
            "busy_days": [day for day in report.days if day != usage.Day(day=day.day)],
        }
        return self.render(request, "console/usage.html", context)


def _gauges(quotas: dict[str, usage.Quota]) -> list[Gauge]:
    return [
        Gauge(
            "Memories held",
            quotas["memories"],
            "The quota of memories is full, so new ones are refused. Reading and deleting work.",
        ),
        Gauge(
            "Model tokens this month",
            quotas["model_tokens"],
            "This month's model tokens are used up. Until the next, the parser finds facts and "
            "summaries are extractive.",
        ),
    ]


def _charts(days: list[usage.Day]) -> list[Chart]:
    labels = [f"{each.day.day} {each.day:%b}" for each in days]
    requests = [
        Series("Searches", [each.searches for each in days], "accent"),
        Series("Other requests", [max(each.requests - each.searches, 0) for each in days], "info"),
        Series("Throttled", [each.throttled for each in days], "danger"),
    ]
    written = [Series("Memories written", [each.memories_written for each in days], "good")]
    return [
        Chart("Requests", labels, requests, kind="bar", is_stacked=True),
        Chart("Memories written", labels, written, kind="bar"),
    ]
