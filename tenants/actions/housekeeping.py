from datetime import timedelta

from django.conf import settings
from django.utils.module_loading import import_string

from tenants import clock, idempotency, jobs, uploads
from tenants.actions import deliveries, erasure
from tenants.actors import Actor
from tenants.models import IdempotencyRecord, Job
from tenants.rls import tenant_transaction

JOBS_KEPT_FOR = timedelta(days=30)


def run(job: Job, actor: Actor) -> jobs.Payload:
    """Delete bookkeeping that has served its time, and resume erasures that failed."""
    now = clock.now()
    with tenant_transaction(actor.tenant.id):
        answers, _ = IdempotencyRecord.objects.filter(
            tenant=actor.tenant.id, created_at__lte=now - idempotency.WINDOW
        ).delete()
        old_jobs, _ = Job.objects.filter(
            tenant=actor.tenant.id, finished_at__lte=now - JOBS_KEPT_FOR
        ).delete()
        for path in settings.ON_HOUSEKEEPING:
            import_string(path)(actor)
    erasure.resume_erasures(actor=actor)
    uploads.sweep(actor.tenant.id)
    old_deliveries = deliveries.prune(actor=actor)
    return {"idempotency_records": answers, "jobs": old_jobs, "deliveries": old_deliveries}
