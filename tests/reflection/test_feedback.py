"""POST /v1/feedback."""

import uuid

import pytest

from graph.models import Association
from reflection.models import Conflict, Feedback, Valuation
from tests.cast import at_once, later, ok, refusal
from tests.reflection.fading import row
from tests.reflection.recalling import ask, curve, judge, learned, link, stock, stop_learning


@pytest.fixture
def memories(cast):
    stored = stock(cast.owner)
    cast.run_jobs()
    return stored


def growth(cast, memory, act):
    before = row(cast, memory).stability
    act()
    learned(cast)
    return row(cast, memory).stability / before


def test_by_default_it_is_about_the_relevant_results(cast, memories):
    receipt = ok(judge(cast.owner, ask(cast.owner), "helpful"))
    assert set(receipt["memory_ids"]) == {memory["id"] for memory in memories[:2]}
    assert (receipt["verdict"], receipt["learned"]) == ("helpful", True)


@pytest.mark.parametrize("is_folded", [True, False])
def test_helpful_outweighs_appearing_whenever_it_comes(cast, memories, is_folded):
    shed, work, _ = memories
    before = {memory["id"]: row(cast, memory).stability for memory in memories}
    with later(days=30):
        found = ask(cast.owner)
        if is_folded:
            learned(cast)
        ok(judge(cast.owner, found, "helpful", shed))
        learned(cast)
    gains = [row(cast, each).stability / before[each["id"]] - 1 for each in (shed, work)]
    assert gains[0] == pytest.approx(4 * gains[1], rel=0.05)
    assert (row(cast, shed).use_count, link(cast, shed, work).co_recalls) == (1, 1)


def test_late_praise_adds_to_a_memory_that_has_been_used_since(cast, memories):
    shed = memories[0]
    with later(days=30):
        found = ask(cast.owner)
    with later(days=31):
        ask(cast.owner)
        learned(cast)
        last_use = row(cast, shed).last_used_at
        assert growth(cast, shed, lambda: ok(judge(cast.owner, found, "helpful"))) > 1.4
    assert curve(cast, shed)[1:] == (last_use, 2)


@pytest.mark.parametrize("is_folded", [True, False])
@pytest.mark.parametrize("verdict", ["unhelpful", "wrong"])
def test_a_rejection_takes_back_what_appearing_gave(cast, memories, verdict, is_folded):
    shed, work, _ = memories
    ask(cast.owner)
    learned(cast)
    before = curve(cast, shed)
    with later(days=30):
        found = ask(cast.owner)
        if is_folded:
            learned(cast)
        ok(judge(cast.owner, found, verdict, shed))
        learned(cast)
    assert curve(cast, shed) == before
    assert (link(cast, shed, work).co_recalls, row(cast, work).use_count) == (1, 2)
    assert link(cast, shed, work).strength <= 0.1 + 1e-9


def test_a_result_below_the_floor_counts_if_it_helped(cast, memories):
    shed, _, rent = memories
    ok(judge(cast.owner, ask(cast.owner), "helpful", rent))
    learned(cast)
    assert (row(cast, rent).use_count, link(cast, shed, rent).co_recalls) == (1, 1)


def test_a_repeat_counts_once_and_a_changed_mind_replaces_it(cast, memories):
    shed = memories[0]
    untouched = curve(cast, shed)
    found = ask(cast.owner)
    at_once(4, lambda _: ok(judge(cast.owner, found, "helpful")))
    learned(cast)
    before = cast.stored()
    ok(judge(cast.owner, found, "helpful"))
    learned(cast)
    assert cast.stored() == before
    ok(judge(cast.owner, found, "unhelpful"))
    learned(cast)
    [counts] = cast.rows(Valuation, memory=shed["id"])
    assert (counts.appeared, counts.helpful, counts.unhelpful) == (0, 0, 1)
    assert (curve(cast, shed), cast.rows(Association)) == (untouched, [])


def test_wrong_sends_the_first_result_to_review_once(cast, memories):
    found = ask(cast.owner)
    for _ in range(2):
        ok(judge(cast.owner, found, "wrong", note="It was sold"))
    [review] = cast.rows(Conflict)
    assert (str(review.earlier_id), review.kind) == (found["results"][0]["id"], "wrong")
    assert "tenants_auditentry" not in cast.tables_with("It was sold")


def test_a_fact_shown_with_a_result_takes_a_verdict_of_its_own(cast, parser):
    cast.owner.say("I am allergic to peanuts.", user_id="ada")
    cast.run_jobs()
    found = ask(cast.owner, "allergic to peanuts")
    [message] = found["results"]
    [fact] = message["facts"]
    ok(judge(cast.owner, found, "helpful"))
    ok(judge(cast.owner, found, "wrong", fact))
    learned(cast)
    assert [row(cast, each).use_count for each in (message, fact)] == [1, 0]
    assert [str(review.earlier_id) for review in cast.rows(Conflict)] == [fact["id"]]


def test_with_learning_off_it_says_so_and_wrong_is_still_reviewed(cast, memories):
    assert not ok(judge(cast.owner, ask(cast.owner, learn=False), "helpful"))["learned"]
    learned(cast)
    stop_learning(cast)
    assert not ok(judge(cast.owner, ask(cast.owner), "wrong"))["learned"]
    learned(cast)
    assert (len(cast.rows(Conflict)), cast.rows(Valuation)) == (1, [])


def test_only_the_agent_that_searched_may_give_it(cast):
    stock(cast.owner, scope="shared")
    found = ask(cast.owner)
    missing = judge(cast.owner, {"recall_id": str(uuid.uuid4())}, "helpful")
    assert refusal(missing) == (404, ["recall_id"])
    for caller in (cast.teammate, cast.admin, cast.outsider, cast.key("owner", user_id="bo")):
        assert judge(caller, found, "helpful").content == missing.content
    assert refusal(judge(cast.key("owner", capabilities=["read"]), found, "helpful"))[0] == 403
    assert not cast.rows(Feedback)
    ok(judge(cast.key("owner", user_id="ada"), found, "helpful"))
    ok(cast.admin.erase("ada"))
    assert judge(cast.owner, found, "helpful").content == missing.content
    cast.run_jobs()
    assert not cast.rows(Feedback)


def test_bad_input_is_refused_whole(cast, memories):
    shed, work, _ = memories
    found = ask(cast.owner)
    elsewhere = cast.owner.remember("Owns a bicycle", user_id="bo")["id"]
    ok(cast.owner.forget(work))
    for fields, named in [
        ({"verdict": "great"}, "verdict"),
        ({"memory_id": elsewhere}, "memory_id"),
        ({"memory_id": work["id"]}, "memory_id"),
        ({"memory_ids": [shed["id"], elsewhere]}, "memory_ids.1"),
        ({"memory_ids": []}, "memory_ids"),
        ({"memory_ids": [shed["id"]] * 201}, "memory_ids"),
        ({"memory_id": shed["id"], "memory_ids": [shed["id"]]}, "memory_ids"),
        ({"note": "a\x00"}, "note"),
        ({"note": "a" * 2001}, "note"),
        ({"stars": 5}, "stars"),
    ]:
        response = judge(cast.owner, found, **{"verdict": "helpful"} | fields)
        assert refusal(response) == (422, [named])
    empty = ask(cast.owner, user_id="nobody")
    assert refusal(judge(cast.owner, empty, "wrong")) == (422, ["memory_id"])
    assert not cast.rows(Feedback)


def test_a_retry_does_not_undo_a_later_verdict(cast, memories):
    found = ask(cast.owner)
    body = {"recall_id": found["recall_id"], "verdict": "helpful"}
    ok(cast.owner.request("POST", "/feedback", body, headers={"Idempotency-Key": "a"}))
    ok(judge(cast.owner, found, "unhelpful"))
    ok(cast.owner.request("POST", "/feedback", body, headers={"Idempotency-Key": "a"}))
    assert {each.verdict for each in cast.rows(Feedback)} == {"unhelpful"}


def test_a_note_goes_with_the_text_that_it_is_about(cast, memories):
    ok(judge(cast.owner, ask(cast.owner), "helpful", memories[0], note="The green shed"))
    assert cast.tables_with("green shed") == {"reflection_feedback"}
    ok(cast.owner.edit(memories[0], content="Sold the bicycle"))
    assert not cast.tables_with("green shed")
