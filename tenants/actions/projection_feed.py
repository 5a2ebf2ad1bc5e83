"""The job that tells a store of one tenant's changes, and the check that it has heard of all."""

import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from functools import partial
from hashlib import blake2b
from uuid import UUID

from django.db.models import QuerySet

from tenants import clock, jobs, locks, projections, sql
from tenants.access import require_operator
from tenants.actors import Actor
from tenants.models import Job, Projection, ProjectionChange, ProjectionState
from tenants.projections import Document, StoreDown
from tenants.rls import tenant_transaction

JOB = "project"
CALL_SECONDS = 60
PROBE_SECONDS = 5
_BATCH = 1_000
_WHILE_DOWN = timedelta(seconds=10)
_LOWEST = UUID(int=0)

_NEXT_NUMBER = "SELECT nextval(pg_get_serial_sequence('tenants_projectionchange', 'id'))"

_left_alone_until: dict[UUID, datetime] = {}


def next_number() -> int:
    """Above the id of every change so far."""
    return int(sql.rows(_NEXT_NUMBER, [])[0][0])


def _changes(projection_id: UUID, actor: Actor) -> QuerySet[ProjectionChange]:
    return ProjectionChange.objects.filter(tenant=actor.tenant.id, projection=projection_id)


def _in_use() -> QuerySet[Projection]:
    return Projection.objects.exclude(state=ProjectionState.RETIRED)


def _sole_sender(projection_id: UUID, actor: Actor) -> AbstractContextManager[bool]:
    """With two, an older state could be written after a newer."""
    return locks.held(f"projection {projection_id} {actor.tenant.id}", wait=True)


def run(job: Job, actor: Actor) -> jobs.Payload:
    """An outage does not fail it. The lag shows that."""
    try:
        is_done = send(UUID(job.payload["projection"]), actor=actor)
    except StoreDown as reason:
        raise jobs.Unfinished({"waits": str(reason)}, after=_WHILE_DOWN) from None
    if not is_done:
        raise jobs.Unfinished({})
    return {}


def send(projection_id: UUID, *, actor: Actor) -> bool:
    """For one turn, and say whether all that was waiting has gone."""
    turn_ends, last = time.monotonic() + jobs.TURN_SECONDS, next_number()
    waiting = _changes(projection_id, actor).filter(id__lt=last).order_by("id")
    with _sole_sender(projection_id, actor):
        while time.monotonic() < turn_ends:
            with tenant_transaction(actor.tenant.id):
                batch = dict(waiting.values_list("id", "key")[:_BATCH])
            if not batch:
                return True
            if projection := _in_use().filter(id=projection_id).first():
                _write(projection, list(set(batch.values())), actor)
            with tenant_transaction(actor.tenant.id):
                waiting.filter(id__in=batch).delete()
    return False


def send_to_all(*, actor: Actor) -> bool:
    """Even to a store that has no URL here, which raises `StoreDown`: it still holds a copy."""
    return all(send(each.id, actor=actor) for each in _in_use())


def _write(projection: Projection, keys: list[UUID], actor: Actor) -> None:
    name = projection.store
    if name not in projections.configured():
        raise StoreDown(f"{name.upper()}_URL is not set for this worker.")
    _require_an_answer(projection)
    changes, store = dict.fromkeys(keys) | _documents(name, keys, actor), projections.store(name)
    version = next_number()
    projections.call(
        name, CALL_SECONDS, lambda: store.write(projection.id, actor.tenant.id, changes, version)
    )


def _require_an_answer(projection: Projection) -> None:
    """A store that hangs must not hold a thread for each tenant that has changes."""
    name = projection.store
    if (until := _left_alone_until.get(projection.id)) and clock.now() < until:
        raise StoreDown(f"{name} failed a moment ago.")
    try:
        projections.call(
            name, PROBE_SECONDS, partial(projections.store(name).exists, projection.id)
        )
    except StoreDown:
        _left_alone_until[projection.id] = clock.now() + _WHILE_DOWN
        raise


def _documents(name: str, keys: list[UUID], actor: Actor) -> dict[UUID, Document]:
    with tenant_transaction(actor.tenant.id):
        documents = projections.store(name).documents(keys)
    for document in documents.values():
        content = json.dumps(document, sort_keys=True).encode()
        document["digest"] = blake2b(content, digest_size=8).hexdigest()
    return documents


def holds_what_was_erased(asked_at: datetime, actor: Actor) -> bool:
    """An erasure is not done until every store has been told."""
    try:
        return not send_to_all(actor=actor)
    except StoreDown:
        return True


def drift(projection: Projection, *, repair: bool, actor: Actor) -> dict[str, int]:
    """Count the tenant's rows that a store lacks, holds wrongly or should not hold."""
    require_operator(actor)
    counts = {"missing": 0, "stale": 0, "extra": 0}
    for suspects in _differences(projection, actor):
        with _sole_sender(projection.id, actor):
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
        name, CALL_SECONDS, lambda: store.digests(projection.id, actor.tenant.id, after, limit)
    )


def _differences(projection: Projection, actor: Actor) -> Iterator[list[UUID]]:
    """A page at a time, from both sides in the order of their keys."""
    keys = projections.store(projection.store).KEYS
    page = f"SELECT key FROM ({keys}) AS every WHERE key > %(after)s ORDER BY key LIMIT {_BATCH}"
    after: UUID | None = _LOWEST
    while after is not None:
        with tenant_transaction(actor.tenant.id):
            ours = [key for (key,) in sql.rows(page, {"tenant": actor.tenant.id, "after": after})]
        true = {
            key: each["digest"] for key, each in _documents(projection.store, ours, actor).items()
        }
        held = _held(projection, after, _BATCH, actor)
        after = min((max(side) for side in (ours, held) if len(side) == _BATCH), default=None)
        covered = (key for key in {*true, *held} if after is None or key <= after)
        if differing := sorted(key for key in covered if true.get(key) != held.get(key)):
            yield differing


def _confirm(projection: Projection, suspects: list[UUID], actor: Actor) -> dict[UUID, str]:
    """While nothing is being sent. What was written during the comparison is lag, not drift."""
    held = _held(projection, UUID(int=suspects[0].int - 1), 2 * _BATCH, actor)
    true = _documents(projection.store, suspects, actor)
    with tenant_transaction(actor.tenant.id):
        waiting = _changes(projection.id, actor).filter(key__in=suspects)
        pending = set(waiting.values_list("key", flat=True))
    return {
        key: "extra" if key not in true else "missing" if key not in held else "stale"
        for key in suspects
        if key not in pending and true.get(key, {}).get("digest") != held.get(key)
    }
