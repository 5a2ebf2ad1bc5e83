"""Jobs and the audit log."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from pydantic import BaseModel, ConfigDict, Field

from tenants import access, oversight
from tenants.actions import jobs
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, paginate
from tenants.inputs import Name, Time
from tenants.models import ActorKind, Job, JobStatus
from tenants.rest.routing import Routes

routes = Routes("activity", needs=access.require_manager)

# A page that shows many rows leaves one entry, which lists them under one of these.
_LISTS_OF_TARGETS = ("memories", "documents", "entities", "recalls")


class PeriodQuery(PageQuery):
    since: Time | None = Field(None, description="Created at or after this time")
    until: Time | None = Field(None, description="Created before this time")

    def period(self, actor: Actor) -> Q:
        since = actor.tenant.instant(self.since, field="since")
        until = actor.tenant.instant(self.until, field="until")
        return (Q(created_at__gte=since) if since else Q()) & (
            Q(created_at__lt=until) if until else Q()
        )


class JobQuery(PeriodQuery):
    status: JobStatus | None = None
    kind: Name | None = None


class AuditQuery(PeriodQuery):
    action: Name | None = Field(None, description="How it begins: `key.` or `key.created`")
    actor_kind: ActorKind | None = None
    actor_id: UUID | None = None
    target_id: UUID | None = Field(None, description="What was changed or read")


class JobOut(BaseModel):
    id: UUID
    kind: str
    status: JobStatus
    attempts: int
    error: str | None
    agent_id: UUID | None = Field(description="The agent that asked for it")
    payload: dict[str, Any]
    result: dict[str, Any] | None
    created_at: datetime
    finished_at: datetime | None

    @classmethod
    def of(cls, job: Job) -> "JobOut":
        return cls.model_validate(vars(job) | {"error": job.error or None})


class Retried(BaseModel):
    count: int


class AuditOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    action: str
    actor_kind: ActorKind
    actor_id: UUID | None
    actor_name: str
    key_id: UUID | None
    target_id: UUID | None
    details: dict[str, Any]
    created_at: datetime


@routes.get("jobs/")
def list_jobs(actor: Actor, query: JobQuery) -> Page[JobOut]:
    exact = query.model_dump(include={"status", "kind"}, exclude_none=True)
    return paginate(oversight.jobs(actor).filter(query.period(actor), **exact), query, JobOut.of)


@routes.get("jobs/<uuid:job_id>/")
def get_job(actor: Actor, job_id: UUID) -> JobOut:
    rows = oversight.jobs(actor).filter(id=job_id)
    return JobOut.of(access.one(rows, "There is no job with this id."))


@routes.post("jobs/<uuid:job_id>/retry/", status=202)
def retry_job(actor: Actor, job_id: UUID) -> JobOut:
    """Run a failed job again. It repeats nothing that it had finished."""
    return JobOut.of(jobs.retry_job(get_job(actor, job_id).id, actor=actor))


@routes.post("jobs/retry/", status=202)
def retry_failed_jobs(actor: Actor) -> Retried:
    return Retried(count=jobs.retry_failed_jobs(actor=actor))


@routes.get("audit/")
def list_audit_entries(actor: Actor, query: AuditQuery) -> Page[AuditOut]:
    """Who changed what, and who read what is private. It holds ids, never users' text."""
    exact = query.model_dump(include={"actor_kind", "actor_id"}, exclude_none=True)
    rows = oversight.audit_entries(actor).filter(query.period(actor), **exact)
    if query.action:
        rows = rows.filter(action__startswith=query.action)
    if target := query.target_id:
        listed = [Q(details__contains={name: [str(target)]}) for name in _LISTS_OF_TARGETS]
        rows = rows.filter(Q(Q(target_id=target), *listed, _connector=Q.OR))
    return paginate(rows, query, AuditOut.model_validate)
