"""Outside stores that hold a copy of some rows, and how a request consults one.

A store only proposes ids. They are read again from PostgreSQL, under the caller's access.
"""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, TypeVar
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone

from tenants import deadlines, directory
from tenants.models import Projection, ProjectionChange, ProjectionState
from tenants.rls import Crossing, across_tenants, tenant_rows

logger = logging.getLogger(__name__)

T = TypeVar("T")
Document = dict[str, Any]

# Someone is waiting, and PostgreSQL can answer. After a failure, a process rests from asking.
ASK_SECONDS = 0.5
REST_SECONDS = 5.0
# A request reads the rows that a store has yet to hear of. Past this many, it does without it.
MOST_PENDING = 1_000

_LIVE = f"""
    SELECT id, is_down, ARRAY(
        SELECT key FROM tenants_projectionchange WHERE tenant_id = %s AND projection = live.id
        LIMIT {MOST_PENDING + 1}
    ) FROM tenants_projection AS live WHERE store = %s AND state = 'live'
"""

_resting_until: dict[str, float] = {}


class StoreDown(Exception):
    """The message holds no address or password."""


class Store(Protocol):
    """A module. `KEYS` and `documents` read PostgreSQL, and the rest call the store."""

    KEYS: str  # SQL for the `key` of every row of `%(tenant)s`

    def documents(self, keys: Sequence[UUID]) -> dict[UUID, Document]:
        """What the store should hold, for those that still exist."""

    def create(self, projection: UUID) -> None: ...

    def exists(self, projection: UUID) -> bool: ...

    def drop(self, projection: UUID) -> None: ...

    def write(
        self, projection: UUID, tenant: UUID, changes: Mapping[UUID, Document | None], version: int
    ) -> None:
        """None deletes. On return, the next question sees it all."""

    def digests(self, projection: UUID, tenant: UUID, after: UUID, limit: int) -> dict[UUID, str]:
        """The `digest` of each document, in the order of their keys."""


def configured() -> list[str]:
    return [name for name in settings.PROJECTIONS if getattr(settings.CONFIG, f"{name}_url")]


def live(name: str) -> Projection | None:
    return Projection.objects.filter(store=name, state=ProjectionState.LIVE).first()


def store(name: str) -> Store:
    """Its client is imported only now: most installations have none."""
    found: Store = import_module(settings.PROJECTIONS[name])
    return found


def call(name: str, seconds: float, action: Callable[[], T]) -> T:
    """Any error is an outage: each client has its own, and lets its transport's through."""
    try:
        return deadlines.within(seconds, action)
    except Exception as error:
        raise StoreDown(f"{name} failed ({type(error).__name__}).") from error


class Consultation:
    """One request's use of a store, which may not be configured, or may be down."""

    def __init__(self, name: str, tenant_id: UUID) -> None:
        self._name, self._projection = name, None
        self.degraded: list[str] = []
        # Read before the store is: a change is struck off only once the store shows it.
        self.pending: list[UUID] = []
        if name not in configured():
            return
        self.degraded = [name]
        if time.monotonic() < _resting_until.get(name, 0):
            return
        for projection, is_down, pending in tenant_rows(tenant_id, _LIVE, [tenant_id, name]):
            if not is_down and len(pending) <= MOST_PENDING:
                self._projection, self.pending, self.degraded = projection, pending, []

    def ask(self, question: Callable[[Any, UUID], T]) -> T | None:
        """`question` is given the store's module and the projection. None if there is no answer."""
        if (projection := self._projection) is None:
            return None
        asked = store(self._name)
        try:
            return call(self._name, ASK_SECONDS, lambda: question(asked, projection))
        except StoreDown as reason:
            logger.warning("Answering from PostgreSQL alone: %s", reason)
            _resting_until[self._name] = time.monotonic() + REST_SECONDS
            self._projection, self.degraded = None, [self._name]
            return None


@dataclass(frozen=True)
class Lag:
    is_up: bool  # it has a live projection, which answered when last tried
    changes: int
    seconds: float


def lag(name: str) -> Lag:
    """Over all tenants but the suspended, whose jobs wait."""
    if (served := live(name)) is None:
        return Lag(False, 0, 0)
    suspended = directory.suspended_tenant_ids()
    with across_tenants(Crossing.PROJECTION_CHANGES):
        changes = ProjectionChange.objects.filter(projection=served.id)
        waiting = changes.exclude(tenant__in=suspended)
        count, oldest = waiting.aggregate(Count("id"), Min("created_at")).values()
    # The database's clock stamps a change, so this is not `clock.now`.
    seconds = (timezone.now() - oldest).total_seconds() if oldest else 0
    return Lag(not served.is_down, count, seconds)
