"""The job that reads an uploaded file."""

import time
from contextlib import closing

from tenants import jobs
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.models import Job
from tenants.rls import tenant_transaction
from transfer.access.imports import imports
from transfer.actions import import_run, import_uploads
from transfer.models import Import

# Each turn must fetch the file and find its place again. That is then a fifth of the work at most.
_WORK_PER_SEEKING = 4


def run(job: Job, actor: Actor) -> jobs.Payload:
    with tenant_transaction(actor.tenant.id):
        record = imports(actor).filter(job=job.id).first()
    if record is None:
        return {"superseded": True}
    if record.finished_at is None:
        _take_turn(record)
    if record.fault:
        # The fault may quote the file, and a job's row holds no users' text.
        raise Invalid(f"The import stopped. GET /v1/imports/{record.id} or the console says why.")
    return _counts(record)


def _take_turn(record: Import) -> None:
    began = time.monotonic()
    with import_uploads.fetched(record) as path, closing(import_run.steps(record, path)) as steps:
        next(steps, None)
        seeking = time.monotonic() - began
        turn_ends = time.monotonic() + max(jobs.TURN_SECONDS, _WORK_PER_SEEKING * seeking)
        for _ in steps:
            if time.monotonic() > turn_ends:
                raise jobs.Unfinished(_counts(record))


def _counts(record: Import) -> jobs.Payload:
    return {
        "import_id": str(record.id),
        "progress": record.progress,
        "imported": record.imported,
        "skipped": record.skipped,
        "error_count": record.error_count,
    }
