"""One memory's forgetting curve, and what protects it. Nothing here writes."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID

import numpy as np
from pydantic import BaseModel, Field

from memories.access import memory_for
from memories.models import Memory, State, Tier
from memories.retention import retention
from reflection import fading
from reflection.access import forgetting as access
from reflection.fading import DAY, HORIZON, Level, Shield
from tenants import clock
from tenants.access import require
from tenants.actors import Actor
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

_POINTS = 60
# A curve is drawn this far past its last change, or for this many times S if it has none.
_MARGIN, _SPANS = 1.1, 3.0


class Point(BaseModel):
    at: datetime
    retention: float


class Curve(BaseModel):
    """One memory's forgetting curve. Times may be past, and null is never."""

    stability: float = Field(description="In days")
    last_used_at: datetime
    use_count: int
    retention: float
    state: State
    tier: Tier
    dormant_at: datetime | None
    decayed_at: datetime | None
    cleared_at: datetime | None
    protections: list[str] = Field(
        description="Why it is not cleared: pinned, document, public, disputed, summary, "
        "long_term or source"
    )
    points: list[Point]


def curve(actor: Actor, memory_id: UUID) -> Curve:
    """Who reads only one side of a conflict is not told of it."""
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        memory = memory_for(actor, memory_id, Permission.READ)
        return _curve(memory, actor, to_show=True)


def protections(memory: Memory, actor: Actor) -> list[str]:
    """All of them, to enforce and not to show."""
    return _curve(memory, actor, to_show=False).protections


def _curve(memory: Memory, actor: Actor, *, to_show: bool) -> Curve:
    with tenant_transaction(actor.tenant.id):
        policy = access.policy(actor)
        links = access.links_from([memory.id])
        citing = [access.id_of(each) for each in links["memory"].tolist()]
        curves = access.curves_by_id(actor, [memory.id, *citing], to_show=to_show)
    table, _ = fading.foresee(curves, links, policy)
    place = int((curves["id"] == np.bytes_(memory.id.bytes)).argmax())
    is_tombstone = memory.state == State.CLEARED
    changes = [
        None if is_tombstone else _moment(times[place])
        for times in (table.dormant_at, table.decayed_at, table.cleared_at)
    ]
    reasons = [str(shield.name).lower() for shield in Shield(int(curves["shields"][place]))]
    if table.tier[place] == Level.LONG_TERM:
        reasons.append("long_term")
    is_live = links["expires_at"] > clock.now().timestamp()
    if (links["keeps"] & ~links["is_merge"] & is_live).any():
        reasons.append("source")
    return Curve(
        stability=memory.stability,
        last_used_at=memory.last_used_at,
        use_count=memory.use_count,
        retention=_point(memory, clock.now()).retention,
        state=State(memory.state),
        tier=Tier(memory.tier),
        dormant_at=changes[0],
        decayed_at=changes[1],
        cleared_at=changes[2],
        protections=[] if is_tombstone else reasons,
        points=[] if is_tombstone else _points(memory, changes),
    )


def _moment(seconds: float) -> datetime | None:
    is_near = seconds <= clock.now().timestamp() + HORIZON
    return datetime.fromtimestamp(seconds, UTC) if is_near else None


def _points(memory: Memory, changes: Sequence[datetime | None]) -> list[Point]:
    start = memory.last_used_at
    usual_end = start + timedelta(seconds=_SPANS * memory.stability * DAY)
    end = max(clock.now(), max(filter(None, changes), default=usual_end))
    step = (end - start) * _MARGIN / (_POINTS - 1)
    return [_point(memory, start + number * step) for number in range(_POINTS)]


def _point(memory: Memory, at: datetime) -> Point:
    retained = 1.0 if memory.pinned else retention(memory.stability, memory.last_used_at, at)
    return Point(at=at, retention=round(retained, 4))
