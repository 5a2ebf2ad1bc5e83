"""The hourly job that deletes what a tenant has kept for as long as it may."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from memories.actions import delete
from memories.models import Kind, Memory, Recall
from tenants import clock, jobs
from tenants.actions import purging
from tenants.actions.privacy import privacy_of
from tenants.actors import Actor
from tenants.models import AuditEntry, Job
from tenants.rls import tenant_transaction

_MESSAGES_PER_BATCH = 500


def run(job: Job, actor: Actor) -> jobs.Payload:
    deleted: Counter[str] = Counter(job.result or {})
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    while True:
        with tenant_transaction(actor.tenant.id):
            # The limits are read for each batch, so that lifting one stops the deleting.
            counts = next(filter(None, _batches(actor)), None)
        if counts is None:
            return dict(deleted)
        deleted += counts
        if time.monotonic() > turn_ends:
            raise jobs.Unfinished(dict(deleted))


def _batches(actor: Actor) -> Iterator[Counter[str]]:
    limits = privacy_of(actor)
    if limits.message_days:
        yield _delete_messages(_days_ago(limits.message_days), actor)
    for rows, days in [
        (Recall.objects, limits.recall_days),
        (AuditEntry.objects, limits.audit_days),
    ]:
        if days:
            old = rows.filter(tenant=actor.tenant.id, created_at__lt=_days_ago(days))
            yield purging.delete_batch(old)


def _delete_messages(before: datetime, actor: Actor) -> Counter[str]:
    old = Memory.objects.filter(tenant=actor.tenant.id, kind=Kind.MESSAGE, created_at__lt=before)
    batch = list(old.order_by("created_at").values_list("id", flat=True)[:_MESSAGES_PER_BATCH])
    delete.destroy(batch, "memory.outlived", actor=actor)
    return +Counter(messages=len(batch))


def _days_ago(days: int) -> datetime:
    return clock.now() - timedelta(days=days)
