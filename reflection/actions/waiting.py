"""Finishing the work that follows a write, with or without a worker."""

import time
from datetime import timedelta
from uuid import UUID

from tenants import clock, job_runner
from tenants.errors import Unavailable
from tenants.models import Job
from tenants.models.jobs import OPEN
from tenants.rls import tenant_transaction

# Each may ask for the next.
_IN_TURN = (("read_document", "embed"), ("analyse",), ("compare", "learn"))
# Longer than a job's retries take to run out, or the lease of a dead worker.
_PATIENCE_SECONDS = 150
_PAUSE_SECONDS = 0.05


def finish_pending_work(tenant_id: UUID) -> None:
    """What is written meanwhile is not waited for, or a busy tenant would never be done."""
    for kinds in _IN_TURN:
        unfinished = Job.objects.filter(OPEN, tenant=tenant_id, kind__in=kinds)
        # One that was put off until a date is not pending.
        far_off = clock.now() + timedelta(seconds=_PATIENCE_SECONDS)
        unfinished = unfinished.exclude(attempts=0, due_at__gt=far_off)
        with tenant_transaction(tenant_id):
            last = unfinished.order_by("id").last()
        if last is None:
            continue
        waited_for = unfinished.filter(id__lte=last.id).order_by("id")
        progress, since = None, time.monotonic()
        while True:
            with tenant_transaction(tenant_id):
                # A worker that is alive moves `due_at` on as it renews its lease.
                first = waited_for.values_list("id", "due_at").first()
            if first is None:
                break
            if job_runner.run_next(tenant_id) or first != progress:
                progress, since = first, time.monotonic()
            elif time.monotonic() - since > _PATIENCE_SECONDS:
                raise Unavailable(
                    "The tenant's pending jobs are not being run. See `memorysite doctor`."
                )
            else:
                time.sleep(_PAUSE_SECONDS)
