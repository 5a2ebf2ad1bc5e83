"""Building a projection beside the live one, swapping them, and seeing that each is fed.

Each call of `tend` takes the steps that are ready, so a killed process loses no progress.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from uuid import UUID

from django.db import transaction

from tenants import authentication, directory, jobs, locks, projections, sql
from tenants.actions import projection_feed
from tenants.models import Projection, ProjectionChange, ProjectionState
from tenants.projections import StoreDown
from tenants.rls import Crossing, across_tenants, tenant_transaction

T = TypeVar("T")

_BEING_BUILT = (ProjectionState.NEW, ProjectionState.FILLING)
_TRANSACTIONS = """
    SELECT pg_snapshot_xmin(pg_current_snapshot())::text::int8, pg_current_xact_id()::text::int8
"""
_NOTE_ALL = """
    INSERT INTO tenants_projectionchange (tenant_id, projection, key)
    SELECT %(tenant)s, %(projection)s, key FROM ({keys}) AS every
"""


def rebuild(name: str) -> Projection:
    """Start a new projection, unless one is being built."""
    with locks.held(f"projections of {name}", wait=True):
        return _being_built(name) or _begin(name)


def retire(name: str) -> None:
    """Stop noting changes for a store. If it is configured, `tend` empties it and builds anew."""
    Projection.objects.filter(store=name).update(state=ProjectionState.RETIRED)


def tend(name: str) -> None:
    """Raises `StoreDown`, having noted that for every process."""
    with locks.held(f"projections of {name}", wait=False) as is_ours:
        if not is_ours:
            return
        live = Projection.objects.filter(store=name, state=ProjectionState.LIVE)
        is_sound = False
        try:
            is_sound = any(_exists(each) for each in live)
        finally:
            live.filter(is_down=is_sound).update(is_down=not is_sound)
        building = _being_built(name)
        if building and not _exists(building):
            _change(building, state=ProjectionState.RETIRED)
            building = None
        if building or not is_sound:
            _advance(building or _begin(name))
        for retired in Projection.objects.filter(store=name, state=ProjectionState.RETIRED):
            _call(retired, projections.store(name).drop)
            retired.delete()


def tend_all() -> None:
    for name in projections.configured():
        with suppress(StoreDown):
            tend(name)
    for tenant_id, projection_id in behind():
        with tenant_transaction(tenant_id):
            payload: jobs.Payload = {"projection": str(projection_id)}
            if not jobs.open_jobs(tenant_id, projection_feed.JOB).filter(payload=payload).exists():
                jobs.enqueue(authentication.system(tenant_id), projection_feed.JOB, payload)


def behind(**conditions: object) -> list[tuple[UUID, UUID]]:
    """Tenants and projections with changes to send. A suspended tenant's wait."""
    suspended = directory.suspended_tenant_ids()
    with across_tenants(Crossing.PROJECTION_CHANGES):
        waiting = ProjectionChange.objects.filter(**conditions).exclude(tenant__in=suspended)
        return list(waiting.values_list("tenant", "projection").distinct())


def _being_built(name: str) -> Projection | None:
    return Projection.objects.filter(store=name, state__in=_BEING_BUILT).first()


def _call(
    projection: Projection,
    action: Callable[[UUID], T],
    seconds: float = projection_feed.CALL_SECONDS,
) -> T:
    return projections.call(projection.store, seconds, lambda: action(projection.id))


def _exists(projection: Projection) -> bool:
    return _call(
        projection, projections.store(projection.store).exists, projection_feed.PROBE_SECONDS
    )


def _change(projection: Projection, **fields: object) -> None:
    Projection.objects.filter(id=projection.id).update(**fields)
    projection.refresh_from_db()


def _begin(name: str) -> Projection:
    projection = Projection(store=name)
    _exists(projection)  # so that a store which is down holds this process for seconds only
    _call(projection, projections.store(name).create)
    projection.save()
    return projection


def _advance(projection: Projection) -> None:
    if projection.first_transaction is None:
        _change(projection, first_transaction=sql.rows(_TRANSACTIONS, [])[0][1])
    oldest_running = sql.rows(_TRANSACTIONS, [])[0][0]
    if projection.state == ProjectionState.NEW and oldest_running > projection.first_transaction:
        note_all = _NOTE_ALL.format(keys=projections.store(projection.store).KEYS)
        for tenant_id in directory.all_tenant_ids():
            with tenant_transaction(tenant_id):
                sql.rows(note_all, {"tenant": tenant_id, "projection": projection.id})
        _change(
            projection, state=ProjectionState.FILLING, last_change=projection_feed.next_number()
        )
    if projection.state == ProjectionState.FILLING and not behind(
        projection=projection.id, id__lt=projection.last_change
    ):
        with transaction.atomic():
            live = Projection.objects.filter(store=projection.store, state=ProjectionState.LIVE)
            live.update(state=ProjectionState.RETIRED)
            _change(projection, state=ProjectionState.LIVE)
