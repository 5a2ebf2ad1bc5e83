"""Keeping decay from reversing what someone decided about one memory. The memory is locked."""

from collections.abc import Sequence
from uuid import UUID

from memories.models import Memory, State
from reflection import fading
from reflection.fading import Curves, Stage, Timetable
from reflection.models import Policy
from reflection.models.policy import Ruling
from tenants import clock


def hold_state(memory: Memory, state: State | None) -> None:
    """Keep it at least this faded until it is next used. None leaves it to its curve."""
    if state:
        _rule(memory, state=state, faded_at=clock.now())
    else:
        _release([memory.id], state="", faded_at=None)


def refuse_tier(memory: Memory, tier: str) -> None:
    _rule(memory, refused_tier=tier)


def drop_lapsed(ids: Sequence[UUID], curves: Curves, table: Timetable, policy: Policy) -> None:
    """A state is held until the memory wakes, and a tier refused until it is no longer earned."""
    woken = (curves["ruled_stage"] != Stage.ACTIVE) & (table.floor == Stage.ACTIVE)
    refused = curves["refused_tier"]
    outgrown = (refused >= 0) & (refused != fading.earned_tiers(curves, policy))
    _release([ids[place] for place in woken.nonzero()[0]], state="", faded_at=None)
    _release([ids[place] for place in outgrown.nonzero()[0]], refused_tier="")


def _rule(memory: Memory, **ruled: object) -> None:
    Ruling.objects.update_or_create(tenant_id=memory.tenant_id, memory=memory, defaults=ruled)


def _release(memory_ids: Sequence[UUID], **blanks: object) -> None:
    rows = Ruling.objects.filter(memory__in=memory_ids)
    if memory_ids and rows.update(**blanks):
        rows.filter(state="", refused_tier="").delete()
