import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django_celery_beat.models import PeriodicTask

from reflection import tasks
from reflection.actions import runs
from reflection.models import Run, RunKind
from tenants import clock, job_runner, jobs, leases
from tenants.models import Job
from tests.cast import at_once, later, ok, refusal

ANN = {"user_id": "ann"}


def reflect(cast, *flags):
    printed = StringIO()
    call_command("reflect", cast.slug, *flags, stdout=printed)
    return json.loads(printed.getvalue()) if flags else printed.getvalue()


def contradict(cast):
    for text in ("Ann likes spicy food", "Ann does not like spicy food"):
        cast.owner.remember(text, **ANN)


def task_of(cast, kind):
    return PeriodicTask.objects.get(name=f"{kind} {cast.tenant_id}")


def test_reflect_finishes_the_analysis_and_reports_what_followed_from_it(cast, parser):
    contradict(cast)
    report = reflect(cast, "--json")
    assert (report["checked"], report["flagged"], report["open_conflicts"]) == (2, 1, 1)
    assert report["redundancy"] == 0
    [listed] = ok(cast.admin.get("/runs"))["results"]
    assert listed["started_by"] == "operator"
    assert listed["report"] == {name: report[name] for name in listed["report"]}


def test_a_second_run_changes_nothing(cast, parser):
    contradict(cast)
    cast.owner.say("I live in Paris.", "I moved to Berlin.", "I am allergic to nuts.", **ANN)
    cast.owner.remember("Prefers aisle seats", **ANN)
    cast.owner.remember("The user prefers aisle seats", **ANN)
    cast.run_jobs()
    for _ in range(12):
        cast.owner.search("Which seats does she prefer, and what is she allergic to?", **ANN)
    for days in (0, 400, 4000):
        with later(days=days):
            reflect(cast)
            before = cast.stored()
            report = reflect(cast, "--json")
            changed = {table for table, rows in cast.stored().items() if rows != before[table]}
        assert changed == {"reflection_run", "tenants_auditentry"}
        counts = {name for name, count in report.items() if count}
        assert counts <= {"run_id", "seconds", "redundancy", "open_conflicts"}


def test_the_report_for_a_person_names_each_count(cast):
    assert "Superseded" in reflect(cast)


def test_a_reflection_reports_what_decay_did_since_the_last_one(cast):
    cast.owner.say("Hello there", extract=False, **ANN)
    first, second = (runs.run_now(RunKind.DECAY, actor=cast.operator) for _ in range(2))
    assert (first.report["assessed"], second.report["assessed"]) == (1, 0)
    assert [reflect(cast, "--json")["assessed"] for _ in range(2)] == [1, 0]


def test_a_run_goes_on_after_its_worker_dies(cast, parser, monkeypatch):
    class Killed(BaseException):
        pass

    def die(actor):
        raise Killed

    contradict(cast)
    cast.run_jobs()
    job_id = ok(cast.admin.post("/runs"))["job_id"]
    with monkeypatch.context() as patch:
        patch.setitem(runs._STAGES[RunKind.REFLECT], "decay", die)
        with pytest.raises(Killed):
            cast.run_jobs()
    with later(seconds=leases.LEASE.seconds + 1):
        cast.run_jobs()
    result = ok(cast.admin.get(f"/jobs/{job_id}"))["result"]
    assert (result["flagged"], result["assessed"]) == (1, 2)
    assert len(cast.rows(Run)) == 1


def test_a_long_run_gives_others_a_turn(cast, monkeypatch):
    cast.owner.say("Hello there", extract=False, **ANN)
    cast.run_jobs()
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    job_id = ok(cast.admin.post("/runs", kind="decay"))["job_id"]
    job_runner.run_next(cast.tenant_id)
    [run] = ok(cast.admin.get("/runs", kind="decay"))["results"]
    assert (run["stage"], run["report"]) == ("decay", None)
    cast.run_jobs()
    assert ok(cast.admin.get(f"/jobs/{job_id}"))["result"]["assessed"] == 1


def test_runs_that_overlap_do_nothing_twice(cast, parser):
    contradict(cast)
    cast.run_jobs()
    at_once(3, lambda _: reflect(cast))
    reports = [run.report for run in cast.rows(Run)]
    assert [sum(each[name] for each in reports) for name in ("flagged", "assessed")] == [1, 2]


def test_each_tenant_gets_a_daily_reflection_and_an_hourly_decay(cast):
    tasks.complete_schedules()
    every = [task_of(cast, kind).schedule.run_every for kind in ("reflect", "decay")]
    assert every == [timedelta(days=1), timedelta(hours=1)]


def test_two_beats_start_one_run(cast):
    tasks.complete_schedules()
    with clock.frozen_at(clock.now()):
        for _ in range(2):
            tasks.start(*json.loads(task_of(cast, "reflect").args))
            cast.run_jobs()
    assert len(cast.rows(Job, kind="reflect")) == 1
    assert [run.started_by for run in cast.rows(Run)] == ["schedule"]


def test_an_edited_schedule_reaches_beat_and_is_not_reset(cast):
    nightly = {"enabled": True, "every_minutes": None, "daily_at": "03:30:00"}
    assert ok(cast.admin.request("PUT", "/schedules/reflect", {"daily_at": "03:30"})) == nightly
    ok(cast.admin.request("PUT", "/schedules/decay", {"enabled": False, "every_minutes": 5}))
    tasks.complete_schedules()
    assert ok(cast.admin.get("/schedules"))["reflect"] == nightly
    schedule = task_of(cast, "reflect").schedule
    assert (schedule.hour, schedule.minute) == ({3}, {30})
    assert not task_of(cast, "decay").enabled
    assert ok(cast.outsider.get("/schedules"))["reflect"]["every_minutes"] == 1440


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"every_minutes": 0},
        {"every_minutes": 5, "daily_at": "03:30"},
        {"daily_at": "25:00"},
        {"daily_at": "03:30+02:00"},
        {"daily_at": 330},
    ],
)
def test_an_impossible_schedule_is_refused(cast, body):
    assert refusal(cast.admin.request("PUT", "/schedules/reflect", body))[0] == 422
