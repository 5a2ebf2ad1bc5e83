"""The figures behind the dashboard and its statistics. Each counts only what the actor may read."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise

from django.db.models import Count, F, Min, Q, Sum

from memories import activity
from memories.activity import Holdings, SearchDay
from reflection.access import conflicts, runs
from reflection.models import Run, RunKind, Status
from tenants import access, clock
from tenants.actors import Actor

DAYS = 30
# Each band's name, and the age in days at which it ends.
_AGES = {"Under a day": 1, "Under a week": 7, "Under a month": 30, "Older": None}


@dataclass(frozen=True)
class Backlog:
    """Open conflicts."""

    by_age: dict[str, int]  # youngest first
    oldest: datetime | None

    @property
    def total(self) -> int:
        return sum(self.by_age.values())


@dataclass(frozen=True)
class Spend:
    tokens: int
    cost_usd: Decimal | None  # None if no call had a known price


@dataclass(frozen=True)
class Figures:
    """What the actor's role may not read is None."""

    days: list[date]  # oldest first
    held: Holdings
    searched: list[SearchDay] | None
    backlog: Backlog
    last_reflection: Run | None
    spend: Spend | None


def figures_for(actor: Actor) -> Figures:
    today = actor.tenant.today()
    days = [today - timedelta(back) for back in reversed(range(DAYS))]
    midnights = [datetime.combine(day, time(), actor.tenant.zone) for day in days]
    return Figures(
        days=days,
        held=activity.holdings(actor, midnights),
        searched=activity.searches(actor, midnights),
        backlog=_backlog(actor),
        last_reflection=_last_reflection(actor) if runs.may_read(actor) else None,
        spend=_spend(actor, days[0]) if actor.manages_tenant else None,
    )


def _backlog(actor: Actor) -> Backlog:
    now = clock.now()
    younger = {
        f"up_to_{days}": Count(
            "id", filter=Q(created_at__gt=now - timedelta(days)) if days else None
        )
        for days in _AGES.values()
    }
    found = conflicts.conflicts(actor).filter(status=Status.OPEN)
    counts = found.aggregate(oldest=Min("created_at"), **younger)
    in_bands = (upto - before for before, upto in pairwise([0, *(counts[n] for n in younger)]))
    return Backlog(dict(zip(_AGES, in_bands, strict=True)), counts["oldest"])


def _last_reflection(actor: Actor) -> Run | None:
    done = runs.runs(actor).filter(kind=RunKind.REFLECT, finished_at__isnull=False)
    return done.order_by("-id").first()


def _spend(actor: Actor, since: date) -> Spend:
    used = access.model_usage(actor).filter(day__gte=since)
    spent = used.aggregate(
        tokens=Sum(F("input_tokens") + F("output_tokens"), default=0), cost=Sum("cost_usd")
    )
    return Spend(spent["tokens"], spent["cost"])
