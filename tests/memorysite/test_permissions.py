"""Who may call what. A route with no row here fails."""

import re
import uuid
from dataclasses import dataclass

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from memorysite.api import api
from tenants import jobs
from tenants.models import Capability
from tests.cast import Caller, Cast, ok
from tests.graph.viewer import Viewer, furnish, with_ids


@dataclass(frozen=True)
class Row:
    """A request about the owner's private data on Ann, and the status that each caller gets."""

    needs: str
    owner: int
    stranger: int  # another agent of the tenant, with every capability
    outsider: int  # another tenant's agent, with every capability
    pinned: int  # the owner's key, pinned to Bob
    body: dict | None = None
    query: dict | None = None


ANN = {"user_id": "ann"}
NOTE = {"content": "A note", **ANN}
CHAT = {"session_id": "chat", "messages": [{"role": "user", "content": "Hello"}], **ANN}
OTHER = "{other_id}"
RELATION = {"subject": "{entity_id}", "object": OTHER, "type": "located_in"}
ROWS = {
    "POST /memories": Row("write", 201, 201, 201, 403, NOTE),
    "POST /memories/batch": Row("write", 201, 201, 201, 403, {"memories": [NOTE]}),
    "GET /memories": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /memories/{memory_id}": Row("read", 200, 404, 404, 404),
    "PATCH /memories/{memory_id}": Row("read write", 200, 404, 404, 404, {"pinned": True}),
    "DELETE /memories/{memory_id}": Row("delete", 204, 404, 404, 404),
    "POST /memories/{memory_id}/move": Row("read write", 200, 404, 404, 404, {"scope": "shared"}),
    "GET /memories/{memory_id}/history": Row("read", 200, 404, 404, 404),
    "POST /messages": Row("write", 201, 201, 201, 403, CHAT),
    "GET /sessions": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /sessions/{session_id}/messages": Row("read", 200, 404, 404, 403, query=ANN),
    "POST /documents": Row("write", 202, 202, 202, 403, {"name": "note", **NOTE}),
    "GET /documents": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /documents/{document_id}": Row("read", 200, 404, 404, 404),
    "GET /documents/{document_id}/chunks": Row("read", 200, 404, 404, 404),
    "POST /documents/{document_id}/summary": Row("read write", 202, 404, 404, 404, {"focus": "a"}),
    "DELETE /documents/{document_id}": Row("delete", 204, 404, 404, 404),
    "POST /search": Row("read", 200, 200, 200, 403, {"query": "secret", **ANN}),
    "POST /context": Row("read", 200, 200, 200, 403, {"query": "tea", "session_id": "chat", **ANN}),
    "GET /profile": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /entities": Row("read", 200, 200, 200, 403, query=ANN),
    "POST /entities": Row("read write", 201, 201, 201, 403, {"name": "Oslo", **ANN}),
    "GET /entities/{entity_id}": Row("read", 200, 404, 404, 404),
    "PATCH /entities/{entity_id}": Row("read write", 200, 404, 404, 404, {"name": "Oslo"}),
    "DELETE /entities/{entity_id}": Row("delete", 204, 404, 404, 404),
    "GET /entities/{entity_id}/memories": Row("read", 200, 404, 404, 404),
    "POST /entities/{entity_id}/merge": Row("read write", 200, 404, 404, 404, {"into": OTHER}),
    "POST /entities/{entity_id}/split": Row("read write", 201, 404, 404, 404, {"names": ["firm"]}),
    "GET /entities/{entity_id}/neighbours": Row("read", 200, 404, 404, 404),
    "GET /entities/{entity_id}/paths": Row("read", 200, 404, 404, 404, query={"to": OTHER}),
    "GET /relations": Row("read", 200, 200, 200, 403, query=ANN),
    "POST /relations": Row("read write", 201, 404, 404, 404, RELATION),
    "GET /relations/{relation_id}": Row("read", 200, 404, 404, 404),
    "PATCH /relations/{relation_id}": Row("read write", 200, 404, 404, 404, {"weight": 0.1}),
    "DELETE /relations/{relation_id}": Row("delete", 204, 404, 404, 404),
    "GET /tags": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /tags/{tag_id}/neighbours": Row("read", 200, 404, 404, 404),
    "GET /merge-suggestions": Row("read", 200, 200, 200, 403, query=ANN),
    "POST /merge-suggestions/{suggestion_id}/accept": Row("read write", 200, 404, 404, 404),
    "POST /merge-suggestions/{suggestion_id}/reject": Row("read write", 200, 404, 404, 404),
    "GET /users": Row("read", 200, 200, 200, 200),
    "POST /users": Row("read write", 200, 200, 201, 403, ANN),
    "GET /users/{user_id}": Row("read", 200, 200, 404, 404),
    "DELETE /users/{user_id}": Row("admin", 202, 202, 404, 403),
    "GET /user-groups": Row("read", 200, 200, 200, 403),
    "POST /user-groups": Row("read write", 200, 200, 201, 403, {"name": "club"}),
    "GET /user-groups/{name}": Row("read", 200, 200, 404, 403),
    "PATCH /user-groups/{name}": Row("read write", 200, 200, 404, 403, {"add": ["bob"]}),
    "DELETE /user-groups/{name}": Row("admin", 202, 202, 404, 403),
    "GET /grants": Row("read", 200, 200, 200, 403),
    "POST /grants": Row("read write", 201, 201, 404, 403, {"agent": "teammate"}),
    "DELETE /grants/{agent}": Row("read write", 204, 204, 404, 403),
    "GET /usage": Row("admin", 200, 200, 200, 403),
    "GET /jobs/{job_id}": Row("", 200, 404, 404, 404),
    "POST /jobs/{job_id}/retry": Row("write", 202, 404, 404, 404),
}
# What a GET with no key is answered.
OPEN = {
    "/": 302,
    "/healthz": 200,
    "/readyz": 200,
    "/v1/": 404,
    "/v1/docs": 200,
    "/v1/openapi.json": 200,
}
TESTED_ELSEWHERE = "/admin/"


def paths(patterns, prefix="/"):
    for each in patterns:
        path = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(each.pattern))
        yield from paths(each.url_patterns, path) if isinstance(each, URLResolver) else [path]


class Stage:
    def __init__(self):
        self.cast = cast = Cast()
        memory = cast.owner.remember("A secret", **ANN)
        cast.owner.say("A secret", **ANN)
        document = ok(cast.owner.post("/documents", name="secret", content="A secret", **ANN))
        cast.run_jobs()
        ok(cast.owner.post("/user-groups", name="club", members=["ann"]))
        assert cast.teammate.key != cast.stranger.key
        with cast.inside():
            job = jobs.enqueue(cast.owner.actor, "housekeeping")
            job.status = "failed"
            job.save()
        self.names = {"memory_id": memory["id"], "job_id": job.id, "session_id": "chat"}
        self.names |= {"user_id": "ann", "name": "club", "agent": "teammate"}
        self.names["document_id"] = document["id"]
        self.names |= furnish(Viewer(cast, cast.owner, **ANN), "secret")
        self.callers = {
            "stranger": cast.key("stranger", capabilities=Capability.values),
            "outsider": cast.outsider,
            "pinned": cast.key("owner", user_id="bob"),
        }

    def call(self, caller, route, **names):
        """Make the row's request, then undo it, so that one stage serves all the tests."""
        method, path = route.split()
        row = ROWS[route]
        with transaction.atomic():
            path = path.format(**self.names | names)
            body, query = (with_ids(each, self.names | names) for each in (row.body, row.query))
            response = caller.request(method, path, body, query=query)
            transaction.set_rollback(True)
        return response


@pytest.fixture(scope="module")
def stage(database):
    return Stage()


def test_every_route_has_a_row():
    served = paths(get_resolver().url_patterns)
    listed = {f"/v1{route.split()[1]}" for route in ROWS} | set(OPEN)
    assert {path for path in served if not path.startswith(TESTED_ELSEWHERE)} == listed


@pytest.mark.parametrize("path", sorted({route.split()[1] for route in ROWS}))
def test_a_method_with_no_row_is_not_served(stage, path):
    url = "/v1" + path.format(**stage.names)
    served = {
        f"{method} {path}"
        for method in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
        if Client(HTTP_HOST="localhost").generic(method, url).status_code != 405
    }
    assert served == {route for route in ROWS if route.split()[1] == path}


def test_every_row_is_documented():
    documented = api.get_openapi_schema(path_prefix="/")["paths"]
    assert {f"{verb.upper()} {path}" for path in documented for verb in documented[path]} == {*ROWS}


@pytest.mark.parametrize(("path", "status"), OPEN.items())
def test_open_routes_need_no_key(database, path, status):
    assert Client(HTTP_HOST="localhost").get(path).status_code == status


@pytest.mark.parametrize("route", ROWS)
def test_a_route_needs_a_known_key(stage, route):
    keyless = Caller("")
    keyless.client = Client(HTTP_HOST="localhost")
    callers = [keyless, Caller(""), Caller("é"), Caller(f"ms_{'a' * 8}_{'a' * 40}")]
    assert [stage.call(caller, route).status_code for caller in callers] == [401] * 4


@pytest.mark.parametrize("route", ROWS)
def test_a_route_needs_its_capabilities_and_no_others(stage, route):
    needs = ROWS[route].needs.split()
    enough = stage.cast.key("owner", capabilities=needs or ["delete"])
    assert stage.call(enough, route).status_code == ROWS[route].owner
    for missing in needs:
        lacking = stage.cast.key("owner", capabilities=set(Capability.values) - {missing})
        assert stage.call(lacking, route).status_code == 403, missing


@pytest.mark.parametrize("who", ["stranger", "outsider", "pinned"])
@pytest.mark.parametrize("route", ROWS)
def test_others_get_their_status_and_none_of_the_text(stage, route, who):
    response = stage.call(stage.callers[who], route)
    assert response.status_code == getattr(ROWS[route], who)
    assert b"secret" not in response.content
    if response.status_code == 404 and "grants" not in route:
        absent = dict.fromkeys(stage.names, uuid.uuid4())
        assert response.content == stage.call(stage.callers[who], route, **absent).content
