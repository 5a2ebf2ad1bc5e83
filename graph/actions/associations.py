"""Strengthening associations, pruning those that faded, and dropping those that lost an end."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from graph.models import Association
from tenants import clock, sql
from tenants.actors import Actor

_PRUNED_AT_ONCE = 2_000
_LOCK = """
    SELECT association.id, first_id, second_id, strength, strengthened_at, co_recalls, potentiated,
        clustered_at
    FROM unnest(%s::uuid[], %s::uuid[]) AS pair (one, other), LATERAL (
        SELECT * FROM graph_association WHERE first_id = one AND second_id = other FOR UPDATE
    ) AS association
"""
_READ = ("id", "first_id", "second_id", "strength", "strengthened_at", "co_recalls", "potentiated")
_WRITTEN = ["strength", "strengthened_at", "co_recalls", "potentiated", "clustered_at", "prune_at"]


class CoRecall(NamedTuple):
    # The lesser id first.
    pair: tuple[UUID, UUID]
    at: datetime
    taken_back: bool = False


def learn(co_recalls: Sequence[CoRecall], *, actor: Actor) -> int:
    """Apply them in order, and say how many became potentiated. Both ends must be locked."""
    if not co_recalls:
        return 0
    rows = _locked({each.pair for each in co_recalls}, actor)
    potentiated_before = sum(row.potentiated for row in rows.values())
    for pair, at, taken_back in co_recalls:
        row = rows.get(pair)
        if not taken_back:
            row = rows[pair] = row or _unsaved(pair, at, actor)
            row.bond = row.bond.strengthened(at)
        elif row:
            row.bond = row.bond.taken_back()
    kept = [row for row in rows.values() if row.co_recalls or row.potentiated]
    Association.objects.bulk_create(
        kept, update_conflicts=True, unique_fields=["first", "second"], update_fields=_WRITTEN
    )
    if spent := {row.id for row in rows.values()} - {row.id for row in kept}:
        Association.objects.filter(id__in=spent).delete()
    return sum(row.potentiated for row in kept) - potentiated_before


def _locked(pairs: set[tuple[UUID, UUID]], actor: Actor) -> dict[tuple[UUID, UUID], Association]:
    ends = [list(column) for column in zip(*sorted(pairs), strict=True)]
    rows = (
        Association(
            tenant_id=actor.tenant.id, clustered_at=at, **dict(zip(_READ, values, strict=True))
        )
        for *values, at in sql.rows(_LOCK, ends)
    )
    return {(row.first_id, row.second_id): row for row in rows}


def _unsaved(pair: tuple[UUID, UUID], at: datetime, actor: Actor) -> Association:
    first, second = pair
    return Association(
        tenant_id=actor.tenant.id, first_id=first, second_id=second, strength=0, strengthened_at=at
    )


class Pruning(NamedTuple):
    examined: int
    pruned: int


def prune(*, actor: Actor) -> Pruning:
    """One batch of those that are due. One that is not yet faint is given a later time."""
    now = clock.now()
    due = Association.objects.filter(tenant=actor.tenant.id, potentiated=False, prune_at__lte=now)
    rows = list(due.select_for_update(skip_locked=True)[:_PRUNED_AT_ONCE])
    for row in rows:
        row.prune_at = row.bond.gone_at()
    Association.objects.bulk_update([row for row in rows if row.prune_at > now], ["prune_at"])
    if faded := [row.id for row in rows if row.prune_at <= now]:
        Association.objects.filter(id__in=faded).delete()
    return Pruning(len(rows), len(faded))


def on_withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    """What was learned of another text, or in another space, says nothing of them now."""
    Association.objects.filter(Q(first__in=memory_ids) | Q(second__in=memory_ids)).delete()
