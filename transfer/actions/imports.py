"""Starting, ending and deleting imports. The same file again resumes one that stopped short."""

import hashlib
import json
from datetime import timedelta
from typing import IO
from uuid import UUID

from django.db.models import QuerySet

from memories.access import destination
from tenants import access, audit, clock, jobs, limits, secret_keys, sql
from tenants.access import SubjectName
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Capability, Scope
from tenants.rls import tenant_transaction
from transfer.access.imports import Writers, import_for
from transfer.actions import import_uploads
from transfer.actions.import_files import Source
from transfer.import_options import ImportOptions
from transfer.models import Import
from transfer.storable import storable

JOB = "import"
KEPT_FOR = timedelta(days=30)
# What a batch changes.
PROGRESS = (
    *("format", "position", "progress", "imported", "skipped", "error_count", "errors"),
    *("analysis_at", "updated_at"),
)

_TAKE_TURNS = "SELECT pg_advisory_xact_lock(hashtextextended('imports ' || %s, 0))"


def start_upload(
    file: IO[bytes], source: Source, options: ImportOptions, *, actor: Actor
) -> Import:
    """Keep the file for a job. While that job is at work, the same upload gives the same import."""
    new = _draft(source, options, actor)
    with tenant_transaction(actor.tenant.id):
        record = _earlier(new) or new
        if record.job and record.is_under_way:
            return record
        _require_room(actor)
        if actor.pin or not options.dry_run:
            # Now and not with its first row, so that this user can be erased while the file waits.
            record.subject = subjects.ensure(access.subject_named(actor, options), actor=actor)
        payload: jobs.Payload = {"import": str(record.id)}
        record.job = jobs.enqueue(actor, JOB, payload, subject_id=record.subject_id)
        _begin(record, actor)
        import_uploads.keep(record, file)
    return record


def start_here(source: Source, options: ImportOptions, *, actor: Actor) -> Import:
    """For a caller that reads the file itself. A dry run's record is never saved."""
    record = _draft(source, options, actor)
    if not options.dry_run:
        with tenant_transaction(actor.tenant.id):
            record = _earlier(record) or record
            _begin(record, actor)
    return record


def _draft(source: Source, options: ImportOptions, actor: Actor) -> Import:
    access.require(actor, Capability.WRITE)
    if options.agent or options.group or options.scope != Scope.PRIVATE:
        destination(Writers(actor).writer(options.agent, options.scope), options, options)
    access.subject_named(actor, options)
    chosen = options.model_dump(mode="json")
    pin = actor.pin and actor.pin.subject_id
    identity = json.dumps([source.digest, source.name, chosen, actor.id, pin], default=str)
    return Import(
        tenant_id=actor.tenant.id,
        name=source.name,
        size=source.size,
        options=chosen,
        identity=hashlib.sha256(identity.encode()).hexdigest(),
        actor_kind=actor.kind,
        actor_name=actor.name,
        agent_id=actor.agent_id,
        person_id=actor.person_id,
    )


def _earlier(new: Import) -> Import | None:
    """The same import, if it did not get to the end."""
    sql.rows(_TAKE_TURNS, [str(new.tenant_id)])
    ours = Import.objects.filter(tenant=new.tenant_id, updated_at__gte=clock.now() - KEPT_FOR)
    same = ours.filter(identity=new.identity).exclude(finished_at__isnull=False, fault="")
    if earlier := same.select_for_update(no_key=True).first():
        earlier.name = new.name  # an erasure may have withheld it
    return earlier


def _unfinished(actor: Actor) -> QuerySet[Import]:
    return Import.objects.filter(tenant=actor.tenant.id, finished_at=None)


def _require_room(actor: Actor) -> None:
    if jobs.open_jobs(actor.tenant.id, JOB).count() >= limits.IMPORTS_WAITING:
        raise Conflict(
            f"This tenant has {limits.IMPORTS_WAITING} imports under way, which is the limit. "
            "Wait for one to end."
        )


def _begin(record: Import, actor: Actor) -> None:
    record.key_id, record.erased = actor.key_id, []
    record.updated_at = record.analysis_at = clock.now()
    record.finished_at, record.fault, record.fault_option = None, "", ""
    record.save()
    audit.record(actor, "import.started", record.id, size=record.size, position=record.position)


def end(record: Import, *, fault: str = "", option: str = "", actor: Actor) -> None:
    """Note the outcome and drop the file. Its position stays as the last batch left it."""
    record.finished_at = record.updated_at = clock.now()
    record.fault, record.fault_option = storable(fault), option
    record.progress = record.progress if fault else 1
    if record._state.adding:
        return
    fields = ("finished_at", "fault", "fault_option", "name", *PROGRESS)
    with tenant_transaction(record.tenant_id):
        # Not if another process has taken it further.
        ours = _unfinished(actor).filter(id=record.id, position__lte=record.position)
        if stored := ours.select_for_update(no_key=True).first():
            if stored.erased:
                record.withhold_quotations()
                record.withhold_name()
            record.erased = []
            record.save(update_fields=["erased", *fields])
            import_uploads.drop(record)
            audit.record(
                actor,
                "import.failed" if fault else "import.finished",
                record.id,
                dry_run=record.is_dry_run,
                imported=record.imported,
                skipped=record.skipped,
                errors=record.error_count,
            )


def delete_import(import_id: UUID, *, actor: Actor) -> None:
    """Stop it, and drop its file and its record. What it has stored stays."""
    access.require(actor, Capability.WRITE)
    with tenant_transaction(actor.tenant.id):
        record = import_for(actor, import_id)
        audit.record(actor, "import.deleted", record.id)
        import_uploads.drop(record)
        record.delete()


def delete_old(actor: Actor) -> None:
    """In the open transaction. Their reports quote their files."""
    old = Import.objects.filter(tenant=actor.tenant.id, updated_at__lt=clock.now() - KEPT_FOR)
    old.exclude(job__in=jobs.open_jobs(actor.tenant.id, JOB)).delete()


def erased_mark(subject: SubjectName) -> str:
    return _marks(subject)[0]


def was_erased(subject: SubjectName, record: Import) -> bool:
    return bool(record.erased) and any(mark in record.erased for mark in _marks(subject))


def _marks(subject: SubjectName) -> list[str]:
    return secret_keys.digests("erased subject", f"{subject.kind.value} {subject.name}")
