"""What decay will do, if nothing is written or used meanwhile. Nothing here writes."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Count
from pydantic import BaseModel, Field

from memories.access import memories, memory_for
from memories.models import Memory, State, Tier
from memories.retention import retention
from reflection import fading
from reflection.access import forgetting as access
from reflection.actions import learn
from reflection.fading import DAY, HORIZON, Level, Shield, Stage
from reflection.models import Policy
from tenants import authentication, clock
from tenants.access import require
from tenants.actors import Actor
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

_POINTS = 60
# A curve is drawn this far past its last change, or for this many times S if it has none.
_MARGIN, _SPANS = 1.1, 3.0


class StateCounts(BaseModel):
    active: int = 0
    dormant: int = 0
    decayed: int = 0
    cleared: int = 0


class Forecast(StateCounts):
    as_of: datetime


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


def counts(actor: Actor) -> StateCounts:
    """As things stand, of what the actor may read."""
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        return StateCounts(**dict(memories(actor).values_list("state").annotate(Count("id"))))


def forecast(actor: Actor, as_of: datetime | None = None, policy: Policy | None = None) -> Forecast:
    """The counts after a run at that time, of what the actor may read. `policy` may be unsaved."""
    return timeline(actor, [as_of or clock.now()], policy)[0]


def rehearse(actor: Actor, as_of: datetime | None = None) -> Forecast:
    """A forecast that also counts the searches which a run would first learn from.

    It learns from them and takes that back, holding their locks meanwhile: not for a request.
    """
    require(actor, Capability.READ)
    system = authentication.system(actor.tenant.id)
    with tenant_transaction(actor.tenant.id):
        while learn.advance(system):
            pass
        found = forecast(actor, as_of)
        transaction.set_rollback(True)
    return found


def timeline(
    actor: Actor, moments: Sequence[datetime], policy: Policy | None = None
) -> list[Forecast]:
    """Many times cost little more than one. A time that has passed is read as now."""
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        policy = policy or access.policy(actor)
        curves, links = access.curves_in_reach(actor), access.links_in_reach(actor)
    table, gone_at = fading.foresee(curves, links, policy)
    forecasts = []
    for moment in moments:
        as_of = max(moment, clock.now())
        stages = table.stages(as_of.timestamp())[gone_at > as_of.timestamp()]
        found = np.bincount(stages, minlength=len(Stage)).tolist()
        forecasts.append(Forecast(as_of=as_of, **dict(zip(State.values, found, strict=True))))
    return forecasts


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
