from datetime import UTC, datetime, timedelta
from queue import Empty

import pytest
from django.utils.module_loading import import_string

from memorysite.broker import WholeMessageChannel
from memorysite.celery import app
from tenants import clock, job_runner, jobs, queues, tasks
from tenants.errors import Unavailable
from tenants.job_runner import MAX_ATTEMPTS
from tenants.leases import LEASE
from tenants.models import Job
from tests.cast import Cast, at_once, later, ok

PAST_THE_LEASE = {"seconds": LEASE.total_seconds() + 1}


def succeed(job, actor):
    return {"tenant": actor.tenant.slug, "attempt": job.attempts}


def refuse(job, actor):
    raise Unavailable("The model is down.")


def crash(job, actor):
    raise ValueError("a user's words")


def overrun(job, actor):
    """The first attempt outlasts its lease, and another worker does the job meanwhile."""
    if job.attempts == 1:
        with later(**PAST_THE_LEASE):
            job_runner.run_next(actor.tenant.id)
    return {"attempt": job.attempts}


def overrun_a_pause(job, actor):
    """Meanwhile another worker makes progress and pauses, and a third is at work."""
    if clock.now() > job.created_at + LEASE:
        raise jobs.Unfinished({"done": 1})
    with later(**PAST_THE_LEASE):
        job_runner.run_next(actor.tenant.id)
        assert job_runner.claim(actor.tenant.id).attempts == job.attempts
    return {"done": 0}


@pytest.fixture
def start(cast, settings):
    def enqueue(handler):
        kind = handler.__name__
        settings.JOB_HANDLERS = settings.JOB_HANDLERS | {kind: f"{__name__}.{kind}"}
        with cast.inside():
            return jobs.enqueue(cast.admin.actor, kind)

    return enqueue


@pytest.fixture
def woken(database):
    """The tenants for which the broker holds a wake-up, since the last call."""
    with app.connection_for_read() as broker, broker.SimpleQueue("quick", no_ack=True) as queue:

        def drain():
            tenants = []
            try:
                while True:
                    tenants.append(queue.get_nowait().payload[0][0])
            except Empty:
                return tenants

        queue.clear()
        yield drain


def shown(cast, job):
    return ok(cast.admin.get(f"/jobs/{job.id}"))


def test_a_job_runs_in_its_tenant_and_shows_its_result(cast, start):
    job = start(succeed)
    assert shown(cast, job)["status"] == "queued"
    assert not job_runner.run_next(Cast().tenant_id)
    cast.run_jobs()
    done = shown(cast, job)
    assert (done["status"], done["error"]) == ("succeeded", None)
    assert done["result"] == {"tenant": cast.slug, "attempt": 1}


def test_parallel_workers_never_claim_the_same_job(cast, start):
    started = [start(succeed).id for _ in range(5)]
    claimed = at_once(8, lambda _: job_runner.claim(cast.tenant_id))
    assert sorted(job.id for job in claimed if job) == started


def test_the_job_of_a_killed_worker_is_run_once_its_lease_ends(cast, start):
    job = start(succeed)
    job_runner.claim(cast.tenant_id)
    cast.run_jobs()
    assert shown(cast, job)["status"] == "running"
    with later(**PAST_THE_LEASE):
        cast.run_jobs()
    assert shown(cast, job)["result"]["attempt"] == 2


def test_a_job_that_kills_every_worker_ends_in_a_visible_failure(cast, start):
    job = start(succeed)
    for hours in range(MAX_ATTEMPTS):
        with later(hours=hours):
            job_runner.claim(cast.tenant_id)
    with later(days=1):
        cast.run_jobs()
    assert shown(cast, job)["status"] == "failed"
    assert "worker stopped" in shown(cast, job)["error"]


def test_retries_back_off_and_end_in_a_visible_failure(cast, start):
    job = start(refuse)
    moment, waits = clock.now(), []
    for _ in range(MAX_ATTEMPTS - 1):
        with clock.frozen_at(moment):
            cast.run_jobs()
        [row] = cast.rows(Job)
        assert (row.status, row.error) == ("queued", "The model is down.")
        waits.append((row.due_at - moment).total_seconds())
        moment = row.due_at
    assert waits[:4] == [2, 4, 8, 16]
    with clock.frozen_at(moment):
        cast.run_jobs()
    failed = shown(cast, job)
    assert (failed["status"], failed["error"]) == ("failed", "The model is down.")
    with later(days=1):
        assert not job_runner.run_next(cast.tenant_id)


def test_an_unforeseen_error_is_shown_without_its_message(cast, start):
    job = start(crash)
    cast.run_jobs()
    assert "ValueError" in shown(cast, job)["error"]
    assert cast.tables_with("a user's words") == set()


def test_a_worker_that_lost_its_lease_cannot_overwrite_the_outcome(cast, start):
    job = start(overrun)
    cast.run_jobs()
    assert shown(cast, job)["result"] == {"attempt": 2}


def test_nor_can_it_end_a_later_claim_that_has_the_same_count_of_attempts(cast, start):
    job = start(overrun_a_pause)
    job_runner.run_next(cast.tenant_id)
    assert (shown(cast, job)["status"], shown(cast, job)["result"]) == ("running", {"done": 1})


def test_a_worker_is_woken_only_after_the_commit(cast, start, woken):
    with cast.inside():
        job = start(succeed)
        assert woken() == []
    [tenant] = woken()
    tasks.work(tenant)
    assert shown(cast, job)["status"] == "succeeded"


def test_the_sweep_wakes_only_tenants_with_work_due(cast, start, woken):
    start(succeed)
    job_runner.claim(cast.tenant_id)
    woken()
    tasks.sweep()
    assert str(cast.tenant_id) not in woken()
    with later(**PAST_THE_LEASE):
        tasks.sweep()
    assert str(cast.tenant_id) in woken()


def test_with_the_broker_down_a_write_succeeds_and_the_sweep_makes_up(cast, database, woken):
    ok(cast.admin.post("/users", user_id="ann"))
    away = database.broker.rename(database.broker.with_name("away"))
    try:
        assert cast.admin.erase("ann").status_code == 202
    finally:
        away.rename(database.broker)
    assert woken() == []
    tasks.sweep()
    assert str(cast.tenant_id) in woken()


def test_two_beats_make_one_run_for_each_period(cast):
    def beat(minute):
        with clock.frozen_at(datetime(2030, 1, 1, tzinfo=UTC) + timedelta(minutes=minute)):
            jobs.enqueue_for_period(cast.tenant_id, "housekeeping", timedelta(hours=1))

    at_once(4, lambda number: beat([0, 0, 59, 60][number]))
    assert sorted(job.period.hour for job in cast.rows(Job)) == [0, 1]


def test_all_that_is_scheduled_exists(settings):
    for entry in settings.CELERY_BEAT_SCHEDULE.values():
        assert import_string(entry["task"]).name in app.tasks
        if entry["task"] == "tenants.tasks.schedule":
            assert callable(import_string(settings.JOB_HANDLERS[entry["args"][0]]))


def test_a_wake_up_is_never_seen_half_written(cast, woken):
    sent = 300

    def send_or_read(number):
        if number:
            return [jobs.wake(cast.tenant_id) for _ in range(sent)]
        seen = []
        for _ in range(100_000):
            seen += woken()
            if len(seen) >= sent:
                break
        return seen

    with app.connection_for_write() as broker:
        assert isinstance(broker.default_channel, WholeMessageChannel)
    assert at_once(2, send_or_read)[0] == [str(cast.tenant_id)] * sent


def in_two_turns(job, actor):
    if job.result is None:
        raise jobs.Unfinished({"turns": 1})
    return {"turns": job.result["turns"] + 1}


def test_an_unfinished_job_goes_behind_the_others_and_loses_no_attempt(cast, start):
    long, short = start(in_two_turns), start(succeed)
    for _ in range(2):
        job_runner.run_next(cast.tenant_id)
    assert [shown(cast, job)["status"] for job in (long, short)] == ["queued", "succeeded"]
    cast.run_jobs()
    assert (shown(cast, long)["result"], shown(cast, long)["attempts"]) == ({"turns": 2}, 1)


def falter(job, actor):
    turns = (job.result or {}).get("turns", 0)
    if job.attempts == 1:
        raise Unavailable("The model is busy.")
    if turns < MAX_ATTEMPTS:
        raise jobs.Unfinished({"turns": turns + 1})
    return job.result


def test_faults_between_turns_that_made_progress_do_not_add_up(cast, start):
    job = start(falter)
    for hours in range(MAX_ATTEMPTS + 2):
        with later(hours=hours):
            cast.run_jobs()
    assert (shown(cast, job)["status"], shown(cast, job)["attempts"]) == ("succeeded", 2)


def test_one_tenant_never_has_every_thread(cast, start, settings, monkeypatch):
    monkeypatch.setattr(settings.CONFIG, "worker_threads", 2)
    job = start(succeed)
    with tasks._thread_for(cast.tenant_id):
        tasks.work(str(cast.tenant_id))
        assert shown(cast, job)["status"] == "queued"
    tasks.work(str(cast.tenant_id))
    assert shown(cast, job)["status"] == "succeeded"


def test_reserved_jobs_are_left_to_the_thread_that_reserved_them(cast, start):
    tenant_id = start(succeed).tenant_id
    start(succeed)

    def run(number=0):
        return job_runner.run_next(tenant_id)

    with job_runner.reserved(tenant_id):
        assert at_once(1, run) == [False]
        assert run()
    assert at_once(1, run) == [True]


def test_every_queued_kind_has_a_handler_and_one_queue(settings):
    placed = [kind for kinds in settings.JOB_QUEUES.values() for kind in kinds]
    assert len(placed) == len(set(placed))
    assert set(placed) <= set(settings.JOB_HANDLERS)
    assert {queues.QUICK, *settings.JOB_QUEUES} == set(queues.ALL) == set(queues.served_here())


@pytest.mark.parametrize("served", queues.ALL)
def test_a_worker_takes_only_the_jobs_of_its_queues(cast, served):
    kinds = {"quick": "erase", "models": "analyse", "documents": "import", "periodic": "decay"}
    with cast.inside():
        for kind in kinds.values():
            jobs.enqueue(cast.operator, kind)
    assert cast.tenant_id in jobs.tenants_with_due_jobs(served)
    assert job_runner.claim(cast.tenant_id, [served]).kind == kinds[served]
    assert job_runner.claim(cast.tenant_id, [served]) is None
    assert cast.tenant_id not in jobs.tenants_with_due_jobs(served)
