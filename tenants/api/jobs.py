from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from pydantic import BaseModel, JsonValue

from tenants import access
from tenants.actions import jobs
from tenants.api.auth import Request
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.models import Job, JobStatus
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["jobs"])


class JobStarted(BaseModel):
    job_id: UUID


class JobOut(BaseModel):
    id: UUID
    kind: str
    status: JobStatus
    attempts: int
    error: str | None
    result: dict[str, JsonValue] | None
    created_at: datetime
    finished_at: datetime | None


def _job_out(job: Job) -> JobOut:
    out = JobOut.model_validate(job, from_attributes=True)
    out.error = job.error or None
    return out


@router.get("/jobs/{job_id}", response=JobOut)
def get_job(request: Request, job_id: UUID) -> HttpResponse:
    """The state of a job that this agent started. While it is retried, `error` says why."""
    with tenant_transaction(request.auth.tenant.id):
        return respond(_job_out(access.job(request.auth, job_id)))


@router.post("/jobs/{job_id}/retry", response={202: JobOut}, openapi_extra=WRITES_ONCE)
def retry_job(request: Request, job_id: UUID) -> HttpResponse:
    """Run a failed job again. It repeats nothing that it had finished."""
    return write_once(
        request, lambda: answer(_job_out(jobs.retry_job(job_id, actor=request.auth)), 202)
    )
