from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from reflection.access import runs as access
from reflection.actions import runs, schedules
from reflection.models import Run, RunKind
from reflection.reports import Report
from reflection.schedules import Schedule
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import Input
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["reflection"])


class RunQuery(PageQuery):
    kind: RunKind | None = None


class NewRun(Input):
    kind: RunKind = RunKind.REFLECT


class Requested(BaseModel):
    job_id: UUID = Field(description="Its result is the report")


class RunOut(BaseModel):
    id: UUID
    kind: RunKind
    started_by: str
    created_at: datetime
    finished_at: datetime | None
    stage: str | None = Field(description="Where an unfinished one has got to")
    seconds: float
    report: Report | None


class Schedules(BaseModel):
    reflect: Schedule
    decay: Schedule


def run_out(run: Run) -> RunOut:
    return RunOut(
        id=run.id,
        kind=RunKind(run.kind),
        started_by=run.started_by,
        created_at=run.created_at,
        finished_at=run.finished_at,
        stage=run.stage or None,
        seconds=round(run.seconds, 3),
        report=Report(**run.report) if run.finished_at else None,
    )


def schedules_out(actor: Actor) -> Schedules:
    return Schedules(**{kind.value: schedules.schedule_of(kind, actor=actor) for kind in RunKind})


@router.get("/runs", response=Page[RunOut])
def list_runs(request: Request, query: Query[RunQuery]) -> HttpResponse:
    """Runs of reflection and of decay, with their reports, newest first."""
    rows = access.runs(request.auth)
    with tenant_transaction(request.auth.tenant.id):
        return respond(
            paginate(rows.filter(kind=query.kind) if query.kind else rows, query, run_out)
        )


@router.post("/runs", response={202: Requested}, openapi_extra=WRITES_ONCE)
def request_run(request: Request, body: NewRun) -> HttpResponse:
    """Run reflection, or decay alone, now."""

    def write() -> Answer:
        return answer(Requested(job_id=runs.request_run(body.kind, actor=request.auth).id), 202)

    return write_once(request, write)


@router.get("/schedules", response=Schedules)
def get_schedules(request: Request) -> HttpResponse:
    """When reflection and decay run."""
    return respond(schedules_out(request.auth))


@router.put("/schedules/{kind}", response=Schedule)
def set_schedule(request: Request, kind: RunKind, body: Schedule) -> HttpResponse:
    """Replace one schedule."""
    return respond(schedules.set_schedule(kind, body, actor=request.auth))
