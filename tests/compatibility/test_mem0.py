"""What Mem0's calls and filters mean here."""

from dataclasses import replace

import pytest

from memories.actions import delete
from memories.models import Memory
from memorysite.mem0 import reading
from tenants import clock
from tenants.models import Tenant
from tests.cast import Cast, later, ok
from tests.compatibility.mem0_calls import Mem0, refusal, texts

ANN, BOB = {"user_id": "ann"}, {"user_id": "bob"}
MAY_24_AT_NOON = 1_684_929_600


@pytest.fixture
def mem0(cast):
    return Mem0(cast.admin)


@pytest.fixture(scope="module")
def shelf(database):
    """Notes that are each known by their last word."""
    cast = Cast()
    mem0 = Mem0(cast.admin)
    mem0.add("Note a", **ANN, run_id="r1", metadata={"n": 1, "to": "50%"}, timestamp=MAY_24_AT_NOON)
    mem0.add("Note b", **ANN, run_id="r2", agent_id="desk", metadata={"n": 2, "to": "500"})
    mem0.add("Note c", **ANN, app_id="shop")
    mem0.add("Note d", **BOB, agent_id="desk", run_id="r1")
    mem0.add("Note e", agent_id="desk")
    cast.admin.remember("Note f", tags=["food"], **ANN)
    cast.admin.remember("Note g")
    cast.admin.remember("Note h", user_group="ann")
    cast.owner.remember("Note i", **ANN)
    return mem0


@pytest.mark.parametrize(
    ("filters", "notes"),
    [
        (ANN, "abcf"),
        ({}, "eg"),
        ({"agent_id": "desk"}, "e"),
        ({"user_id": "nobody"}, ""),
        ({"user_id": {"in": []}}, ""),
        ({"user_id": "*"}, "abcdf"),
        ({"user_id": {"ne": "ann"}}, "deg"),
        ({"user_id": {"in": ["ann", "bob"]}, "run_id": "r1"}, "ad"),
        ({"AND": [ANN, BOB]}, ""),
        ({"AND": [ANN, {"run_id": "*"}]}, "ab"),
        ({"AND": [{"user_id": "*"}, {"agent_id": "desk"}]}, "bd"),
        ({"OR": [BOB, {"agent_id": "desk"}]}, "de"),
        ({"AND": [ANN, {"OR": [BOB, {"agent_id": "desk"}]}]}, "b"),
        ({**ANN, "run_id": {"ne": "r1"}}, "bcf"),
        ({**ANN, "agent_id": {"ne": "desk"}}, "acf"),
        ({**ANN, "app_id": "*"}, "c"),
        ({**ANN, "app_id": {"in": ["*"]}}, "c"),
        ({**ANN, "app_id": {"ne": "*"}}, "abf"),
        ({**ANN, "categories": "*"}, "f"),
        ({**ANN, "keywords": "*"}, "abcf"),
        ({**ANN, "NOT": [{"run_id": "r2"}, {"metadata": {"n": 1}}]}, "cf"),
        ({**ANN, "OR": [{"app_id": "shop"}, {"metadata": {"n": {"gte": 2}}}]}, "bc"),
        ({**ANN, "metadata": {"to": {"contains": "0%"}}}, "a"),
        ({**ANN, "created_at": {"gte": "2023-05-24", "lte": "2023-05-24"}}, "a"),
        ({**ANN, "created_at": {"gt": "2023-05-24"}}, "bcf"),
        ({**ANN, "updated_at": {"lt": "2024-01-01T00:00:00Z"}}, ""),
        ({**ANN, "categories": {"in": ["food", "work"]}}, "f"),
        ({**ANN, "keywords": {"icontains": "TE C"}}, "c"),
        ({**ANN, "keywords": {"contains": "TE C"}}, ""),
    ],
)
def test_a_filter_means_the_same_in_a_list_and_a_search(shelf, filters, notes):
    expected = [f"Note {each}" for each in notes]
    assert shelf.listed(filters) == texts(shelf.search("note", filters)) == expected


def test_the_options_beside_the_filters(shelf):
    assert shelf.listed(ANN, metadata={"n": 2}) == ["Note b"]
    assert shelf.listed(ANN, categories=["food"]) == ["Note f"]
    assert shelf.listed(ANN, end_date="2023-05-24") == ["Note a"]
    assert "Note a" not in shelf.listed(ANN, start_date="2023-05-25")
    [one] = shelf.search("note", ANN, limit=1, fields=["memory"], keyword_search=False)["results"]
    assert set(one) == {"id", "memory"}
    assert shelf.listed({**ANN, "memory_ids": [one["id"]]}) == [one["memory"]]
    assert shelf.search("zebra", ANN, threshold=0.9)["results"] == []


def test_entities_are_counted_from_what_the_key_reads(shelf, monkeypatch):
    everything = ok(shelf.request("GET /v1/entities/"))["results"]
    assert [(each["type"], each["name"], each["total_memories"]) for each in everything] == [
        *[("user", "ann", 4), ("user", "bob", 1), ("run", "r1", 2), ("run", "r2", 1)],
        *[("app", "shop", 1), ("agent", "desk", 3)],
    ]
    monkeypatch.setattr(reading, "ENTITIES_PER_PAGE", 4)
    page = ok(shelf.request("GET /v1/entities/", query={"page": 2}))
    assert (page["results"], page["count"], page["next"]) == (everything[4:], 6, None)


def test_a_narrow_filter_finds_its_matches_behind_any_number_of_better_ones(cast, mem0):
    wanted = {"run_id": "wanted", "agent_id": "desk"}
    mem0.add("A kettle, among other things", **ANN, **wanted)
    mem0.add(*["Green tea"] * 210, **ANN, run_id="others", infer=False)
    mem0.add("Spoons, among other things", **ANN, **wanted)
    cast.owner.remember("Green tea is served at four")
    listed = mem0.search("things", ANN | {"agent_id": "desk"})["results"]
    ids = {each["id"] for each in listed}
    assert len(ids) == 2
    for narrow in [
        {"run_id": "wanted"},
        {"keywords": {"icontains": "AMONG"}},
        {"memory_ids": list(ids)},
        {"NOT": [{"run_id": "others"}]},
        {"OR": [{"agent_id": "desk"}, {"app_id": "shop"}]},
    ]:
        answer = mem0.search("green tea", ANN | narrow, top_k=2)
        assert ({each["id"] for each in answer["results"]}, answer["degraded"]) == (ids, [])


def test_a_message_is_ranked_by_its_facts_as_in_our_search(cast, mem0):
    mem0.add("I moved to Lisbon last week.", **ANN, run_id="trip")
    cast.run_jobs()
    asked = {"query": "User moved", "learn": False, **ANN}
    [ours] = ok(cast.admin.post("/search", **asked))["results"]
    [bare] = ok(cast.admin.post("/search", **asked, without=["facts"]))["results"]
    [theirs] = mem0.search(asked["query"], ANN | {"run_id": "trip"})["results"]
    assert theirs["score"] == pytest.approx(ours["score"]) != bare["score"]


def test_a_run_is_a_session_and_an_agent_id_grants_nothing(cast):
    cast.teammate.remember("A secret", **ANN)
    Mem0(cast.owner).add("Hello", **ANN, run_id="trip", agent_id="teammate")
    assert cast.owner.transcript("trip", **ANN) == ["Hello"]
    assert Mem0(cast.owner).listed({**ANN, "agent_id": "teammate"}) == ["Hello"]
    assert Mem0(cast.teammate).listed(ANN) == ["A secret"]
    Mem0(cast.owner).add("For all", **ANN, scope="shared")
    assert Mem0(cast.stranger).listed(ANN) == ["For all"]


def test_an_imported_memory_keeps_its_run_and_its_agent(cast, mem0):
    ids = {"run_id": "r1", "agent_id": "desk"}
    memory_id = cast.admin.remember("Likes tea", **ANN, metadata=ids)["id"]
    shown = ok(mem0.request(f"PUT /v1/memories/{memory_id}/", {"metadata": {"n": 1}}))
    assert (shown["run_id"], shown["agent_id"], shown["metadata"]) == ("r1", "desk", {"n": 1})
    assert texts(mem0.search("tea", ANN | ids)) == ["Likes tea"]
    assert ok(mem0.delete_all(**ANN, run_id="r1"))["deleted"] == 1


def test_facts_follow_their_message_and_delete_all_leaves_none(cast, mem0, parser, monkeypatch):
    system = [{"role": "system", "content": "I live in Zanzibar."}]
    assert ok(mem0.request("POST /v3/memories/add/", {"messages": system, **ANN}))["results"] == []
    old = mem0.add("I live in Zanzibar.", **ANN, timestamp=MAY_24_AT_NOON)
    raw = mem0.add("I work in Zanzibar.", **ANN, infer=False)
    mem0.add("I live in Oslo.", **BOB)
    cast.run_jobs()
    assert (mem0.get(old)["facts"], mem0.get(raw)["facts"]) == (["User lives in Zanzibar"], [])
    category = mem0.get(old)["categories"][0]
    assert mem0.listed(ANN, categories=[category]) == ["I live in Zanzibar."]
    mem0.add("I moved to Porto.", **ANN)
    cast.run_jobs()
    assert len(mem0.listed(ANN)) == 3
    assert mem0.listed(ANN, latest_only=True) == ["I moved to Porto.", "I work in Zanzibar."]

    monkeypatch.setattr(delete, "_ROWS_PER_TRANSACTION", 3)
    assert ok(mem0.delete_all(**ANN))["deleted"] == 4
    assert cast.admin.listed(**ANN) == []
    assert mem0.listed(BOB) == ["I live in Oslo."]


def test_delete_all_says_when_the_memories_are_an_end_users(mem0):
    mem0.add("Hers", **ANN, run_id="r1")
    assert refusal(mem0.delete_all(run_id="r1")) == (422, ["user_id"])
    assert ok(mem0.delete_all(run_id="other"))["deleted"] == 0
    assert ok(mem0.delete_all(run_id="r1", user_id="*"))["deleted"] == 1


def test_a_memory_lasts_to_the_end_of_its_expiration_date(mem0):
    today = clock.now().date().isoformat()
    kept, _ = (mem0.add(text, **ANN, expiration_date=today) for text in ("Kept", "Gone"))
    assert (mem0.get(kept)["expiration_date"], mem0.listed(ANN)) == (today, ["Gone", "Kept"])
    ok(mem0.request(f"PUT /v1/memories/{kept}/", {"expiration_date": None, "timestamp": 0}))
    with later(days=1):
        assert mem0.listed(ANN) == texts(mem0.search("gone", ANN)) == ["Kept"]
    assert mem0.get(kept)["created_at"].startswith("1970")


def test_a_batch_with_one_that_is_hidden_changes_nothing(cast, mem0):
    ids = [mem0.add("Mine", **ANN), Mem0(cast.owner).add("Theirs", **ANN)]
    for method, change in (("PUT", {"text": "Changed"}), ("DELETE", {})):
        batch = {"memories": [{"memory_id": each, **change} for each in ids]}
        assert refusal(mem0.request(f"{method} /v1/batch/", batch)) == (404, ["memories.1"])
    assert [memory.content for memory in cast.rows(Memory)] == ["Mine", "Theirs"]


def test_a_batch_that_fails_part_way_says_how_far_it_came(cast, mem0):
    ids = [cast.admin.remember(text, **ANN)["id"] for text in ("One", "Two")]
    batch = {"memories": [{"memory_id": each, "text": "Same"} for each in ids]}
    assert "The 1 before it" in mem0.request("PUT /v1/batch/", batch).json()["detail"]
    assert mem0.listed(ANN) == ["Same", "Two"]


def test_it_is_metered_and_limited_and_honours_an_idempotency_key(cast, mem0):
    body = {"messages": [{"role": "user", "content": "Once"}], **ANN}
    for _ in range(2):
        ok(mem0.request("POST /v3/memories/add/", body, headers={"Idempotency-Key": "a"}))
    assert texts(mem0.search("once", ANN)) == ["Once"]
    assert '"searches":1' in cast.admin.get("/usage").text
    with cast.inside():
        tenant = Tenant.objects.get(id=cast.tenant_id)
        tenant.quotas = replace(tenant.quotas, requests_per_minute=1)
        tenant.save()
    answers = [mem0.request("GET /v1/ping/") for _ in range(3)]
    assert (answers[-1].status_code, answers[-1].has_header("Retry-After")) == (429, True)
