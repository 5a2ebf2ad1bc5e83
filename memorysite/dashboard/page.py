from typing import Any

from django.http import HttpRequest, HttpResponse

from memorysite.dashboard import tiles
from memorysite.dashboard.figures import Figures, figures_for
from reflection.access import runs
from reflection.models import Run
from reflection.reports import Report
from tenants import access
from tenants.actors import Actor
from tenants.admin.charts import Chart, Series
from tenants.admin.display import ago
from tenants.admin.page import Page
from tenants.admin.visits import actor_of
from tenants.oversight import reads_every_space


class Dashboard(Page):
    heading = "Overview"

    def view(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        figures = figures_for(actor)
        held, run = figures.held, figures.last_reflection
        context = {
            "summary": _summary(actor),
            "tiles": list(tiles.tiles(figures, actor)),
            "open_conflicts": figures.backlog.total,
            "ages": tiles.ages(figures.backlog),
            "queue_url": tiles.queue_url(actor),
            "total": held.by_state.total(),
            "states": tiles.states(held),
            "tiers": tiles.tiers(held),
            "charts": _charts(figures),
            "shows_reflection": runs.may_read(actor),
            "reflection": run and _reflection_facts(run),
            "reflected": run and ago(run.finished_at),
        }
        if not held.by_state:
            context["start"] = _start(request, actor)
        return self.render(request, "console/dashboard.html", context)


def _summary(actor: Actor) -> str:
    if reads_every_space(actor):
        return f"What the agents of {actor.tenant.slug} remember, and how that is going."
    return f"What {actor.tenant.slug} remembers in its shared and public spaces."


def _reflection_facts(run: Run) -> dict[str, object]:
    report = Report.model_validate(run.report)
    names = ("checked", "flagged", "superseded", "merged", "promoted", "cleared")
    return {name.capitalize(): f"{getattr(report, name):,}" for name in names}


def _charts(figures: Figures) -> list[Chart]:
    days, searched = [f"{day.day} {day:%b}" for day in figures.days], figures.searched
    stored = Series("Memories stored", figures.held.stored_by_day, "accent")
    if searched is None:
        return [Chart("Writes", days, [stored], "bar")]
    searches = Series("Searches", [day.searches for day in searched], "info")
    latency = [
        Series("Median", [_tenths(day.median_ms) for day in searched], "accent"),
        Series("95th percentile", [_tenths(day.slow_ms) for day in searched], "warn", True),
    ]
    return [
        Chart("Writes and searches", days, [stored, searches], "bar"),
        Chart("Search latency", days, latency, unit=" ms"),
    ]


def _tenths(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else round(milliseconds, 1)


def _start(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    unrevoked = access.keys(actor).filter(revoked_at=None)
    return {
        "may_act": actor.manages_tenant,
        "has_key": any(key.status == "active" for key in unrevoked),
        "address": request.build_absolute_uri("/v1"),
    }
