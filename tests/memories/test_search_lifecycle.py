"""What states, replacements and conflicts do to results, however they came about."""

import uuid

import pytest

from memories import index
from memories.models import Memory
from tests.cast import ok

MODES = ["hybrid", "vector", "keyword", "rrf"]
ANN = {"user_id": "ann"}


def change(cast, memory_id, **columns):
    with cast.inside():
        Memory.objects.filter(id=memory_id).update(**columns)
        index.refresh(Memory.objects.get(id=memory_id))


@pytest.mark.parametrize("mode", MODES)
def test_a_dormant_memory_ranks_below_its_equal(cast, mode):
    for scope in ("private", "shared"):
        cast.owner.remember("The spare key is under the blue pot", scope=scope, **ANN)
    first, second = cast.owner.search("spare key", mode=mode, **ANN)
    change(cast, first["id"], state="dormant")
    found = cast.owner.search("spare key", mode=mode, explain=True, **ANN)
    assert [each["id"] for each in found] == [second["id"], first["id"]]
    assert found[1]["explain"]["dormant"] < 0


@pytest.mark.parametrize("mode", MODES)
def test_a_decayed_memory_comes_back_only_as_a_direct_answer(cast, mode):
    key = cast.owner.remember("The spare key is under the blue pot", **ANN)
    cast.owner.remember("Drinks green tea", **ANN)
    aside = "Which blue jacket did she buy for the winter holiday in Norway?"
    assert key["content"] in cast.owner.recall(aside, mode=mode, **ANN)
    change(cast, key["id"], state="decayed")
    assert key["content"] not in cast.owner.recall(aside, mode=mode, **ANN)
    assert cast.owner.recall("Where is the spare key?", mode=mode, **ANN)[0] == key["content"]


def test_a_decayed_message_is_found_while_its_fact_is_active(cast, parser):
    [message] = cast.owner.say("I am allergic to peanuts.", **ANN)["ids"]
    cast.run_jobs()
    change(cast, message, state="decayed")
    assert cast.owner.recall("winter tyres", **ANN) == ["I am allergic to peanuts."]


@pytest.mark.parametrize("mode", ["hybrid", "vector", "rrf"])
def test_an_outdated_message_ranks_below_the_last_of_its_replacements(cast, mode):
    [old] = cast.owner.say("I live in Paris", extract=False, **ANN)["ids"]
    between, now = (cast.owner.remember(f"Moved to {to}", **ANN) for to in ("Oslo", "Kyiv"))
    change(cast, old, outdated=True, outdated_by=between["id"])
    change(cast, between["id"], valid_to=now["valid_from"], superseded_by=now["id"])
    found = cast.owner.search("Where do I live? Paris?", mode=mode, **ANN)
    assert [(each["id"], each["outdated"]) for each in found] == [(now["id"], False), (old, True)]
    assert "outdated" in ok(cast.owner.post("/context", query="live in Paris", **ANN))["text"]


def test_only_who_reads_both_sides_sees_a_dispute(cast):
    shared = cast.owner.remember("Lives in Paris", scope="shared", **ANN)
    private = cast.owner.remember("Lives in Rome", **ANN)
    [other_side] = cast.rows(Memory, id=uuid.UUID(private["id"]))
    change(cast, shared["id"], disputed_in=[other_side.space_id])
    for caller, is_told in ((cast.owner, True), (cast.stranger, False)):
        assert ok(caller.read(shared))["disputed"] is is_told
        assert caller.search("Lives in Paris", **ANN)[0]["disputed"] is is_told
        block = ok(caller.post("/context", query="Lives in Paris", **ANN))["text"]
        assert ("disputed" in block) is is_told
