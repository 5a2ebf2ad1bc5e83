"""Erasing one subject. Each table says how, in its `erasure`; this module follows them."""

from collections import Counter
from datetime import timedelta
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.utils.module_loading import import_string

from tenants import access, audit, jobs, uploads
from tenants.actions import purging
from tenants.actors import Actor
from tenants.models import (
    ApiKey,
    Capability,
    ErasedBy,
    IdempotencyRecord,
    Job,
    Subject,
    SubjectKind,
    UserGroupMember,
)
from tenants.rls import tenant_transaction

JOB = "erase"
_BETWEEN_LOOKS = timedelta(seconds=5)


def erase_subject(kind: SubjectKind, name: str, *, actor: Actor) -> Job:
    """Hide all that is about a subject at once, and start the job that deletes it."""
    access.require(actor, Capability.ADMIN)
    with tenant_transaction(actor.tenant.id):
        # First, since the work that these wait for may itself be waiting for the subject.
        deleted: Counter[str] = Counter()
        for path in settings.ON_ERASURE:
            deleted += import_string(path)(access.SubjectName(kind, name), actor)
        subject = access.subject(actor, kind, name, lock=True)
        subject.name = None
        subject.save(update_fields=["name"])
        # These would still lead to the subject without its name.
        for model in (ApiKey, IdempotencyRecord, UserGroupMember):
            deleted += purging.delete(
                model._default_manager.filter(model.erasure.rows_of(subject.id))
            )
        deleted += purging.delete(subject.members.all())
        audit.record(actor, "subject.erasure_requested", subject.id, kind=kind)
        job = jobs.enqueue(actor, JOB, {"subject": str(subject.id)})
        if deleted:
            job.result = {"deleted": dict(deleted)}
            job.save(update_fields=["result"])
        return job


def resume_erasures(*, actor: Actor) -> None:
    """Start again every erasure whose job has failed."""
    with tenant_transaction(actor.tenant.id):
        under_way = {job.payload["subject"] for job in jobs.open_jobs(actor.tenant.id, JOB)}
        for subject in Subject.objects.filter(tenant=actor.tenant.id, name=None):
            if str(subject.id) not in under_way:
                jobs.enqueue(actor, JOB, {"subject": str(subject.id)})


def run(job: Job, actor: Actor) -> jobs.Payload:
    subject_id = UUID(job.payload["subject"])
    deleted: Counter[str] = Counter((job.result or {}).get("deleted", {}))
    rules = {
        model: rule
        for model in apps.get_models()
        if isinstance(rule := getattr(model, "erasure", None), ErasedBy)
    }
    for model in purging.in_order(rules):
        theirs = rules[model].rows_of(subject_id)
        rows = model._default_manager.filter(theirs, tenant=actor.tenant.id)
        while True:
            with tenant_transaction(actor.tenant.id):
                if not (counts := purging.delete_batch(rows)):
                    break
                deleted += counts
                # With the rows, so that the receipt is right though the worker be killed.
                Job.objects.filter(id=job.id).update(result={"deleted": deleted})
    result: jobs.Payload = {"deleted": dict(deleted)}
    is_held = any(import_string(p)(job.created_at, actor) for p in settings.ERASURE_WAITS_WHILE)
    if is_held or not uploads.is_swept(actor.tenant.id):
        raise jobs.Unfinished(result, after=_BETWEEN_LOOKS)
    with tenant_transaction(actor.tenant.id):
        audit.record(actor, "subject.erased", subject_id, rows=deleted.total())
    return result
