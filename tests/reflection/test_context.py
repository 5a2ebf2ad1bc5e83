"""What a context block makes of forgetting, summaries and feedback."""

import pytest

from reflection.actions import consolidate, learn
from tests.cast import ok
from tests.reflection.stages import finish

pytestmark = pytest.mark.usefixtures("parser")
ANN = {"user_id": "ann"}
TRIP = [
    "The user is planning a trip to Lisbon in the spring with the family.",
    "The user is planning a trip to Lisbon and wants a hotel near the river.",
    "The user is planning a trip to Lisbon and has a budget of 2000 euros.",
]


def context(agent, query, **fields):
    return ok(agent.post("/context", query=query, **ANN, **fields))


def relevant(agent, query, **fields):
    return context(agent, query, **fields)["text"].partition("## Relevant memories")[2]


def consolidated(cast):
    trip = [
        cast.admin.remember(text, metadata={"shareable": "budget" not in text}, **ANN)
        for text in TRIP
    ]
    cast.run_jobs()
    for _ in range(11):
        cast.admin.search("trip to Lisbon", **ANN)
    assert finish(cast, learn, consolidate)["consolidated"] == 1
    return trip


def test_a_forgotten_memory_is_not_in_the_context_of_an_unrelated_query(cast):
    jazz = cast.admin.remember("I love jazz.", **ANN)
    cast.run_jobs()
    ok(cast.admin.post(f"/memories/{jazz['id']}/forget"))
    assert "jazz" not in context(cast.admin, "How do I reset my router?")["text"]


def test_a_forgotten_memory_is_not_in_the_context_through_a_summary(cast):
    budget = consolidated(cast)[-1]
    ok(cast.admin.post(f"/memories/{budget['id']}/forget"))
    [summary] = ok(cast.admin.get("/memories", kind="summary", **ANN))["results"]
    shown = context(cast.admin, "a hotel near the river for the family in spring", min_score=0)
    assert {budget["id"], summary["id"]}.isdisjoint(shown["memory_ids"])
    assert len(shown["memory_ids"]) == 2


def test_a_summary_does_not_carry_into_context_what_a_filter_left_out(cast):
    consolidated(cast)
    assert "2000" not in relevant(cast.admin, "trip to Lisbon", filter={"shareable": True})


def test_a_summary_that_context_showed_can_be_reported_wrong(cast):
    consolidated(cast)
    shown = context(cast.admin, "trip to Lisbon")
    body = {"recall_id": shown["recall_id"], "memory_ids": shown["memory_ids"]}
    ok(cast.admin.post("/feedback", verdict="wrong", **body))


def test_a_profile_item_that_context_showed_takes_feedback(cast):
    cast.admin.remember("I love jazz.", **ANN)
    cast.admin.remember("The router is reset with the red button.", **ANN)
    cast.run_jobs()
    shown = context(cast.admin, "How do I reset my router?")
    body = {"recall_id": shown["recall_id"], "memory_ids": shown["memory_ids"]}
    ok(cast.admin.post("/feedback", verdict="helpful", **body))
