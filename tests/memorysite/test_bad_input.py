"""Bad input gets a 4xx problem that names the field, and stores nothing."""

from contextlib import nullcontext

import pytest

from memorysite.api import api
from tenants import limits
from tests.cast import Cast, filled, ok, refusal, undone
from tests.graph.viewer import Viewer, furnish
from tests.memorysite.bad_values import (
    BAD_IN_URL,
    BLANK,
    BROKEN,
    OF_ANY_KEYS,
    bad_texts,
    dotted,
    places,
    spoilt,
)
from tests.memorysite.good_bodies import (
    BODIES,
    CHAT,
    EVERY_BODY,
    IMPORT,
    IMPORT_FORM,
    NEED_NO_BODY,
    RESOLVE,
    ROTATE,
    SUBJECT,
    TIME,
)
from tests.reflection.furnishing import reflect_on
from tests.transfer.importing import as_file, upload
from tests.ways_in import echoing_model, leave_a_delivery, leave_an_import, only_a_receiver

# Other ids of the stage to put in the path.
OTHER_IDS = {
    "POST /memories/{memory_id}/dispute": {"memory_id": "team_memory_id"},
    "POST /conflicts/{conflict_id}/undo": {"conflict_id": "decided_id"},
}
OPERATIONS = {
    f"{method.upper()} {path}": operation
    for path, methods in api.get_openapi_schema(path_prefix="/")["paths"].items()
    for method, operation in methods.items()
}


class Stage:
    def __init__(self, receiver, model):
        self.cast = cast = Cast()
        assert cast.owner.key  # which makes the agent
        self.caller = cast.key("owner", capabilities=["read", "write", "delete", "admin"])
        document = ok(self.caller.post("/documents", name="menu", content="We serve coffee."))
        self.names = reflect_on(cast, "coffee", user_id="ann") | {"kind": "decay"}
        self.caller.say("Hello")
        ok(self.caller.post("/user-groups", name="club", members=["ann"]))
        self.names |= {"job_id": document["job_id"], "session_id": "chat"}
        self.names |= {"user_id": "ann", "name": "club", "agent": "default"}
        self.names["document_id"] = document["id"]
        self.names |= furnish(Viewer(cast, self.caller), "tea")
        self.names |= leave_a_delivery(cast, receiver.url, "tea") | {"url": receiver.url}
        self.names |= leave_an_import(cast, "tea")
        model.serve_chat_to(cast)

    def send(self, route, body=None, query="", headers=None, **names):
        method, path = route.split()
        if path.endswith("/paths") and "to=" not in query:
            query += f"{'&' if query else '?'}to={self.names['other_id']}"
        others = {name: self.names[other] for name, other in OTHER_IDS.get(route, {}).items()}
        path = path.format(**self.names | others | names) + query
        return self.caller.request(method, path, filled(body, self.names), headers=headers)


@pytest.fixture(scope="module")
def shared_stage(database, parser):
    with only_a_receiver() as receiver, echoing_model() as model:
        yield Stage(receiver, model)


@pytest.fixture
def stage(shared_stage):
    before = shared_stage.cast.stored()
    yield shared_stage
    assert shared_stage.cast.stored() == before


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def negated(depth):
    return {"NOT": negated(depth - 1)} if depth > 1 else {"a": 1}


def names_field(response, field):
    status, fields = refusal(response)
    return status == 422 and any(f"{each}.".startswith(f"{field}.") for each in fields)


def parameters(route, source):
    return [p["name"] for p in OPERATIONS[route]["parameters"] if p["in"] == source]


def test_every_route_that_takes_a_body_is_covered():
    assert {route for route in OPERATIONS if "requestBody" in OPERATIONS[route]} == {
        *BODIES,
        IMPORT,
    }
    form = OPERATIONS[IMPORT]["requestBody"]["content"]["multipart/form-data"]["schema"]
    assert set(form["properties"]) == {*IMPORT_FORM, "file", "user_group"}


@pytest.mark.parametrize(("route", "body"), EVERY_BODY)
def test_the_unspoilt_body_is_accepted(shared_stage, route, body):
    with nullcontext() if route == CHAT else undone():  # a chat closes its connection
        ok(shared_stage.send(route, body))


def test_a_bad_value_in_any_field_of_an_import_is_named(stage):
    def send(**changes):
        return upload(stage.caller, [{"content": "Likes tea"}], **IMPORT_FORM | changes)

    with undone():
        ok(send())
    missed = []
    for field in (*IMPORT_FORM, "user_group", "colour"):
        good = IMPORT_FORM.get(field, "new")
        for bad in (*BLANK, "x" * 600, "a\0b", b"a\xff", [good, good], as_file(b"a")):
            response = send(**{field: bad})
            if response.status_code < 400 or not names_field(response, field):
                missed.append((field, repr(bad)[:30], response.content[:200]))
    assert missed == []


def test_an_import_must_be_a_form_with_one_file(stage):
    post, twice = stage.caller.client.post, [as_file(b"a"), as_file(b"b")]
    for form in ({}, {"file": "Likes tea"}, {"file": twice}):
        assert refusal(post("/v1/imports", form)) == (422, ["file"]), form
    assert refusal(stage.send(IMPORT, {"file": "Likes tea"})) == (422, ["file"])
    unbounded = stage.caller.client.generic("POST", "/v1/imports", b"a", "multipart/form-data")
    assert refusal(unbounded) == (400, ["body"])


@pytest.mark.parametrize(("route", "body"), EVERY_BODY)
def test_a_bad_value_in_any_field_is_named(stage, route, body):
    missed = []
    for path, good in places(body):
        field = dotted(path)
        for text in bad_texts(route, path, good):
            response = stage.send(route, spoilt(body, path, text))
            if response.status_code < 400 or not names_field(response, field):
                missed.append((field, text[:30], response.status_code, response.content[:200]))
    assert missed == []


@pytest.mark.parametrize(("route", "body"), EVERY_BODY)
def test_an_unknown_field_is_named_at_any_level(stage, route, body):
    objects = [path for path, value in places(body) if isinstance(value, dict)]
    for path in [(), *(path for path in objects if path[-1] not in OF_ANY_KEYS)]:
        response = stage.send(route, spoilt(body, (*path, "colour"), b"1"))
        assert refusal(response) == (422, [dotted((*path, "colour"))])


@pytest.mark.parametrize("route", BODIES)
def test_a_broken_body_is_refused(stage, route):
    headers = {"Idempotency-Key": "k"}
    tried = [name for name in BROKEN if name != "empty" or route not in NEED_NO_BODY]
    got = {name: refusal(stage.send(route, BROKEN[name][0], headers=headers)) for name in tried}
    assert got == {name: (BROKEN[name][1], ["body"]) for name in tried}


@pytest.mark.parametrize("route", NEED_NO_BODY)
def test_an_optional_body_may_be_left_out(shared_stage, route):
    with undone():
        ok(shared_stage.send(route, headers={"Idempotency-Key": "k"}))


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b'{"content": "a", "content": "b"}', "content"),
        (rb'{"content": "a", "metadata": {"k\u0000": 1}}', r"metadata.k\x00"),
        (rb'{"content": "a", "\udc00": 1}', r"\udc00"),
    ],
)
def test_a_bad_name_of_a_field_is_shown_safely(stage, body, field):
    assert refusal(stage.send("POST /memories", body)) == (422, [field])


def distinct(count):
    return [str(number) for number in range(count)]


LIMITS = [
    *(
        (route, "note", limits.NOTE_CHARACTERS, lambda n: "é" * n)
        for route, body in BODIES.items()
        if "note" in body
    ),
    ("POST /memories", "content", limits.CONTENT_CHARACTERS, lambda n: "é" * n),
    ("POST /memories", "user_id", limits.IDENTIFIER_CHARACTERS, lambda n: "é" * n),
    ("POST /memories", "tags", limits.TAGS, distinct),
    ("POST /memories", "tags", limits.NAME_CHARACTERS, lambda n: ["é" * n]),
    ("POST /memories", "metadata", limits.METADATA_BYTES, lambda n: {"a": "x" * (n - 8)}),
    ("POST /memories", "metadata", limits.METADATA_DEPTH, nested),
    (
        "POST /memories/batch",
        "memories",
        limits.BATCH,
        lambda n: [{"content": f"{i}"} for i in range(n)],
    ),
    ("POST /messages", "messages", limits.BATCH, lambda n: [{"role": "user", "content": "a"}] * n),
    ("POST /messages", "session_id", limits.IDENTIFIER_CHARACTERS, lambda n: "é" * n),
    ("POST /user-groups", "members", limits.BATCH, lambda n: ["ann"] * n),
    ("POST /webhooks", "name", limits.NAME_CHARACTERS, lambda n: "é" * n),
    ("POST /search", "query", limits.QUERY_CHARACTERS, lambda n: "é" * n),
    ("POST /search", "top_k", limits.RESULTS, int),
    ("POST /search", "filter", limits.FILTER_DEPTH, negated),
    ("POST /search", "filter", limits.FILTER_CONDITIONS, lambda n: dict.fromkeys(distinct(n), 1)),
    ("POST /search", "filter", limits.FILTER_VALUES, lambda n: {"a": {"in": distinct(n)}}),
    (
        "POST /search",
        "filter",
        limits.FILTER_PATTERN_CHARACTERS,
        lambda n: {"a": {"like": "%" * n}},
    ),
]


@pytest.mark.parametrize(("route", "field", "limit", "sized"), LIMITS)
def test_a_limit_may_be_reached_but_not_passed(stage, route, field, limit, sized):
    with undone():
        ok(stage.caller.post("/users", **SUBJECT))
        assert names_field(stage.send(route, BODIES[route] | {field: sized(limit + 1)}), field)
        ok(stage.send(route, BODIES[route] | {field: sized(limit)}))


def test_a_webhooks_url_may_reach_its_limit_but_not_pass_it(stage):
    longest = stage.names["url"].ljust(limits.URL_CHARACTERS, "x")
    for route in ("POST /webhooks", "PATCH /webhooks/{webhook_id}"):
        with undone():
            assert names_field(stage.send(route, {"url": longest + "x"}), "url")
            ok(stage.send(route, {"url": longest}))


@pytest.mark.parametrize(
    ("route", "change", "field"),
    [
        ("POST /memories", {"content": None}, "content"),
        ("POST /memories", {"user_group": "club"}, "user_group"),
        ("POST /memories", {"group": None}, "group"),
        ("POST /memories", {"scope": "shared"}, "group"),
        ("POST /memories", {"kind": "rumour"}, "kind"),
        ("POST /memories", {"metadata": nested(limits.BODY_DEPTH + 1)}, "metadata"),
        ("POST /memories/batch", {"memories": []}, "memories"),
        ("PATCH /memories/{memory_id}", {"content": None}, "content"),
        ("PATCH /memories/{memory_id}", {"user_id": "bob"}, "user_id"),
        ("POST /messages", {"messages": []}, "messages"),
        ("POST /grants", {"permissions": []}, "permissions"),
        ("POST /search", {"all_users": True}, "all_users"),
        ("POST /search", {"until": "2001-01-01"}, "since"),
        ("POST /search", {"without": ["luck"]}, "without"),
        ("POST /search", {"filter": {"a": {"regex": "b"}}}, "filter.a.regex"),
        ("POST /search", {"filter": {"OR": [{"a": {"$gt": 1}}]}}, "filter.OR.0.a.$gt"),
        ("POST /search", {"filter": {"a": {}}}, "filter.a"),
        ("POST /search", {"filter": {"a": {"gt": None}}}, "filter.a.gt"),
        ("POST /search", {"filter": {"a": {"in": "b"}}}, "filter.a.in"),
        ("POST /search", {"filter": {"a": {"like": "b\\"}}}, "filter.a.like"),
        ("POST /search", {"filter": {"AND": []}}, "filter.AND"),
        ("POST /search", {"filter": {"NOT": [1]}}, "filter.NOT.0"),
        ("POST /feedback", {"verdict": "splendid"}, "verdict"),
        ("POST /feedback", {"memory_ids": ["{memory_id}"]}, "memory_ids"),
        ("POST /feedback", {"memory_id": "{entity_id}"}, "memory_id"),
        (RESOLVE, {"outcome": "overtaken"}, "outcome"),
        (RESOLVE, {"outcome": "correct"}, "outcome"),
        (RESOLVE, {"outcome": "keep_both"}, "content"),
        (RESOLVE, {"content": None}, "content"),
        (RESOLVE, {"later": {"valid_from": TIME}}, "later"),
        ("PATCH /policy", {"decayed_below": 0.9}, "decayed_below"),
        ("PATCH /policy", {"clearing": None}, "clearing"),
        ("PUT /policy", {"min_kept_days": 10**12}, "min_kept_days"),
        ("POST /policy/forecast", {"policy": {"cleared_below": 0.9}}, "policy.cleared_below"),
        ("PUT /schedules/{kind}", {"daily_at": "03:30"}, "body"),
        ("PUT /schedules/{kind}", {"every_minutes": 10**12}, "every_minutes"),
        (CHAT, {"messages": []}, "messages"),
        (CHAT, {"memory": {"user_group": "club"}}, "memory.user_group"),
        (CHAT, {"memory": {"scope": "group"}}, "memory.group"),
        (CHAT, {"memory": {"group": "team"}}, "memory.group"),
        (CHAT, {"response_format": {"type": "xml"}}, "response_format.type"),
        (CHAT, {"temperature": 2.1}, "temperature"),
        ("POST /webhooks", {"events": []}, "events"),
        ("POST /webhooks", {"events": ["webhook.test"]}, "events.0"),
        ("PATCH /webhooks/{webhook_id}", {"url": None}, "url"),
        (ROTATE, {"grace_seconds": 10**12}, "grace_seconds"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(stage, route, change, field):
    assert names_field(stage.send(route, BODIES[route] | change), field)


@pytest.mark.parametrize("route", OPERATIONS)
def test_a_bad_query_parameter_is_named(stage, route):
    queries = [("colour", "?colour=red")]
    for name in parameters(route, "query"):
        queries += [(name, f"?{name}={value}") for value in [*BAD_IN_URL, ""]]
    if "limit" in parameters(route, "query"):
        queries += [("limit", f"?limit={value}") for value in (0, 201, "NaN", "1&limit=2")]
    if "user_group" in parameters(route, "query"):
        queries.append(("user_group", "?user_id=a&user_group=b"))
    for name, query in queries:
        assert refusal(stage.send(route, BODIES.get(route), query)) == (422, [name]), query


@pytest.mark.parametrize(
    ("route", "name"), [(route, name) for route in OPERATIONS for name in parameters(route, "path")]
)
def test_a_bad_path_parameter_is_named(stage, route, name):
    for value in ("a%00b", "%20", "x" * 600):
        response = stage.send(route, BODIES.get(route), **{name: value})
        assert refusal(response) == (422, [name]), value
    # Django hands such bytes on as the text "%FF", which names nothing.
    assert refusal(stage.send(route, BODIES.get(route), **{name: "%FF"}))[0] in (404, 422)


def test_a_flood_of_query_parameters_is_refused(stage):
    assert refusal(stage.send("GET /memories", query="?" + "a=1&" * 2000)) == (400, ["query"])


@pytest.mark.parametrize("key", ["", "k" * (limits.IDEMPOTENCY_KEY_CHARACTERS + 1)], ids=len)
def test_a_bad_idempotency_key_is_named(stage, key):
    response = stage.send("POST /users", SUBJECT, headers={"Idempotency-Key": key})
    assert refusal(response) == (422, ["Idempotency-Key"])


@pytest.mark.parametrize(
    ("route", "status"), [("GET /nowhere", 404), ("POST /memories/", 404), ("PUT /memories", 405)]
)
def test_a_wrong_route_or_method_gets_a_problem(stage, route, status):
    assert refusal(stage.send(route)) == (status, [])
