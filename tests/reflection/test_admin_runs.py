"""Runs, consolidations and schedules in the console."""

from datetime import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reflection.actions import runs, schedules
from reflection.models import Consolidation, Run, RunKind
from reflection.schedules import Schedule
from tests.cast import Cast
from tests.console import Person, saved
from tests.reflection.conflicting import contradiction
from tests.reflection.test_consolidation import cluster

RUNS = "reflection/run/"
CONSOLIDATIONS = f"{RUNS}consolidations/"


def schedule_form(cast, **changes):
    values = {"kind": "decay", "enabled": "on", "rhythm": "interval", "every": 2, "unit": 60}
    return values | {"tenant": cast.tenant_id} | changes


def test_run_now_leads_to_a_page_that_follows_the_run_and_then_reports(cast):
    contradiction(cast)
    owner = Person(cast)
    page = saved(owner.post(f"{RUNS}reflect/", {"tenant": cast.tenant_id}))
    assert "Under way" in owner.read(page)
    cast.run_jobs()
    assert owner.get(f"{page}stage/").json() == {"stage": ""}
    report = owner.get(page).context
    assert report["groups"]["Conflicts"][1][:2] == ("Flagged", 1)
    assert {"conflicts", "decay"} < {name for name, _, _ in report["stages"]}
    assert "1 flagged" in owner.read(RUNS)
    saved(owner.post(f"{RUNS}decay/", {"tenant": cast.tenant_id}))
    assert [run.started_by for run in owner.rows(RUNS, kind="decay")] == [owner.email]


def test_reviewers_only_read_and_viewers_and_other_tenants_see_nothing(cast):
    page = f"{RUNS}{runs.run_now(RunKind.DECAY, actor=cast.operator).id}/"
    reviewer, viewer, outsider = Person(cast, "reviewer"), Person(cast, "viewer"), Person(Cast())
    for path in (RUNS, page, CONSOLIDATIONS):
        assert "Reflect now" not in reviewer.read(path)
        assert viewer.get(path).status_code == 403
    for path in (f"{RUNS}reflect/", f"{RUNS}decay/", "schedules/", "policy/"):
        assert reviewer.post(path, schedule_form(cast)).status_code == 403
    assert (outsider.rows(RUNS), outsider.get(page).status_code) == ([], 404)
    assert len(cast.rows(Run)) == 1


@pytest.mark.usefixtures("parser")
def test_consolidations_show_their_measures_in_a_fixed_number_of_queries(cast):
    owner, counts = Person(cast), []
    for user_id in ("ana", "bob"):
        cluster(cast, user_id=user_id)
        runs.run_now(RunKind.REFLECT, actor=cast.operator)
        with CaptureQueriesContext(connection) as queries:
            owner.read(RUNS)
            page = owner.read(CONSOLIDATIONS)
        counts.append(len(queries))
    first, _ = cast.rows(Consolidation)
    assert all(each in page for each in (f"{first.irs:.1%}", f"{first.ter:.2f}", "Accepted"))
    assert counts[0] == counts[1]
    assert Person(Cast()).get(CONSOLIDATIONS).context["lines"] == []


@pytest.mark.parametrize(
    ("changes", "schedule"),
    [
        ({}, Schedule(every_minutes=120)),
        ({"enabled": False, "unit": 1}, Schedule(enabled=False, every_minutes=2)),
        ({"rhythm": "daily", "daily_at": "04:30"}, Schedule(daily_at=time(4, 30))),
    ],
)
def test_a_schedule_is_saved_and_shown_again(cast, changes, schedule):
    owner = Person(cast)
    saved(owner.post("schedules/", schedule_form(cast, **changes)))
    reflect, decay = (schedules.schedule_of(kind, actor=cast.operator) for kind in RunKind)
    assert (reflect, decay) == (schedules.DEFAULTS[RunKind.REFLECT], schedule)
    shown = owner.get("schedules/").context["forms"][1].initial
    saved(owner.post("schedules/", shown | {"kind": "decay"}))
    assert schedules.schedule_of(RunKind.DECAY, actor=cast.operator) == schedule


def test_a_bad_schedule_names_its_field(cast):
    owner = Person(cast)
    for changes, field in [
        ({"every": ""}, "every"),
        ({"every": 31, "unit": 1440}, "every"),
        ({"rhythm": "daily", "daily_at": "25:00"}, "daily_at"),
    ]:
        response = owner.post("schedules/", schedule_form(cast, **changes))
        assert [list(form.errors) for form in response.context["forms"]] == [[], [field]]
