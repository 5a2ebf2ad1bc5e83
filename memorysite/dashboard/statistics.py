"""The dashboard's figures, as numbers for the management API."""

from datetime import date, datetime, time, timedelta
from uuid import UUID

from django.db.models import F, Sum
from pydantic import BaseModel, Field

from memories import activity
from memories.models import State, Tier
from memorysite.dashboard import figures
from reflection.access import runs
from reflection.reports import Report
from tenants import access, oversight
from tenants.actors import Actor
from tenants.models import JobStatus
from tenants.models.jobs import OPEN
from tenants.rest.routing import Routes

routes = Routes("tenants")


class DayOfActivity(BaseModel):
    day: date
    memories_stored: int = Field(description="Of those that are still there")
    searches: int | None = Field(None, description="By agents. Null for a viewer.")
    median_ms: float | None = None
    slow_ms: float | None = Field(None, description="The 95th percentile")


class LastReflection(BaseModel):
    id: UUID
    finished_at: datetime
    report: Report


class Running(BaseModel):
    failed_jobs: int
    open_jobs: int = Field(description="Waiting or running")
    model_tokens: int = Field(description="Over `days`")
    model_cost_usd: float | None = Field(description="Null if no call had a known price")


class Statistics(BaseModel):
    open_conflicts: int
    open_conflicts_by_age: dict[str, int]
    memories_by_state: dict[str, int]
    memories_by_tier: dict[str, int]
    days: list[DayOfActivity] = Field(description=f"The last {figures.DAYS}, oldest first")
    last_reflection: LastReflection | None = Field(description="Null for a viewer")
    running: Running | None = Field(description="Null for all but owners and admins")


@routes.get("statistics/")
def get_statistics(actor: Actor) -> Statistics:
    """Each figure counts only what you may read."""
    days = [actor.tenant.today() - timedelta(back) for back in reversed(range(figures.DAYS))]
    midnights = [datetime.combine(day, time(), actor.tenant.zone) for day in days]
    held, searched = activity.holdings(actor, midnights), activity.searches(actor, midnights)
    backlog = figures.backlog(actor)
    run = figures.last_reflection(actor) if runs.may_read(actor) else None
    return Statistics(
        open_conflicts=backlog.total,
        open_conflicts_by_age={
            band.label.lower().replace(" ", "_"): band.count for band in backlog.by_age
        },
        memories_by_state={state: held.by_state[state] for state in State.values},
        memories_by_tier={tier: held.by_tier[tier] for tier in Tier.values},
        days=[
            DayOfActivity(
                day=day,
                memories_stored=held.stored_by_day[number],
                **(vars(searched[number]) if searched else {}),
            )
            for number, day in enumerate(days)
        ],
        last_reflection=LastReflection.model_validate(vars(run)) if run else None,
        running=_running(actor, days[0]) if actor.manages_tenant else None,
    )


def _running(actor: Actor, since: date) -> Running:
    used = access.model_usage(actor).filter(day__gte=since)
    return Running(
        failed_jobs=oversight.jobs(actor).filter(status=JobStatus.FAILED).count(),
        open_jobs=oversight.jobs(actor).filter(OPEN).count(),
        **used.aggregate(
            model_tokens=Sum(F("input_tokens") + F("output_tokens"), default=0),
            model_cost_usd=Sum("cost_usd"),
        ),
    )
