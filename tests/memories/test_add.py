from uuid import UUID

import pytest

from tests.cast import ok, refusal

PROMISED = (
    "id content kind user_id agent scope group session_id tags metadata importance occurred_at "
    "event_start event_end valid_from valid_to superseded_by disputed source_ids state tier "
    "retention pinned version created_at"
)


def test_a_bare_text_is_a_private_fact_about_nobody(cast):
    response = cast.owner.post("/memories", content="Likes tea")
    memory = response.json()
    assert response.status_code == 201
    assert set(PROMISED.split()) <= set(memory)
    assert UUID(memory["id"]).version == 7
    expected = {"kind": "fact", "scope": "private", "user_id": None, "agent": "owner", "version": 1}
    assert expected.items() <= memory.items()


def test_what_was_given_comes_back_unchanged_by_every_route(cast):
    given = {
        "content": "  Zoë’s\ttea: 緑茶 🙂 %s \\n\n",
        "kind": "event",
        "user_id": "ann",
        "scope": "group",
        "group": "team",
        "tags": ["b", "a,{}", "NULL"],
        "metadata": {"n": 2**70, "x": 0.1, "deep": {"list": [None, True, "é"]}, "": ""},
        "importance": 0,
        "occurred_at": "2023-05-24T23:30:00-07:00",
        "expires_at": "2999-01-01T00:00:00Z",
        "pinned": True,
    }
    memory = cast.owner.remember(**given)
    assert given.items() <= memory.items()
    assert ok(cast.owner.read(memory)) == memory
    assert ok(cast.owner.get("/memories", user_id="ann"))["results"] == [memory]
    assert memory.items() <= cast.owner.search("tea", user_id="ann")[0].items()


@pytest.mark.parametrize(
    ("where", "readers"),
    [
        ({}, {"owner"}),
        ({"scope": "group", "group": "team"}, {"owner", "teammate"}),
        ({"scope": "shared"}, {"owner", "teammate", "stranger", "admin"}),
    ],
)
def test_the_scope_decides_which_agents_read(cast, where, readers):
    memory = cast.owner.remember("Likes tea", user_id="ann", **where)
    for name in ("owner", "teammate", "stranger", "admin", "outsider"):
        caller = getattr(cast, name)
        sees = {
            caller.read(memory).status_code == 200,
            bool(caller.listed(user_id="ann")),
            bool(caller.search("tea", user_id="ann")),
        }
        assert sees == {name in readers}, name


def test_every_agent_reads_a_public_memory_but_cannot_change_it(cast):
    memory = cast.admin.remember("Open daily", scope="public")
    assert cast.stranger.read(memory).status_code == 200
    assert cast.stranger.edit(memory, content="Closed").status_code == 404
    assert cast.stranger.forget(memory).status_code == 404
    assert cast.outsider.read(memory).status_code == 404


def test_a_public_memory_has_no_subject(cast):
    response = cast.admin.post("/memories", content="Likes tea", scope="public", user_id="ann")
    assert refusal(response) == (422, ["scope"])


def test_a_group_of_others_looks_like_one_that_does_not_exist(cast):
    assert cast.owner.key
    foreign, missing = (
        cast.stranger.post("/memories", content="Hello", scope="group", group=name)
        for name in ("team", "nobody")
    )
    assert refusal(foreign) == (404, ["group"])
    assert foreign.json() == missing.json()


def test_metadata_cannot_change_tenant_owner_subject_or_scope(cast):
    claims = {"user_id": "bob", "scope": "shared", "agent": "stranger", "tenant_id": "other"}
    memory = cast.owner.remember("Likes tea", user_id="ann", metadata=claims)
    edited = ok(cast.owner.edit(memory, metadata=claims | {"space_id": "x"}))
    assert (edited["user_id"], edited["scope"], edited["agent"]) == ("ann", "private", "owner")
    assert cast.owner.recall("tea", user_id="bob") == []
    assert cast.stranger.recall("tea", user_id="ann") == []


def test_a_batch_keeps_its_order_and_merges_its_own_duplicates(cast):
    cast.owner.remember("b")
    texts = [{"content": "c"}, {"content": "b"}, {"content": "C", "tags": ["x"]}, {"content": "a"}]
    batch = ok(cast.owner.post("/memories/batch", memories=texts))
    assert [memory["content"] for memory in batch["results"]] == ["c", "b", "c", "a"]
    assert (batch["created"], batch["results"][0]["tags"]) == (2, ["x"])


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ({"content": " "}, (422, ["memories.1.content"])),
        ({"content": "Open daily", "scope": "public"}, (403, ["memories.1.scope"])),
        # Refused only after the first has been inserted.
        ({"content": "Full", "tags": ["one more"]}, (422, ["memories.1.tags"])),
    ],
)
def test_a_batch_with_one_refused_item_stores_nothing(cast, last, expected):
    cast.owner.remember("Full", tags=[str(number) for number in range(64)])
    before = cast.stored()
    good = {"content": "Likes tea", "user_id": "ann"}
    assert refusal(cast.owner.post("/memories/batch", memories=[good, last])) == expected
    assert cast.stored() == before
