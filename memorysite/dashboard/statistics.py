"""The dashboard's figures, as numbers for the management API."""

from datetime import date, datetime
from uuid import UUID

from pydantic import BaseModel, Field

from memories.models import State, Tier
from memorysite.dashboard.figures import DAYS, Spend, figures_for
from reflection.reports import Report
from tenants import oversight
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
    days: list[DayOfActivity] = Field(description=f"The last {DAYS}, oldest first")
    last_reflection: LastReflection | None = Field(description="Null for a viewer")
    running: Running | None = Field(description="Null for all but owners and admins")


@routes.get("statistics/")
def get_statistics(actor: Actor) -> Statistics:
    """Each figure counts only what you may read."""
    figures = figures_for(actor)
    held, searched, run = figures.held, figures.searched, figures.last_reflection
    return Statistics(
        open_conflicts=figures.backlog.total,
        open_conflicts_by_age={
            band.lower().replace(" ", "_"): count for band, count in figures.backlog.by_age.items()
        },
        memories_by_state={state: held.by_state[state] for state in State.values},
        memories_by_tier={tier: held.by_tier[tier] for tier in Tier.values},
        days=[
            DayOfActivity(
                day=day,
                memories_stored=held.stored_by_day[number],
                **(vars(searched[number]) if searched else {}),
            )
            for number, day in enumerate(figures.days)
        ],
        last_reflection=LastReflection.model_validate(vars(run)) if run else None,
        running=_running(figures.spend, actor) if figures.spend else None,
    )


def _running(spend: Spend, actor: Actor) -> Running:
    return Running(
        failed_jobs=oversight.jobs(actor).filter(status=JobStatus.FAILED).count(),
        open_jobs=oversight.jobs(actor).filter(OPEN).count(),
        model_tokens=spend.tokens,
        model_cost_usd=None if spend.cost_usd is None else float(spend.cost_usd),
    )
