"""Putting work in the job table. The row is the truth; the broker only wakes a worker."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Least
from psycopg.errors import Diagnostic
from pydantic import JsonValue

from tenants import clock, directory, queues, tracing
from tenants.actors import Actor
from tenants.models import Job, JobStatus
from tenants.models.jobs import OPEN
from tenants.rls import Crossing, across_tenants, tenant_transaction

logger = logging.getLogger(__name__)

Payload = dict[str, JsonValue]

# After this long a busy tenant, or a long job, goes to the back of the queue.
TURN_SECONDS = 5
# The notice of a trigger that has added a job, with the tenant as its detail.
_JOB_ADDED = "MSJ01"


class Unfinished(Exception):
    """A handler's way to give others a turn. It is called again, with this as `job.result`."""

    def __init__(self, so_far: Payload, *, after: timedelta = timedelta(0)) -> None:
        self.so_far, self.after = so_far, after


def enqueue(
    actor: Actor,
    kind: str,
    payload: Payload | None = None,
    *,
    subject_id: UUID | None = None,
    after: timedelta = timedelta(0),
) -> Job:
    """Add a job to the current transaction. `kind` names a handler in settings.JOB_HANDLERS."""
    job = Job.objects.create(
        tenant_id=actor.tenant.id,
        kind=kind,
        payload=payload or {},
        agent_id=actor.agent_id,
        subject_id=subject_id,
        due_at=clock.now() + after,
        request_id=tracing.request_id(),
    )
    if not after:  # the sweep finds the others when their time comes
        transaction.on_commit(partial(wake, actor.tenant.id, queue=queues.of(kind)))
    return job


def enqueue_once(
    actor: Actor, kind: str, payload: Payload, *, subject_id: UUID | None, after: timedelta
) -> None:
    """Like `enqueue`, but the same job, if it has not started, is brought forward instead."""
    waiting = open_jobs(actor.tenant.id, kind).filter(attempts=0, payload=payload)
    if not waiting.update(due_at=Least("due_at", clock.now() + after)):
        enqueue(actor, kind, payload, subject_id=subject_id, after=after)
    elif not after:
        transaction.on_commit(partial(wake, actor.tenant.id, queue=queues.of(kind)))


def enqueue_for_period(tenant_id: UUID, kind: str, length: timedelta) -> None:
    """Add the current period's run, unless it exists: two Beats then do no harm."""
    now = clock.now()
    period = now - (now - datetime.fromtimestamp(0, UTC)) % length
    with tenant_transaction(tenant_id):
        run = Job(tenant_id=tenant_id, kind=kind, period=period)
        Job.objects.bulk_create([run], ignore_conflicts=True)
        transaction.on_commit(partial(wake, tenant_id, queue=queues.of(kind)))


def open_jobs(tenant_id: UUID, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(OPEN, tenant=tenant_id, kind=kind)


def wake(tenant_id: UUID, *, queue: str = queues.QUICK, after: timedelta | None = None) -> None:
    send("tenants.tasks.work", str(tenant_id), queue, queue=queue, after=after)


def send(task: str, *arguments: str, queue: str, after: timedelta | None = None) -> None:
    """For a task that Beat also starts, so that losing this message only delays it."""
    try:
        current_app.send_task(
            task,
            list(arguments),
            queue=queue,
            countdown=after.total_seconds() if after else None,
            retry=False,
        )
    except Exception as error:
        # The write is committed, so the caller must not be told that it failed.
        logger.warning("The broker is unreachable, so a job waits for the sweep: %s", error)


def wake_everywhere(tenant_id: UUID) -> None:
    for queue in queues.ALL:
        wake(tenant_id, queue=queue)


def wake_for_triggers(connection: BaseDatabaseWrapper, **_: object) -> None:
    """Have a new connection wake a worker for the jobs that triggers add, as `enqueue` does."""

    def on_notice(notice: Diagnostic) -> None:
        if notice.sqlstate == _JOB_ADDED and connection.in_atomic_block:
            connection.on_commit(partial(wake, UUID(notice.message_detail)))

    connection.connection.add_notice_handler(on_notice)


def tenants_with_due_jobs(queue: str | None = None) -> list[UUID]:
    suspended = directory.suspended_tenant_ids()
    with across_tenants(Crossing.JOBS):
        due = _of(queue).filter(OPEN, due_at__lte=clock.now()).exclude(tenant__in=suspended)
        return list(due.values_list("tenant_id", flat=True).distinct())


def _of(queue: str | None) -> QuerySet[Job]:
    return Job.objects.filter(queues.holding([queue] if queue else queues.ALL))


@dataclass(frozen=True)
class Backlog:
    queued: int
    running: int
    failed: int
    oldest_queued_seconds: float | None


def backlog(queue: str | None = None) -> Backlog:
    """Counts over all tenants, for the operator. A suspended tenant's jobs are never late."""
    now = clock.now()
    could_run = Q(due_at__lte=now) & ~Q(tenant__in=directory.suspended_tenant_ids())
    with across_tenants(Crossing.JOBS):
        # Each half has an index, which leaves out the many that have succeeded.
        unsettled = _of(queue).filter(OPEN | Q(status=JobStatus.FAILED))
        counts = unsettled.aggregate(
            queued=Count("id", filter=Q(status=JobStatus.QUEUED)),
            running=Count("id", filter=Q(status=JobStatus.RUNNING)),
            failed=Count("id", filter=Q(status=JobStatus.FAILED)),
            oldest=Min("due_at", filter=Q(could_run, status=JobStatus.QUEUED)),
        )
    oldest = counts.pop("oldest")
    return Backlog(**counts, oldest_queued_seconds=oldest and (now - oldest).total_seconds())
