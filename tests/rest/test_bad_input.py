import json
from itertools import product

import pytest
from pydantic import ValidationError

from tenants import limits
from tenants.errors import Invalid
from tests.cast import refusal
from tests.rest.script import Script
from tests.rest.stage import BY_NAME, ROWS

WRITES = [name for name in ROWS if not name.startswith("GET ")]
ODD_VALUES = [None, " ", "x" * 3000, -(10**30), "0001-01-01T00:00:00+23:00", [[]], {"a": 1}]
ODD_PARAMETERS = ["", "x" * 3000, "-1" + "0" * 30, "9999-12-31T23:59:59-23:00"]


def having(part):
    return [name for name, route in BY_NAME.items() if part in route.takes]


def odd_ones(model, usual, values):
    """Each that its type lets through to the route, and one that it does not."""
    refused = []
    for field, value in product(model.model_fields, values):
        try:
            model.model_validate(usual | {field: value})
        except (ValidationError, Invalid):
            refused = [{field: value}]
        else:
            # Giving a field its default is no news.
            if value != model.model_fields[field].default:
                yield {field: value}
    yield from refused


def is_orderly(response):
    """It worked, or was refused as problem details. A 422 names a field."""
    if response.status_code < 300:
        return True
    status, named = refusal(response)
    return status < 500 and (status != 422 or bool(named))


@pytest.mark.parametrize("name", ROWS)
def test_an_unknown_name_is_refused(stage, name):
    assert refusal(stage.call(stage.owner, name, query={"colour": "red"})) == (422, ["colour"])
    if name in WRITES:
        body = (ROWS[name].body or {}) | {"colour": "red"}
        assert refusal(stage.call(stage.owner, name, body=body)) == (422, ["colour"])


@pytest.mark.parametrize("name", having("body"))
def test_no_value_in_a_body_breaks_a_route(stage, name):
    usual = json.loads(stage.filled(json.dumps(ROWS[name].body)))
    for odd in odd_ones(BY_NAME[name].takes["body"], usual, ODD_VALUES):
        response = stage.call(stage.owner, name, body=usual | odd)
        assert is_orderly(response), (odd, response.content)


@pytest.mark.parametrize("name", having("query"))
def test_no_value_in_a_query_breaks_a_route(stage, name):
    for odd in odd_ones(BY_NAME[name].takes["query"], {}, ODD_PARAMETERS):
        response = stage.call(stage.owner, name, query=odd)
        assert is_orderly(response), (odd, response.content)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"{", (400, ["body"])),
        (b"[]", (422, ["body"])),
        (b"", (422, ["name"])),
        (b'{"name": "a\\u0000"}', (422, ["name"])),
        (b'{"name": "\\ud800"}', (422, ["name"])),
        (b'{"name": "\xff"}', (422, ["name"])),
        (b'{"name": "a", "name": "b"}', (422, ["name"])),
        (b'{"name": "a", "groups": [1]}', (422, ["groups.0"])),
        (b'{"name": "owner"}', (409, ["name"])),
        (b"[" * 100_000, (422, ["body"])),
        (b" " * (limits.BODY_BYTES + 1), (413, ["body"])),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_body_is_refused_by_name(stage, body, expected):
    assert refusal(stage.call(stage.owner, "POST agents/", body=body)) == expected


@pytest.mark.parametrize("query", ["name=a%00", "name=%ff", "name=a&name=b", "limit=0", "cursor=x"])
def test_a_bad_query_is_refused_by_name(stage, query):
    response = stage.owner.request("GET", f"agents/?{query}")
    assert refusal(response) == (422, [query.partition("=")[0]])


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "", "a/b;é"])
def test_a_body_must_be_called_json(stage, kind):
    response = stage.call(stage.owner, "POST agents/", content_type=kind)
    assert refusal(response) == (415, ["Content-Type"])


def test_a_change_to_null_is_refused(stage):
    response = stage.call(stage.owner, "PATCH agents/{agent_id}/", body={"is_active": None})
    assert refusal(response) == (422, ["is_active"])


@pytest.mark.parametrize("path", ["nothing/", "agents/1/", "agents/%00/", "/api/x", "agents//"])
def test_an_unknown_path_is_a_problem(stage, path):
    assert refusal(stage.owner.get(path)) == (404, [])


def test_a_method_with_no_route_is_a_problem(stage):
    for method in ("DELETE", "OPTIONS", "HEAD"):
        response = stage.owner.request(method, "agents/")
        assert (response.status_code, response["Allow"]) == (405, "GET, POST")


@pytest.mark.parametrize("token", ["x", "a.b.c", "é", "a b", "x" * 10_000], ids=len)
def test_a_bad_token_is_a_401(stage, token):
    assert refusal(Script("", token).get("/api/")) == (401, [])
    assert Script("").post("/api/token/refresh/", refresh=token).status_code in (401, 422)


def test_an_unknown_host_is_a_problem(stage):
    assert refusal(stage.owner.request("GET", "agents/", HTTP_HOST="elsewhere.invalid")) == (
        400,
        [],
    )
