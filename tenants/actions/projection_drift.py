"""The check that a store has heard of all of one tenant's changes."""

from collections.abc import Iterator
from uuid import UUID

from tenants import projections, sql
from tenants.access import require_operator
from tenants.actions import projection_feed as feed
from tenants.actors import Actor
from tenants.models import Projection, ProjectionChange
from tenants.rls import tenant_transaction

_BATCH = 1_000
_LOWEST = UUID(int=0)


def drift(projection: Projection, *, repair: bool, actor: Actor) -> dict[str, int]:
    """Count the tenant's rows that a store lacks, holds wrongly or should not hold."""
    require_operator(actor)
    counts = {"missing": 0, "stale": 0, "extra": 0}
    for suspects in _differences(projection, actor):
        with feed.sole_sender(projection.id, actor):
            faults = _confirm(projection, suspects, actor)
        for fault in faults.values():
            counts[fault] += 1
        if repair:
            with tenant_transaction(actor.tenant.id):
                ProjectionChange.objects.bulk_create(
                    ProjectionChange(tenant_id=actor.tenant.id, projection=projection.id, key=key)
                    for key in faults
                )
    return counts


def _held(projection: Projection, after: UUID, limit: int, actor: Actor) -> dict[UUID, str]:
    name, store = projection.store, projections.store(projection.store)
    return projections.call(
        name, feed.CALL_SECONDS, lambda: store.digests(projection.id, actor.tenant.id, after, limit)
    )


def _differences(projection: Projection, actor: Actor) -> Iterator[list[UUID]]:
    """A page at a time, from both sides in the order of their keys."""
    keys = projections.store(projection.store).KEYS
    page = f"SELECT key FROM ({keys}) AS every WHERE key > %(after)s ORDER BY key LIMIT {_BATCH}"
    after: UUID | None = _LOWEST
    while after is not None:
        with tenant_transaction(actor.tenant.id):
            ours = [key for (key,) in sql.rows(page, {"tenant": actor.tenant.id, "after": after})]
        documents = feed.documents_for(projection.store, ours, actor)
        true = {key: each["digest"] for key, each in documents.items()}
        held = _held(projection, after, _BATCH, actor)
        after = min((max(side) for side in (ours, held) if len(side) == _BATCH), default=None)
        covered = (key for key in {*true, *held} if after is None or key <= after)
        if differing := sorted(key for key in covered if true.get(key) != held.get(key)):
            yield differing


def _confirm(projection: Projection, suspects: list[UUID], actor: Actor) -> dict[UUID, str]:
    """While nothing is being sent. What was written during the comparison is lag, not drift."""
    held = _held(projection, UUID(int=suspects[0].int - 1), 2 * _BATCH, actor)
    true = feed.documents_for(projection.store, suspects, actor)
    with tenant_transaction(actor.tenant.id):
        waiting = feed.changes_for(projection.id, actor).filter(key__in=suspects)
        pending = set(waiting.values_list("key", flat=True))
    return {
        key: "extra" if key not in true else "missing" if key not in held else "stale"
        for key in suspects
        if key not in pending and true.get(key, {}).get("digest") != held.get(key)
    }
