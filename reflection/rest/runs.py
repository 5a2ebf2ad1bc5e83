from uuid import UUID

from memories.rest.places import SubjectQuery
from reflection.access import consolidation
from reflection.access import runs as access
from reflection.access.conflicts import require_reviewer
from reflection.actions import runs, schedules
from reflection.api.consolidation import ConsolidationOut, consolidation_out
from reflection.api.runs import (
    NewRun,
    Requested,
    RunOut,
    RunQuery,
    Schedules,
    run_out,
    schedules_out,
)
from reflection.models import RunKind
from reflection.schedules import Schedule
from tenants.access import require_manager
from tenants.actors import Actor
from tenants.api.paging import Page, paginate
from tenants.rest.parsing import Changes
from tenants.rest.routing import Routes

routes = Routes("reflection", needs=require_manager)


class ScheduleChanges(Changes):
    reflect: Schedule | None = None
    decay: Schedule | None = None


@routes.get("runs/", needs=require_reviewer)
def list_runs(actor: Actor, query: RunQuery) -> Page[RunOut]:
    """Runs of reflection and of decay, with their reports."""
    exact = query.model_dump(include={"kind"}, exclude_none=True)
    return paginate(access.runs(actor).filter(**exact), query, run_out)


@routes.get("runs/<uuid:run_id>/", needs=require_reviewer)
def get_run(actor: Actor, run_id: UUID) -> RunOut:
    return run_out(access.run_for(actor, run_id))


@routes.post("runs/", status=202)
def run_now(actor: Actor, body: NewRun) -> Requested:
    """Run reflection, or decay alone, unless such a run is under way."""
    return Requested(job_id=runs.request_run(body.kind, actor=actor).id)


@routes.get("consolidations/", needs=require_reviewer)
def list_consolidations(actor: Actor, query: SubjectQuery) -> Page[ConsolidationOut]:
    """The clusters that were summarised, with their measures."""
    return paginate(
        consolidation.consolidations(actor).filter(query.about(actor)), query, consolidation_out
    )


@routes.get("schedules/")
def get_schedules(actor: Actor) -> Schedules:
    return schedules_out(actor)


@routes.patch("schedules/")
def set_schedules(actor: Actor, body: ScheduleChanges) -> Schedules:
    """Each schedule that is given is replaced whole."""
    for kind, schedule in body:
        if schedule:
            schedules.set_schedule(RunKind(kind), schedule, actor=actor)
    return get_schedules(actor)
