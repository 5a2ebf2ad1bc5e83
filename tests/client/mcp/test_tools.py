"""The MCP server's tools, as a model calls them."""

import uuid

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from memorysite_client import errors
from memorysite_client.mcp.upstream import Upstream
from tests import manual
from tests.client.mcp.host import connected, in_process, over_http, over_stdio
from tests.service import PATIENCE_SECONDS, eventually


@pytest.fixture
def model(running):
    with connected(over_http(running.mcp_port, running.key)) as model:
        yield model


@pytest.mark.parametrize("handshake", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_memorys_whole_life(running, home, api, user_id, transport, handshake):
    server = over_stdio(home) if transport == "stdio" else over_http(running.mcp_port, running.key)
    with connected(server, mode=handshake) as model:
        stored = model.call("remember", content="Ada keeps bees", user_id=user_id, tags=["hobby"])
        again = model.call("remember", content="Ada keeps bees.", user_id=user_id)
        assert again["id"] == stored["id"]
        best = model.call("recall", query="Who keeps bees?", user_id=user_id)["results"][0]
        assert (best["id"], best["score"] > 0.5) == (stored["id"], True)

        model.call("update", memory_id=stored["id"], content="Ada keeps wasps", importance=0)
        edited = api.get(stored["id"])
        assert (edited.content, edited.tags, edited.importance) == ("Ada keeps wasps", ["hobby"], 0)
        assert "Ada keeps wasps" in model.call("context", query="wasps", user_id=user_id)

        assert model.call("forget", memory_id=stored["id"]) == {"forgotten": stored["id"]}
        assert list(api.list(user_id=user_id)) == []
        assert "Take ids from `recall`" in model.error("forget", memory_id=stored["id"])


def test_tools_are_described_and_hinted(model):
    tools = model.tools()
    hints = {
        name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint)
        for name, tool in tools.items()
    }
    assert hints == {
        "remember": (False, False),
        "recall": (True, False),
        "context": (True, False),
        "update": (False, True),
        "forget": (False, True),
        "neighbours": (True, False),
    }
    page = (manual.DOCS / "mcp.md").read_text()
    for name, tool in tools.items():
        [row] = [line for line in page.splitlines() if line.startswith(f"| `{name}` ")]
        assert tool.description
        for argument, schema in tool.input_schema["properties"].items():
            assert schema["description"]
            assert f"`{argument}`" in row


def test_options_reach_the_service(model, api, user_id):
    options = {"kind": "evergreen", "scope": "shared", "importance": 0.9, "tags": ["rule"]}
    stored = api.get(model.call("remember", content="Tea at 4", user_id=user_id, **options)["id"])
    assert {name: getattr(stored, name) for name in options} == options
    api.add("Tea is green", user_id=user_id)
    assert model.recalls("green tea", user_id=user_id, tags=["rule"]) == ["Tea at 4"]
    assert model.recalls("green tea", user_id=user_id, top_k=1) == ["Tea is green"]
    assert "tags" not in model.call("update", memory_id=stored.id, tags=[])
    assert "Nothing" in model.call("context", query="tea", user_id=user_id, max_tokens=1)


@pytest.mark.parametrize(
    ("tool", "arguments", "complaint"),
    [
        ("remember", {"content": " "}, "content: Is blank"),
        ("remember", {"content": "x" * 100_001}, "content: "),
        ("remember", {"content": "a\x00b"}, "content: "),
        ("remember", {"content": "Likes tea", "user_id": ""}, "user_id: "),
        (
            "remember",
            {"content": "Likes tea", "userId": "ada"},
            "'userId'. It takes: content, user",
        ),
        ("remember", {}, "content: Field required."),
        ("recall", {"query": "tea", "top_k": 0}, "top_k: Input should be greater"),
        ("forget", {"memory_id": "../users/ada"}, "memory_id: Input should be a valid UUID"),
        ("update", {"memory_id": str(uuid.uuid4())}, "Nothing to change"),
        ("neighbours", {"name": " "}, "name: "),
        ("search", {}, "There are: remember, recall"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(model, tool, arguments, complaint):
    assert complaint in model.error(tool, **arguments)


def test_forgetting_a_drawn_fact_points_to_its_message(model, api, user_id):
    said = [{"role": "user", "content": "I work at Globex."}]
    stored = api.add_messages(said, session_id="one", user_id=user_id)
    api.jobs.wait(stored.job_id, timeout=PATIENCE_SECONDS)
    [fact] = api.list(user_id=user_id, kind="fact")
    assert model.call("forget", memory_id=fact.id)["source_ids"] == stored.ids


def test_neighbours_are_found_by_name(model, api, user_id):
    ana, anabel, firm, city = (
        api.entities.add(name, user_id=user_id).id for name in ("Ana", "Anabel", "Globex", "Porto")
    )
    api.relations.add(ana, "works_at", firm)
    api.relations.add(firm, "located_in", city)
    api.relations.add(anabel, "located_in", city)

    def links(found):
        return {(each["subject"], each["type"], each["object"]) for each in found["relations"]}

    near = model.call("neighbours", name="ana", user_id=user_id)
    assert links(near) == {("Ana", "works_at", "Globex")}
    assert "Anabel" in near["note"]
    far = model.call("neighbours", name="Ana", user_id=user_id, depth=2)
    assert links(far) - links(near) == {("Globex", "located_in", "Porto")}
    assert "'Globex'" in model.call("neighbours", name="Qzxv", user_id=user_id)["note"]
    assert not model.call("neighbours", name="Globex", user_id=f"not-{user_id}")["entities"]


def test_neighbours_start_from_all_that_a_search_sees(model, api, user_id):
    api.user_groups.add(f"family-{user_id}", members=[user_id])
    for subject in ({"user_group": f"family-{user_id}"}, {}):
        entity = api.entities.add(f"Boat {uuid.uuid4().hex}", **subject)
        api.entities.add(f"{entity.name} shed", user_id=user_id)
        found = model.call("neighbours", name=entity.name, user_id=user_id)
        assert [each["name"] for each in found["entities"]] == [entity.name]
        api.entities.delete(entity.id)


def test_neighbours_keep_a_chat_about_nobody_from_a_user(model, api, user_id):
    api.users.add(user_id)
    said = [{"role": "user", "content": "I work at Quenbyware."}]
    stored = api.add_messages(said, session_id=user_id)
    api.jobs.wait(stored.job_id, timeout=PATIENCE_SECONDS)
    eventually(lambda: model.call("neighbours", name="Quenby")["entities"])
    assert "Quenbyware" not in str(model.call("neighbours", name="Quenby", user_id=user_id))
    api.delete(stored.ids[0])


def test_a_fixed_user_holds_for_every_tool(api, user_id):
    other = f"not-{user_id}"
    foreign = api.add("Bo keeps goats", user_id=other)
    api.entities.add("Goatshed", user_id=other)
    with in_process(user_id=user_id) as model:
        assert not any("user_id" in t.input_schema["properties"] for t in model.tools().values())
        assert model.call("remember", content="Ada keeps bees")["user_id"] == user_id
        assert "Ada keeps bees" in model.recalls("bees", user_id=user_id)
        assert foreign.content not in model.recalls("goats")
        assert "goats" not in model.call("context", query="goats")
        assert not model.call("neighbours", name="Goatshed")["entities"]
        assert "Leave out `user_id`" in model.error("recall", query="goats", user_id=other)
        missing = model.error("forget", memory_id=str(uuid.uuid4()))
        assert model.error("forget", memory_id=foreign.id) == missing
        assert "no memory" in model.error("update", memory_id=foreign.id, content="Bo keeps none")
    assert api.get(foreign.id).version == foreign.version


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (errors.RateLimited(429, "Too many.", retry_after=12.5), "Too many. Call again in 13 s."),
        (errors.ServerError(500, "It broke."), "Try once more"),
        (errors.Unauthenticated(401, "Revoked."), "Calling again will not help"),
    ],
)
def test_a_model_is_told_whether_to_call_again(failure, advice):
    upstream = Upstream(None, callers_bring_keys=False)
    with pytest.raises(ToolError, match=advice), upstream.client(None):
        raise failure
