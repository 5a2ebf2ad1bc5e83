from datetime import timedelta

from tenants import clock, job_runner, jobs
from tenants.models import IdempotencyRecord, Job
from tests.cast import later, ok
from tests.transfer.importing import imported, upload
from transfer.models import Import


def keep_house(cast):
    jobs.enqueue_for_period(cast.tenant_id, "housekeeping", timedelta(hours=1))
    cast.run_jobs()


def test_stored_answers_are_deleted_after_a_day(cast):
    ok(cast.admin.request("POST", "/users", {"user_id": "ann"}, headers={"Idempotency-Key": "k"}))
    for hours, left in [(23, 1), (25, 0)]:
        with later(hours=hours):
            keep_house(cast)
        assert len(cast.rows(IdempotencyRecord)) == left


def test_finished_jobs_are_deleted_after_thirty_days(cast):
    keep_house(cast)
    [first] = cast.rows(Job)
    for days, left in [(29, 1), (31, 0)]:
        with later(days=days):
            keep_house(cast)
        assert len(cast.rows(Job, id=first.id)) == left


def test_an_erasure_whose_job_failed_is_resumed(cast):
    cast.admin.remember("zqxmarker", user_id="ann")
    ok(cast.admin.erase("ann"))
    with cast.inside():
        Job.objects.update(status="failed", finished_at=clock.now())
    keep_house(cast)
    assert cast.tables_with("zqxmarker") == set()


def test_an_imports_report_is_deleted_after_thirty_days_unless_it_still_waits(cast):
    imported(cast, cast.admin, [{"content": "Likes tea"}])
    waiting = ok(upload(cast.admin, [{"content": "Keeps bees"}]))
    with later(days=31):
        jobs.enqueue_for_period(cast.tenant_id, "housekeeping", timedelta(hours=1))
        job_runner.run_next(cast.tenant_id, ["periodic"])
    assert [str(each.id) for each in cast.rows(Import)] == [waiting["id"]]
