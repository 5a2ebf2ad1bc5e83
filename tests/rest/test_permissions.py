import json
import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from tests.cast import ok, refusal
from tests.memorysite.test_permissions import paths
from tests.rest.script import Script
from tests.rest.stage import (
    BY_NAME,
    HIDDEN,
    LISTS,
    MARKER,
    OF_A_PERSON,
    OPEN,
    ROLES,
    ROWS,
    TENANT,
    USER,
    Stage,
)


def names_our_ids(name):
    return "_id}" in name + json.dumps([ROWS[name].body, ROWS[name].query])


def test_every_route_has_a_row():
    assert set(BY_NAME) == set(ROWS)
    served = {path for path in paths(get_resolver().url_patterns) if path.startswith("/api/")}
    listed = {TENANT + name.split(" ")[1] for name in ROWS}
    assert served == listed | set(OPEN) | {name.split()[1] for name in OF_A_PERSON}


@pytest.mark.parametrize("name", ROWS)
def test_each_role_may_do_what_the_console_lets_it(stage, name):
    row = ROWS[name]
    for role in ROLES:
        response = stage.call(stage.people[role], name)
        if ROLES.index(role) < ROLES.index(row.least_role):
            expected = 403
        elif row is HIDDEN and role != "viewer":
            expected = 200
        else:
            expected = row.status or BY_NAME[name].success
        assert response.status_code == expected, (role, response.content)
        assert response["Cache-Control"] == "no-store"
        if role == "viewer":
            assert MARKER not in response.text.lower()


def test_no_route_opens_without_a_login_or_to_an_agents_key(stage):
    nobody, agent = Script(stage.cast.slug), Script(stage.cast.slug, stage.cast.admin.key)
    for name in ROWS:
        assert refusal(stage.call(nobody, name)) == (401, []), name
        assert "only /v1" in stage.call(agent, name).json()["detail"], name
    for name in OF_A_PERSON:
        assert nobody.request(*name.split())["WWW-Authenticate"] == "Bearer"
        assert agent.request(*name.split()).status_code == 401


def test_another_tenants_slug_is_as_a_missing_one(stage):
    missing = stage.call(stage.outsider, "GET ", slug="nowhere")
    assert missing.status_code == 404
    for name in ROWS:
        assert stage.call(stage.outsider, name).content == missing.content, name
    assert [each["slug"] for each in stage.outsider.listed("/api/tenants/")] == [stage.abroad.slug]


@pytest.mark.parametrize("name", [name for name in ROWS if names_our_ids(name)])
def test_our_ids_mean_nothing_under_another_slug(stage, name):
    invented = {key: uuid.uuid4() for key in stage.ids}
    ours = stage.call(stage.outsider, name, slug=stage.abroad.slug)
    none = stage.call(stage.outsider, name, slug=stage.abroad.slug, ids=invented)
    if "ids" in (ROWS[name].body or {}):
        assert ok(ours)["done"] == []
        assert ours.json()["refused"][0]["detail"] == none.json()["refused"][0]["detail"]
    else:
        assert (ours.status_code, ours.content) == (404, none.content)


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row is HIDDEN])
def test_to_a_viewer_what_is_private_is_as_what_is_missing(stage, name):
    invented = {key: uuid.uuid4() for key in stage.ids}
    viewer = stage.people["viewer"]
    assert stage.call(viewer, name).content == stage.call(viewer, name, ids=invented).content


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("GET memories/", {"contains": MARKER}),
        ("GET memories/", {"user_id": USER}),
        ("GET memories/", {"space_id": "{space_id}"}),
        ("GET memories/", {"state": "decayed"}),
        ("GET users/", {"contains": MARKER}),
        ("GET users/", {"name": USER}),
        ("GET documents/", {"name": MARKER}),
        ("GET entities/", {"name": MARKER}),
        ("GET entities/", {"type": "tag"}),
        ("GET relations/", {"entity_id": "{entity_id}"}),
    ],
)
def test_a_filter_finds_nothing_private_for_a_viewer_or_an_outsider(stage, name, query):
    assert MARKER in stage.call(stage.people["reviewer"], name, query=query).text
    assert ok(stage.call(stage.people["viewer"], name, query=query))["results"] == []
    assert (
        ok(stage.call(stage.outsider, name, slug=stage.abroad.slug, query=query))["results"] == []
    )


def test_an_outsiders_own_lists_hold_nothing_of_ours(stage):
    for name in (*LISTS, "POST search/"):
        text = stage.call(stage.outsider, name, slug=stage.abroad.slug).text
        assert not [each for each in (MARKER, *stage.ids.values()) if str(each) in text], name


def test_statistics_count_only_what_the_person_may_read(stage):
    whole = ok(stage.owner.get("statistics/"))
    assert whole["open_conflicts"] == whole["open_conflicts_by_age"]["under_a_day"] == 1
    assert whole["memories_by_state"]["decayed"] == whole["running"]["failed_jobs"] == 1
    assert whole["days"][-1]["searches"] == 1
    for script in (stage.people["viewer"], stage.outsider):
        seen = ok(script.get("statistics/"))
        assert seen["open_conflicts"] == sum(seen["memories_by_state"].values()) == 0
        assert not any(day["memories_stored"] or day["searches"] for day in seen["days"])
    assert ok(stage.people["reviewer"].get("statistics/"))["running"] is None


def test_private_text_is_never_shown_without_an_audit_row(stage):
    reviewer = stage.people["reviewer"]
    # These give an end user's id, which belongs to no space.
    of_no_space = {"GET users/", "GET users/{subject_id}/", "GET conflicts/"}
    shown = set()
    for name in [name for name in ROWS if name.startswith("GET ")] + ["POST search/"]:
        with CaptureQueriesContext(connection) as queries:
            response = stage.call(reviewer, name)
        if MARKER in response.text and name not in of_no_space:
            shown.add(name)
            assert any('INSERT INTO "tenants_auditentry"' in str(q) for q in queries), name
    assert {"GET memories/", "POST search/", "GET conflicts/{conflict_id}/"} <= shown


def test_an_export_holds_private_text_and_leaves_an_audit_row(stage):
    with CaptureQueriesContext(connection) as queries:
        assert f"Keeps a {MARKER}" in stage.call(stage.people["admin"], "GET export/").text
    assert any("export.started" in str(each) for each in queries)


def test_query_counts_do_not_grow_with_rows(database, receiver):
    stage = Stage(receiver)

    def counts():
        found = {}
        for name in LISTS:
            with CaptureQueriesContext(connection) as queries:
                assert stage.call(stage.owner, name).status_code == 200, name
            found[name] = len(queries)
        return found

    few = counts()
    for word in ("okapi", "tapir"):
        stage.furnish(word)
    assert counts() == few
