"""Who may call what. A route with no row here fails."""

import re
import uuid
from contextlib import nullcontext
from dataclasses import dataclass, field

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from memories.models import State
from memorysite.api import api
from tenants import jobs
from tenants.models import Capability
from tests.cast import Caller, Cast, filled, ok, undone
from tests.graph.viewer import Viewer, furnish
from tests.reflection.furnishing import reflect_on, set_against
from tests.transfer.importing import upload
from tests.ways_in import echoing_model, leave_a_delivery, leave_an_import, only_a_receiver, whole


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
    ids: dict = field(default_factory=dict)  # other ids of the stage to put in the path


ANN = {"user_id": "ann"}
NOTE = {"content": "A note", **ANN}
CHAT = {"session_id": "chat", "messages": [{"role": "user", "content": "Hello"}], **ANN}
OTHER = "{other_id}"
RELATION = {"subject": "{entity_id}", "object": OTHER, "type": "located_in"}
FEEDBACK = {"recall_id": "{recall_id}", "verdict": "helpful"}
KEEP = {"outcome": "keep_both"}
OF_THE_TEAM = {"memory_id": "team_memory_id"}
DECIDED = {"conflict_id": "decided_id"}
COMPLETE, IMPORT, EXPORT = "POST /chat/completions", "POST /imports", "GET /export"
# A chat closes its connection, so it cannot be undone. This one leaves no turn behind.
QUESTION = {"messages": [{"role": "user", "content": "What do you know?"}], "user": "ann"}
QUESTION |= {"memory": {"store": False, "min_score": 0, "top_k": 200}}
WEBHOOK = "/webhooks/{webhook_id}"
DELIVERY = WEBHOOK + "/deliveries/{delivery_id}"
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
    "POST /memories/{memory_id}/pin": Row("read write", 200, 404, 404, 404),
    "POST /memories/{memory_id}/unpin": Row("read write", 200, 404, 404, 404),
    "POST /memories/{memory_id}/restore": Row("read write", 200, 404, 404, 404),
    "POST /memories/{memory_id}/forget": Row("read write", 200, 404, 404, 404),
    "GET /memories/{memory_id}/curve": Row("read", 200, 404, 404, 404),
    "GET /memories/{memory_id}/associations": Row("read", 200, 404, 404, 404),
    "GET /memories/{memory_id}/steps": Row("read", 200, 404, 404, 404),
    "POST /steps/{step_id}/undo": Row("read write", 200, 404, 404, 404),
    "POST /memories/{memory_id}/confirm": Row("read write", 200, 404, 404, 404, ids=OF_THE_TEAM),
    "POST /memories/{memory_id}/dispute": Row("read write", 200, 404, 404, 404, ids=OF_THE_TEAM),
    "GET /memories/{memory_id}/votes": Row("read", 200, 404, 404, 404, ids=OF_THE_TEAM),
    "POST /feedback": Row("read write", 200, 404, 404, 404, FEEDBACK),
    "GET /conflicts": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /conflicts/{conflict_id}": Row("read", 200, 404, 404, 404),
    "POST /conflicts/{conflict_id}/resolve": Row("read admin", 200, 404, 404, 403, KEEP),
    "POST /conflicts/{conflict_id}/undo": Row("read admin", 200, 404, 404, 403, ids=DECIDED),
    "GET /consolidations": Row("read", 200, 200, 200, 403, query=ANN),
    "GET /policy": Row("read", 200, 200, 200, 200),
    "PATCH /policy": Row("admin", 200, 200, 200, 403, {"clearing": False}),
    "PUT /policy": Row("admin", 200, 200, 200, 403, {"clearing": False}),
    "GET /policy/forecast": Row("read", 200, 200, 200, 200),
    "POST /policy/forecast": Row("read", 200, 200, 200, 200, {"policy": {"clearing": False}}),
    "GET /runs": Row("admin", 200, 200, 200, 403),
    "POST /runs": Row("admin", 202, 202, 202, 403, {"kind": "decay"}),
    "GET /schedules": Row("admin", 200, 200, 200, 403),
    "PUT /schedules/{kind}": Row("admin", 200, 200, 200, 403, {"every_minutes": 5}),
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
    COMPLETE: Row("read write", 200, 200, 200, 403, QUESTION),
    "GET /webhooks": Row("read admin", 200, 200, 200, 403),
    "POST /webhooks": Row("read admin", 201, 201, 201, 403, {"url": "{url}"}),
    f"GET {WEBHOOK}": Row("read admin", 200, 404, 404, 403),
    f"PATCH {WEBHOOK}": Row("read admin", 200, 404, 404, 403, {"url": "{url}/moved"}),
    f"DELETE {WEBHOOK}": Row("read admin", 204, 404, 404, 403),
    f"POST {WEBHOOK}/rotate": Row("read admin", 200, 404, 404, 403),
    f"POST {WEBHOOK}/test": Row("read admin", 202, 404, 404, 403),
    f"POST {WEBHOOK}/redeliver": Row("read admin", 202, 404, 404, 403),
    f"GET {WEBHOOK}/deliveries": Row("read admin", 200, 404, 404, 403),
    f"GET {DELIVERY}": Row("read admin", 200, 404, 404, 403),
    f"POST {DELIVERY}/redeliver": Row("read admin", 202, 404, 404, 403),
    IMPORT: Row("write", 202, 202, 202, 403, ANN),
    "GET /imports": Row("read", 200, 200, 200, 200),
    "GET /imports/{import_id}": Row("", 200, 404, 404, 404),
    "DELETE /imports/{import_id}": Row("write", 204, 404, 404, 404),
    EXPORT: Row("read", 200, 200, 404, 403, query=ANN),
}
# What a GET with no key is answered.
OPEN = {
    "/": 302,
    "/favicon.ico": 302,
    "/metrics": 404,
    "/healthz": 200,
    "/readyz": 200,
    "/v1/": 404,
    "/v1/docs": 200,
    "/v1/openapi.json": 200,
}
# Some lists hold no text, and would give away only these.
HIDDEN_IDS = ("memory_id", "conflict_id", "decided_id", "summary_id", "step_id", "entity_id")
HIDDEN_IDS += ("webhook_id", "delivery_id", "import_id")
# Every webhook has these fields, whose names hold the word that marks private text.
OF_ANY_WEBHOOK = re.compile(r'"secret":\s*"whsec_|"old_secret_expires_at":')
TESTED_ELSEWHERE = ("/admin/", "/api/", "/mem0/")


def paths(patterns, prefix="/"):
    for each in patterns:
        path = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(each.pattern))
        yield from paths(each.url_patterns, path) if isinstance(each, URLResolver) else [path]


class Stage:
    def __init__(self, receiver, model):
        self.cast = cast = Cast()
        cast.owner.say("A secret", **ANN)
        document = ok(cast.owner.post("/documents", name="secret", content="A secret", **ANN))
        self.names = reflect_on(cast, "secret", **ANN) | {"kind": "decay"}
        ok(cast.owner.post("/user-groups", name="club", members=["ann"]))
        assert cast.teammate.key != cast.stranger.key  # which makes the agents
        with cast.inside():
            job = jobs.enqueue(cast.owner.actor, "housekeeping")
            job.status = "failed"
            job.save()
        self.names |= {"job_id": job.id, "session_id": "chat"}
        self.names |= {"user_id": "ann", "name": "club", "agent": "teammate"}
        self.names["document_id"] = document["id"]
        self.names |= furnish(Viewer(cast, cast.owner, **ANN), "secret")
        self.names |= leave_a_delivery(cast, receiver.url, "secret", **ANN) | {"url": receiver.url}
        self.names |= leave_an_import(cast, "secret", **ANN)
        abroad = Cast()
        for each in (cast, abroad):
            model.serve_chat_to(each)
        self.callers = {
            "stranger": cast.key("stranger", capabilities=Capability.values),
            "outsider": abroad.admin,
            "pinned": cast.key("owner", user_id="bob"),
        }

    def call(self, caller, route, **names):
        """Make the row's request, then undo it, so that one stage serves all the tests."""
        method, path = route.split()
        row = ROWS[route]
        names = self.names | {name: self.names[other] for name, other in row.ids.items()} | names
        body, query = (filled(each, names) for each in (row.body, row.query))
        with nullcontext() if route == COMPLETE else undone():
            if route == IMPORT:
                return upload(caller, [{"content": "A note"}], **body)
            return whole(caller.request(method, path.format(**names), body, query=query))


@pytest.fixture(scope="module")
def stage(database, parser):
    with only_a_receiver() as receiver, echoing_model() as model:
        yield Stage(receiver, model)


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
    assert "secret" not in OF_ANY_WEBHOOK.sub("", response.text)
    assert [name for name in HIDDEN_IDS if str(stage.names[name]) in response.text] == []
    if response.status_code == 404 and "grants" not in route:
        absent = dict.fromkeys(stage.names, uuid.uuid4())
        assert response.content == stage.call(stage.callers[who], route, **absent).content


@pytest.mark.parametrize("route", [COMPLETE, EXPORT, "GET /webhooks", "GET /imports"])
def test_the_owner_gets_the_text_that_others_do_not(stage, route):
    response = stage.call(stage.cast.key("owner", capabilities=ROWS[route].needs.split()), route)
    assert "secret" in OF_ANY_WEBHOOK.sub("", response.text)


def test_exporting_every_user_needs_admin_and_opens_no_other_space(stage):
    assert stage.cast.owner.get("/export").status_code == 403
    assert (
        "secret"
        in whole(stage.cast.key("owner", capabilities=["read", "admin"]).get("/export")).text
    )
    for who in ("stranger", "outsider"):
        response = whole(stage.callers[who].get("/export"))
        assert response.status_code == 200
        assert "secret" not in response.text


@pytest.mark.parametrize("missing", ["read", "delete", None])
def test_clearing_needs_delete_where_forgetting_needs_write(stage, missing):
    held = set(Capability.values) - {missing} if missing else ["read", "delete"]
    caller = stage.cast.key("owner", capabilities=held)
    with undone():
        memory = stage.cast.owner.remember("Parked on level 3", importance=0, **ANN)
        response = caller.post(f"/memories/{memory['id']}/forget", clear=True)
    assert response.status_code == (403 if missing else 200)


@pytest.mark.parametrize("who", ["stranger", "outsider", "pinned"])
def test_a_forecast_counts_nothing_that_is_hidden(stage, who):
    def total(caller, route):
        return sum(ok(stage.call(caller, route))[state] for state in State.values)

    for route in ("GET /policy/forecast", "POST /policy/forecast"):
        assert total(stage.cast.owner, route) > total(stage.callers[who], route) == 0


def test_who_reads_one_side_of_a_conflict_is_not_told_of_it(cast):
    shared = cast.owner.remember("Parked on level 3", scope="shared", importance=0, **ANN)
    conflict = set_against(cast, shared, cast.owner.remember("Parked on level 4", **ANN))
    path = f"/memories/{shared['id']}"

    def told(caller):
        refused = caller.post(f"{path}/forget", clear=True)
        assert refused.status_code == 409
        return [
            ok(caller.get(path))["disputed"],
            "disputed" in ok(caller.get(f"{path}/curve"))["protections"],
            "conflict" in refused.json()["detail"],
            ok(caller.get("/conflicts", **ANN))["results"] != [],
            caller.get(f"/conflicts/{conflict.id}").status_code == 200,
        ]

    assert told(cast.owner) == [True] * 5
    assert told(cast.stranger) == [False] * 5
