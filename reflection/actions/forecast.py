"""What decay will do, if nothing is written or used meanwhile. Nothing here writes."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from django.db import transaction
from django.db.models import Count
from pydantic import BaseModel

from memories.access import memories
from memories.models import State
from reflection import fading
from reflection.access import forgetting as access
from reflection.actions import learn
from reflection.fading import Stage
from reflection.models import Policy
from tenants import authentication, clock
from tenants.access import require
from tenants.actors import Actor
from tenants.models import Capability
from tenants.rls import tenant_transaction


class StateCounts(BaseModel):
    active: int = 0
    dormant: int = 0
    decayed: int = 0
    cleared: int = 0


class Forecast(StateCounts):
    as_of: datetime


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
