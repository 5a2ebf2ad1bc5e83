from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from pydantic import BaseModel, JsonValue

from tenants import access
from tenants.api.auth import Request
from tenants.api.responses import respond
from tenants.api.routing import ServiceRouter
from tenants.models import JobStatus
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


@router.get("/jobs/{job_id}", response=JobOut)
def get_job(request: Request, job_id: UUID) -> HttpResponse:
    """The state of a job that this agent started. While it is retried, `error` says why."""
    with tenant_transaction(request.auth.tenant.id):
        job = access.job(request.auth, job_id)
    out = JobOut.model_validate(job, from_attributes=True)
    out.error = job.error or None
    return respond(out)
