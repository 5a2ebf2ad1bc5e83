"""Changing how a tenant forgets."""

import copy
from itertools import pairwise
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field, StrictBool

from memories.retention import MOST_STABILITY
from reflection.access import forgetting as access
from reflection.models import Policy
from tenants import audit, sql
from tenants.access import require, require_unpinned
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.inputs import Input
from tenants.models import Capability
from tenants.rls import tenant_transaction

_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended('policy ' || %s, 0))"
_THRESHOLDS = ("dormant_below", "decayed_below", "cleared_below")
_NOT_ABOUT_FADING = {"learning", "consolidation"}

Threshold = Annotated[float, Field(ge=1e-6, lt=1, strict=True)]
Days = Annotated[int, Field(ge=0, le=int(MOST_STABILITY), strict=True)]


def _setting(name: str, description: str) -> Any:
    return Field(Policy._meta.get_field(name).default, description=description)  # type: ignore[union-attr]


class Settings(Input):
    """A policy. As a change, only the fields that were given count."""

    decay: StrictBool = _setting("decay", "If false, nothing fades by itself")
    clearing: StrictBool = _setting("clearing", "If false, no text is ever cleared")
    learning: StrictBool = _setting("learning", "Whether searches and feedback are learned from")
    consolidation: StrictBool = _setting("consolidation", "Whether memories are consolidated")
    dormant_below: Threshold = _setting("dormant_below", "The retention at which it is dormant")
    decayed_below: Threshold = _setting("decayed_below", "The retention at which it has decayed")
    cleared_below: Threshold = _setting("cleared_below", "The retention at which it is cleared")
    min_active_days: Days = _setting("min_active_days", "Nothing fades sooner after its last use")
    min_kept_days: Days = _setting("min_kept_days", "Nothing is cleared sooner after its last use")
    long_term_days: Days = _setting("long_term_days", "The stability that makes it long-term")

    @classmethod
    def of(cls, policy: Policy) -> "Settings":
        return cls(**{name: getattr(policy, name) for name in cls.model_fields})


def proposed(policy: Policy, changes: Settings) -> Policy:
    """A checked copy with the changes, not saved. A forecast can be made of it."""
    changed = copy.copy(policy)
    for name in changes.model_fields_set:
        setattr(changed, name, getattr(changes, name))
    for higher, lower in pairwise(_THRESHOLDS):
        if getattr(changed, lower) >= getattr(changed, higher):
            raise Invalid(
                f"{lower} ({getattr(changed, lower):g}) must be less than {higher} "
                f"({getattr(changed, higher):g}). Change one of the two.",
                field=lower if lower in changes.model_fields_set else higher,
            )
    return changed


def change_policy(changes: Settings, *, actor: Actor) -> Policy:
    """Memories follow it from the next run of decay."""
    require(actor, Capability.ADMIN)
    require_unpinned(actor)
    with tenant_transaction(actor.tenant.id):
        old = lock_policy(actor)
        new = proposed(old, changes)
        names = [name for name in Settings.model_fields if getattr(new, name) != getattr(old, name)]
        if set(names) - _NOT_ABOUT_FADING:
            new.applied_up_to = UUID(int=0)
        if names:
            new.save()
            values = {name: str(getattr(new, name)) for name in names}
            audit.record(actor, "policy.changed", new.id, **values)
    return new


def lock_policy(actor: Actor) -> Policy:
    """Once a change has returned, no batch is still at work under the old policy."""
    sql.rows(_LOCK, [str(actor.tenant.id)])
    return access.policy(actor)
