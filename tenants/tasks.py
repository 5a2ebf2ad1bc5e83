import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.conf import settings

from tenants import authentication, job_runner, jobs

_threads_of: Counter[UUID] = Counter()
_counting = threading.Lock()


@contextmanager
def _seat(tenant: UUID) -> Iterator[bool]:
    """Whether a tenant may have this thread. One is always left for the others."""
    with _counting:
        _threads_of[tenant] += 1
        is_free = _threads_of[tenant] <= max(settings.CONFIG.worker_threads - 1, 1)
    try:
        yield is_free
    finally:
        with _counting:
            _threads_of[tenant] -= 1


@shared_task
def work(tenant_id: str) -> None:
    """Run a tenant's due jobs. With no seat, those of its threads that have one will."""
    tenant = UUID(tenant_id)
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    with _seat(tenant) as is_seated:
        while is_seated and job_runner.run_next(tenant):
            if time.monotonic() > turn_ends:
                break
        else:
            return
    jobs.wake(tenant)


@shared_task
def sweep() -> None:
    """Make up for wake-ups that the broker lost, and for workers that died."""
    for tenant_id in jobs.tenants_with_due_jobs():
        jobs.wake(tenant_id)


@shared_task
def schedule(kind: str, period_seconds: int) -> None:
    """Give every tenant that is not suspended this period's job of a kind."""
    for tenant_id in authentication.active_tenant_ids():
        jobs.enqueue_for_period(tenant_id, kind, timedelta(seconds=period_seconds))
