"""A run takes each stage to its end, a batch at a time, and then writes its report.

What is left to do is marked on the rows themselves, and each batch commits with its tally. So a
run that was killed loses nothing, and two that overlap do nothing twice.
"""

import math
import time
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from reflection.access import runs as access
from reflection.actions import compare, consolidate, decay, learn, merge, tally, value
from reflection.actions.waiting import finish_pending_work
from reflection.models import Conflict, Run, RunKind, Status, Tally
from reflection.reports import Report
from tenants import audit, authentication, clock, jobs
from tenants.actors import Actor
from tenants.models import Job
from tenants.rls import tenant_transaction

RUNS_KEPT_FOR = timedelta(days=90)

# Does one batch, and says whether there was one.
Stage = Callable[[Actor], bool]

# Conflicts come before merging, which leaves the disputed alone, and use comes before decay.
_STAGES: dict[RunKind, dict[str, Stage]] = {
    RunKind.REFLECT: {
        "conflicts": compare.advance,
        "learning": learn.advance,
        "value": value.advance,
        "merging": merge.advance,
        "consolidation": consolidate.advance,
        "decay": decay.advance,
    },
    RunKind.DECAY: {"learning": learn.advance, "decay": decay.advance},
}
# Work may arrive as fast as a stage does it. The rest then waits for the next run.
_LONGEST_STAGE_SECONDS = 3600


def request_run(kind: RunKind, *, actor: Actor) -> Job:
    """Have a worker start one, unless one is under way."""
    access.require_controller(actor)
    with tenant_transaction(actor.tenant.id):
        audit.record(actor, "run.requested", actor.tenant.id, kind=kind)
        _unfinished(kind, actor.name, actor)
        # An agent sees only the jobs that it started.
        ours = jobs.open_jobs(actor.tenant.id, kind.value).filter(agent=actor.agent_id)
        return ours.first() or jobs.enqueue(actor, kind.value)


def start_scheduled(tenant_id: UUID, kind: RunKind, period: timedelta) -> None:
    with tenant_transaction(tenant_id):
        if not jobs.open_jobs(tenant_id, kind.value).exists():
            jobs.enqueue_for_period(tenant_id, kind.value, period)


def run_now(kind: RunKind, *, actor: Actor) -> Run:
    """In this process, to its end."""
    access.require_controller(actor)
    if kind == RunKind.REFLECT:
        finish_pending_work(actor.tenant.id)
    system = authentication.system(actor.tenant.id)
    run = _unfinished(kind, actor.name, system)
    # One that was under way may have passed a stage before the latest writes.
    run.stage = ""
    _proceed(run, system, until=math.inf)
    return _finish(run, system)


def work(job: Job, actor: Actor) -> jobs.Payload:
    run = _unfinished(RunKind(job.kind), "schedule" if job.period else actor.name, actor)
    if not _proceed(run, actor, until=time.monotonic() + jobs.TURN_SECONDS):
        raise jobs.Unfinished({"run_id": str(run.id), "stage": run.stage})
    return {"run_id": str(run.id), **_finish(run, actor).report}


def _unfinished(kind: RunKind, started_by: str, actor: Actor) -> Run:
    with tenant_transaction(actor.tenant.id):
        run, _ = Run.objects.get_or_create(
            tenant_id=actor.tenant.id,
            kind=kind,
            finished_at=None,
            defaults={"started_by": started_by},
        )
    return run


def _proceed(run: Run, actor: Actor, *, until: float) -> bool:
    """Go on from the run's stage, and say whether the last has ended."""
    stages = _STAGES[RunKind(run.kind)]
    names = list(stages)
    for name in names[names.index(run.stage) if run.stage in names else 0 :]:
        run.stage, has_more = name, True
        while has_more and run.stage_seconds.get(name, 0) < _LONGEST_STAGE_SECONDS:
            started = time.monotonic()
            has_more = stages[name](actor)
            run.stage_seconds[name] = run.stage_seconds.get(name, 0) + time.monotonic() - started
            if has_more:
                _note_progress(run)
                if time.monotonic() > until:
                    return False
    return True


def _note_progress(run: Run) -> None:
    with tenant_transaction(run.tenant_id):
        unfinished = Run.objects.filter(id=run.id, finished_at=None)
        unfinished.update(stage=run.stage, stage_seconds=run.stage_seconds)


def _finish(ours: Run, actor: Actor) -> Run:
    is_reflection = ours.kind == RunKind.REFLECT
    redundancy = merge.redundancy(actor) if is_reflection else None
    with tenant_transaction(actor.tenant.id):
        run = Run.objects.select_for_update().get(id=ours.id)
        if run.finished_at:
            return run
        undecided = Conflict.objects.filter(tenant=actor.tenant.id, status=Status.OPEN)
        report = Report(
            **_take_tallies(run, actor),
            redundancy=redundancy,
            open_conflicts=undecided.count(),
        )
        run.report, run.stage_seconds = report.model_dump(), ours.stage_seconds
        run.stage, run.finished_at = "", clock.now()
        run.save()
        audit.record(actor, "run.finished", run.id, kind=run.kind)
        Run.objects.filter(
            tenant=actor.tenant.id, kind=run.kind, finished_at__lt=clock.now() - RUNS_KEPT_FOR
        ).delete()
    return run


def _take_tallies(run: Run, actor: Actor) -> Counter[str]:
    """A reflection reports all since the last one. Decay reports its own, and passes all on."""
    tallies = list(Tally.objects.filter(tenant=actor.tenant.id).order_by("id").select_for_update())
    Tally.objects.filter(id__in=[each.id for each in tallies]).delete()
    everything = sum((Counter(each.counts) for each in tallies), Counter[str]())
    if run.kind == RunKind.REFLECT:
        return everything
    tally.add(actor, **everything)
    return sum((Counter(each.counts) for each in tallies if each.id > run.id), Counter[str]())
