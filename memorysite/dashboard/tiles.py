"""The dashboard's figures as tiles and bars."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.urls import reverse

from memories.activity import Holdings, SearchDay
from memories.admin.display import STATE_TONES, TIER_NAMES
from memories.models import State
from memorysite.dashboard.figures import DAYS, Backlog, Figures, Spend
from reflection.access import conflicts
from reflection.models import Run
from reflection.reports import Report
from tenants import clock, oversight
from tenants.actors import Actor
from tenants.admin.display import Tone, count_up_to, span
from tenants.models import JobStatus
from tenants.models.jobs import OPEN

_MEMORIES = "admin:memories_memory_changelist"
_AGE_TONES: tuple[Tone, ...] = ("info", "accent", "warn", "danger")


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


def tiles(figures: Figures, actor: Actor) -> Iterator[Tile]:
    yield _conflicts(figures.backlog, actor)
    yield _memories(figures.held)
    if figures.searched is not None:
        yield _searches(figures.searched)
        yield _redundancy(figures.last_reflection)
    if figures.spend:
        yield _spend(figures.spend)
        yield _failed_jobs(actor)


def states(held: Holdings) -> list[Share]:
    memories = reverse(_MEMORIES)
    return [
        Share(str(label), held.by_state[state], f"{memories}?state={state}", STATE_TONES[state])
        for state, label in State.choices
    ]


def tiers(held: Holdings) -> list[Share]:
    return [
        Share(name, held.by_tier[tier], f"{reverse(_MEMORIES)}?tier={tier}")
        for tier, name in TIER_NAMES.items()
    ]


def ages(backlog: Backlog) -> list[Share]:
    bands = zip(backlog.by_age.items(), _AGE_TONES, strict=True)
    return [Share(name, count, tone=tone) for (name, count), tone in bands]


def queue_url(actor: Actor) -> str:
    """Empty for whoever may not open it."""
    return reverse("admin:reflection_conflict_changelist") if conflicts.is_reviewer(actor) else ""


def _conflicts(backlog: Backlog, actor: Actor) -> Tile:
    if backlog.oldest is None:
        return Tile("Open conflicts", "0", "None waits", queue_url(actor))
    note = f"The oldest has waited {span((clock.now() - backlog.oldest).total_seconds())}"
    return Tile("Open conflicts", f"{backlog.total:,}", note, queue_url(actor), "warn")


def _memories(held: Holdings) -> Tile:
    note = f"{sum(held.stored_by_day[-7:]):,} stored in the past week"
    return Tile("Memories", f"{held.by_tier.total():,}", note, reverse(_MEMORIES))


def _searches(days: Sequence[SearchDay]) -> Tile:
    latest = next((day.median_ms for day in reversed(days) if day.median_ms is not None), None)
    note = f"In {DAYS} days" + ("" if latest is None else f"; lately {latest:,.0f} ms each")
    return Tile("Searches", f"{sum(day.searches for day in days):,}", note)


def _redundancy(run: Run | None) -> Tile:
    share = Report.model_validate(run.report).redundancy if run else None
    if share is None:
        return Tile("Redundancy", "–", "Measured when reflection runs")
    return Tile("Redundancy", f"{share:.1%}", "Of facts have a near-duplicate")


def _spend(spend: Spend) -> Tile:
    is_unpriced = spend.cost_usd is None and spend.tokens
    cost = "No price" if is_unpriced else f"${spend.cost_usd or 0:,.2f}"
    note = f"{spend.tokens:,} tokens in {DAYS} days"
    return Tile("Model spend", cost, note, reverse("admin:usage"))


def _failed_jobs(actor: Actor) -> Tile:
    failed = count_up_to(oversight.jobs(actor).filter(status=JobStatus.FAILED))
    return Tile(
        "Failed jobs",
        failed,
        f"{count_up_to(oversight.jobs(actor).filter(OPEN))} waiting or running",
        f"{reverse('admin:tenants_job_changelist')}?status={JobStatus.FAILED}",
        "" if failed == "0" else "danger",
    )
