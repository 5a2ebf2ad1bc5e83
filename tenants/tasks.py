import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from celery import shared_task
from django.conf import settings

from tenants import directory, job_runner, jobs, metric_totals, queues
from tenants.actions import projection_upkeep, tenant_deletion

_threads_of: Counter[UUID] = Counter()
_counting = threading.Lock()


@contextmanager
def _thread_for(tenant: UUID) -> Iterator[bool]:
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
def work(tenant_id: str, queue: str = queues.QUICK) -> None:
    """Run a tenant's due jobs. If it has its share of threads already, those will.

    So each thread takes from every queue of this worker, whichever of them woke it.
    """
    tenant, served = UUID(tenant_id), queues.served_here()
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    is_cut_short = False
    with _thread_for(tenant) as has_thread:
        while has_thread and not is_cut_short and job_runner.run_next(tenant, served):
            is_cut_short = time.monotonic() > turn_ends
    if is_cut_short:
        jobs.wake(tenant, queue=queue)
    metric_totals.flush()


@shared_task
def sweep() -> None:
    """Make up for wake-ups that the broker lost, and for workers that died."""
    for queue in queues.ALL:
        for tenant_id in jobs.tenants_with_due_jobs(queue):
            jobs.wake(tenant_id, queue=queue)


@shared_task
def schedule(kind: str, period_seconds: int) -> None:
    """Give every tenant that is not suspended this period's job of a kind."""
    for tenant_id in directory.active_tenant_ids():
        jobs.enqueue_for_period(tenant_id, kind, timedelta(seconds=period_seconds))


@shared_task
def tend_projections() -> None:
    projection_upkeep.tend_all()


@shared_task
def finish_deletions() -> None:
    has_more = [tenant_deletion.advance(each) for each in tenant_deletion.unfinished()]
    if any(has_more):
        jobs.send(tenant_deletion.TASK, queue=queues.PERIODIC)
