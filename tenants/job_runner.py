"""Claiming and running jobs. A handler may run more than once, so it must be safe to repeat."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Literal
from uuid import UUID

from django.conf import settings
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.module_loading import import_string

from tenants import authentication, clock, jobs, leases, locks, metrics, queues, tracing
from tenants.actors import Actor
from tenants.errors import Conflict, Problem, Unavailable
from tenants.models import Job, JobStatus
from tenants.models.jobs import OPEN
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

Handler = Callable[[Job, Actor], jobs.Payload]
Outcome = Literal["succeeded", "paused", "retried", "failed"]

# With the wait doubling from two seconds, a job has failed after about a minute.
MAX_ATTEMPTS = 6

_IS_FREE = "pg_try_advisory_xact_lock_shared(hashtextextended('jobs ' || %s, 0))"

_reserved_here: ContextVar[UUID | None] = ContextVar("reserved_tenant", default=None)


@contextmanager
def reserved(tenant_id: UUID) -> Iterator[None]:
    """Keep a tenant's jobs for this thread. If the process dies, the workers have them again."""
    with locks.held(f"jobs {tenant_id}", wait=True):
        token = _reserved_here.set(tenant_id)
        try:
            yield
        finally:
            _reserved_here.reset(token)


def run_next(tenant_id: UUID, served: Collection[str] = queues.ALL) -> bool:
    """Run the tenant's longest-waiting job of these queues, and say whether there was one."""
    return _take_turn(claim(tenant_id, served))


def run_here(job: Job) -> Job:
    """Give one job a turn, unless a worker has it, even in a suspended tenant. Gives its row."""
    with tenant_transaction(job.tenant_id):
        claimed = _claim(Job.objects.filter(id=job.id))
    _take_turn(claimed)
    with tenant_transaction(job.tenant_id):
        return Job.objects.get(id=job.id)


def _take_turn(job: Job | None) -> bool:
    if job is None:
        return False
    started = time.perf_counter()
    with tracing.job(str(job.id), job.request_id):
        outcome = _run(job)
        seconds = time.perf_counter() - started
        fields = {"kind": job.kind, "outcome": outcome, "ms": round(seconds * 1000, 1)}
        logger.info("A job had its turn.", extra={"fields": fields})
    metrics.JOB_TURNS.labels(job.kind, outcome).inc()
    metrics.JOB_SECONDS.labels(job.kind).observe(seconds)
    return True


def _run(job: Job) -> Outcome:
    lease = leases.Lease(job)
    if job.attempts > MAX_ATTEMPTS:
        return _fail(lease, "The worker stopped while running this job, on every attempt.")
    try:
        handler: Handler = import_string(settings.JOB_HANDLERS[job.kind])
        with lease.renewed():
            actor = authentication.system(job.tenant_id)
            tracing.note_tenant(actor.tenant.slug)
            result = handler(job, actor)
    except jobs.Unfinished as pause:
        due_at = clock.now() + pause.after
        # A long job fails by faults in a row, and not by all that it has ever met.
        attempts = job.attempts - 1 if pause.so_far == job.result else 0
        again = {"attempts": attempts, "due_at": due_at, "result": pause.so_far}
        lease.update(status=JobStatus.QUEUED, **again)
        return "paused"
    except Problem as problem:
        logger.warning("Attempt %d at %s: %s", job.attempts, job.kind, problem)
        return _fail(lease, str(problem), for_good=not isinstance(problem, Unavailable | Conflict))
    except Exception as error:
        logger.exception("Attempt %d at %s raised an error.", job.attempts, job.kind)
        # Its message might quote users' text.
        return _fail(
            lease, f"An internal error ({type(error).__name__}). The worker's log has more."
        )
    lease.update(status=JobStatus.SUCCEEDED, result=result, error="", finished_at=clock.now())
    return "succeeded"


def claim(tenant_id: UUID, served: Collection[str] = queues.ALL) -> Job | None:
    with tenant_transaction(tenant_id):
        rows = Job.objects.filter(queues.holding(served), tenant=tenant_id)
        if _reserved_here.get() != tenant_id:
            rows = rows.filter(RawSQL(_IS_FREE, [str(tenant_id)], BooleanField()))
        return _claim(rows.filter(tenant__suspended_at=None))


def _claim(rows: QuerySet[Job]) -> Job | None:
    now = clock.now()
    due = rows.filter(OPEN, due_at__lte=now).order_by("due_at")
    job = due.select_for_update(skip_locked=True, of=["self"]).first()
    if job is not None:
        job.status, job.due_at = JobStatus.RUNNING, now + leases.LEASE
        job.attempts += 1
        job.save(update_fields=["status", "attempts", "due_at"])
    return job


def _fail(lease: leases.Lease, reason: str, *, for_good: bool = False) -> Outcome:
    job = lease.job
    if for_good or job.attempts >= MAX_ATTEMPTS:
        lease.update(status=JobStatus.FAILED, error=reason, finished_at=clock.now())
        return "failed"
    backoff = timedelta(seconds=2**job.attempts)
    lease.update(status=JobStatus.QUEUED, error=reason, due_at=clock.now() + backoff)
    jobs.wake(job.tenant_id, queue=queues.of(job.kind), after=backoff)
    return "retried"
