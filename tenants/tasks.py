import time
from datetime import timedelta
from uuid import UUID

from celery import shared_task

from tenants import authentication, job_runner, jobs

# After this long a busy tenant goes to the back of the queue, so that others get a turn.
TURN_SECONDS = 5


@shared_task
def work(tenant_id: str) -> None:
    tenant = UUID(tenant_id)
    turn_ends = time.monotonic() + TURN_SECONDS
    while job_runner.run_next(tenant):
        if time.monotonic() > turn_ends:
            jobs.wake(tenant)
            return


@shared_task
def sweep() -> None:
    """Make up for wake-ups that the broker lost, and for workers that died."""
    for tenant_id in jobs.tenants_with_due_jobs():
        jobs.wake(tenant_id)


@shared_task
def schedule(kind: str, period_seconds: int) -> None:
    """Give every tenant this period's job of a kind."""
    for tenant_id in authentication.all_tenant_ids():
        jobs.enqueue_for_period(tenant_id, kind, timedelta(seconds=period_seconds))
