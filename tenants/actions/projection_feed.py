"""The job that tells a store of one tenant's changes."""

import json
import time
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from functools import partial
from hashlib import blake2b
from uuid import UUID

from django.db.models import QuerySet

from tenants import clock, jobs, locks, projections, sql
from tenants.actors import Actor
from tenants.models import Job, Projection, ProjectionChange, ProjectionState
from tenants.projections import Document, StoreDown
from tenants.rls import tenant_transaction

JOB = "project"
CALL_SECONDS = 60
PROBE_SECONDS = 5
_BATCH = 1_000
_WHILE_DOWN = timedelta(seconds=10)

_NEXT_NUMBER = "SELECT nextval(pg_get_serial_sequence('tenants_projectionchange', 'id'))"

_left_alone_until: dict[UUID, datetime] = {}


def next_number() -> int:
    """Above the id of every change so far."""
    return int(sql.rows(_NEXT_NUMBER, [])[0][0])


def changes_for(projection_id: UUID, actor: Actor) -> QuerySet[ProjectionChange]:
    return ProjectionChange.objects.filter(tenant=actor.tenant.id, projection=projection_id)


def _in_use() -> QuerySet[Projection]:
    return Projection.objects.exclude(state=ProjectionState.RETIRED)


def sole_sender(projection_id: UUID, actor: Actor) -> AbstractContextManager[bool]:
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
    waiting = changes_for(projection_id, actor).filter(id__lt=last).order_by("id")
    with sole_sender(projection_id, actor):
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
    changes, store = dict.fromkeys(keys) | documents_for(name, keys, actor), projections.store(name)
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


def documents_for(name: str, keys: list[UUID], actor: Actor) -> dict[UUID, Document]:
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
