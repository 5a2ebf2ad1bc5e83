"""The dashboard's tiles and bars. Each is made only of what the actor may read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from django.db.models import Count, F, Min, Q, Sum
from django.urls import NoReverseMatch, reverse

from memories.activity import Holdings, SearchDay
from memories.admin.display import STATE_TONES, TIER_NAMES
from memories.models import State
from reflection.access import conflicts, runs
from reflection.models import Run, RunKind, Status
from reflection.reports import Report
from tenants import access, clock, oversight
from tenants.actors import Actor
from tenants.admin.display import Tone, count_up_to, span
from tenants.models import JobStatus
from tenants.models.jobs import OPEN

DAYS = 30
# Each band's name, the age in days at which it ends, and its tone.
_AGES: list[tuple[str, int | None, Tone]] = [
    ("Under a day", 1, "info"),
    ("Under a week", 7, "accent"),
    ("Under a month", 30, "warn"),
    ("Older", None, "danger"),
]


@dataclass(frozen=True)
class Tile:
    label: str
    figure: str
    note: str
    url: str = ""
    tone: Tone = ""


@dataclass(frozen=True)
class Share:
    label: str
    count: int
    url: str = ""
    tone: Tone = ""


@dataclass(frozen=True)
class Backlog:
    tile: Tile
    by_age: list[Share]
    total: int


def page(route: str) -> str:
    try:
        return reverse(f"admin:{route}")
    except NoReverseMatch:
        return ""


def states(held: Holdings) -> list[Share]:
    memories = page("memories_memory_changelist")
    return [
        Share(str(label), held.by_state[state], f"{memories}?state={state}", STATE_TONES[state])
        for state, label in State.choices
    ]


def tiers(held: Holdings) -> list[Share]:
    memories = page("memories_memory_changelist")
    return [
        Share(name, held.by_tier[tier], f"{memories}?tier={tier}")
        for tier, name in TIER_NAMES.items()
    ]


def backlog(actor: Actor) -> Backlog:
    now = clock.now()
    younger = {
        f"up_to_{days}": Count(
            "id", filter=Q(created_at__gt=now - timedelta(days)) if days else None
        )
        for _, days, _ in _AGES
    }
    found = conflicts.conflicts(actor).filter(status=Status.OPEN)
    counts = found.aggregate(oldest=Min("created_at"), **younger)
    oldest, running = counts.pop("oldest"), [0, *counts.values()]
    tile = Tile(
        "Open conflicts",
        f"{running[-1]:,}",
        f"The oldest has waited {span((now - oldest).total_seconds())}" if oldest else "None waits",
        page("reflection_conflict_changelist") if conflicts.is_reviewer(actor) else "",
        "warn" if oldest else "",
    )
    bands = zip(_AGES, pairwise(running), strict=True)
    by_age = [Share(name, upto - before, tone=tone) for (name, _, tone), (before, upto) in bands]
    return Backlog(tile, by_age, running[-1])


def memories_tile(held: Holdings) -> Tile:
    note = f"{sum(held.stored_by_day[-7:]):,} stored in the past week"
    return Tile("Memories", f"{held.by_tier.total():,}", note, page("memories_memory_changelist"))


def searches_tile(days: Sequence[SearchDay]) -> Tile:
    latest = next((day.median_ms for day in reversed(days) if day.median_ms is not None), None)
    note = f"In {DAYS} days" + ("" if latest is None else f"; lately {latest:,.0f} ms each")
    return Tile("Searches", f"{sum(day.searches for day in days):,}", note)


def last_reflection(actor: Actor) -> Run | None:
    done = runs.runs(actor).filter(kind=RunKind.REFLECT, finished_at__isnull=False)
    return done.order_by("-id").first()


def redundancy_tile(run: Run | None) -> Tile:
    share = Report.model_validate(run.report).redundancy if run else None
    if share is None:
        return Tile("Redundancy", "–", "Measured when reflection runs")
    return Tile("Redundancy", f"{share:.1%}", "Of facts have a near-duplicate")


def reflection_facts(run: Run) -> dict[str, object]:
    report = Report.model_validate(run.report)
    names = ("checked", "flagged", "superseded", "merged", "promoted", "cleared")
    return {name.capitalize(): f"{getattr(report, name):,}" for name in names}


def running_tiles(actor: Actor) -> Iterator[Tile]:
    """For those who manage the tenant."""
    since = actor.tenant.today() - timedelta(DAYS - 1)
    used = access.model_usage(actor).filter(day__gte=since)
    spent = used.aggregate(
        cost=Sum("cost_usd"), tokens=Sum(F("input_tokens") + F("output_tokens"), default=0)
    )
    is_unpriced = spent["cost"] is None and spent["tokens"]
    cost = "No price" if is_unpriced else f"${spent['cost'] or 0:,.2f}"
    yield Tile("Model spend", cost, f"{spent['tokens']:,} tokens in {DAYS} days", page("usage"))

    failed = count_up_to(oversight.jobs(actor).filter(status=JobStatus.FAILED))
    yield Tile(
        "Failed jobs",
        failed,
        f"{count_up_to(oversight.jobs(actor).filter(OPEN))} waiting or running",
        f"{page('tenants_job_changelist')}?status={JobStatus.FAILED}",
        "" if failed == "0" else "danger",
    )
