from datetime import datetime, time, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse

from memories import activity
from memories.activity import Holdings, SearchDay
from memorysite.dashboard import figures
from reflection.access import runs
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
        today = actor.tenant.today()
        days = [today - timedelta(back) for back in reversed(range(figures.DAYS))]
        midnights = [datetime.combine(day, time(), actor.tenant.zone) for day in days]
        held, searched = activity.holdings(actor, midnights), activity.searches(actor, midnights)
        backlog = figures.backlog(actor)
        run = figures.last_reflection(actor) if runs.may_read(actor) else None
        tiles = [backlog.tile, figures.memories_tile(held)]
        if searched is not None:
            tiles += [figures.searches_tile(searched), figures.redundancy_tile(run)]
        if actor.manages_tenant:
            tiles += figures.running_tiles(actor)
        context = {
            "summary": _summary(actor),
            "tiles": tiles,
            "backlog": backlog,
            "total": held.by_state.total(),
            "states": figures.states(held),
            "tiers": figures.tiers(held),
            "charts": _charts([f"{day.day} {day:%b}" for day in days], held, searched),
            "shows_reflection": runs.may_read(actor),
            "reflection": run and figures.reflection_facts(run),
            "reflected": run and ago(run.finished_at),
            "runs_url": figures.page("reflection_run_changelist"),
        }
        if not held.by_state:
            context["start"] = _start(request, actor)
        return self.render(request, "console/dashboard.html", context)


def _summary(actor: Actor) -> str:
    if reads_every_space(actor):
        return f"What the agents of {actor.tenant.slug} remember, and how that is going."
    return f"What {actor.tenant.slug} remembers in its shared and public spaces."


def _charts(days: list[str], held: Holdings, searched: list[SearchDay] | None) -> list[Chart]:
    stored = Series("Memories stored", held.stored_by_day, "accent")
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
    return {
        "may_act": actor.manages_tenant,
        "has_key": access.keys(actor).filter(revoked_at=None).exists(),
        "address": request.build_absolute_uri("/v1"),
    }
