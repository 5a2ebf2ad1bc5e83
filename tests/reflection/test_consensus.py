"""Agents confirm or dispute what they share."""

import threading
import time

import pytest

from reflection.actions import decay, history
from reflection.models import Conflict, ConflictEntry, Vote
from tests.cast import Caller, at_once, ok, refusal
from tests.reflection.conflicting import conflicts, now, tell
from tests.reflection.stages import finish


def vote(agent, memory, verb="confirm", **body):
    return agent.request("POST", f"/memories/{memory['id']}/{verb}", body or None)


@pytest.fixture
def memory(cast):
    return cast.owner.remember("The depot opens at six.", scope="shared")


def test_distinct_agents_other_than_the_author_raise_confidence(cast, memory):
    voters = [cast.owner, cast.teammate, cast.key("teammate"), cast.stranger]
    confidence = [ok(vote(each, memory))["confidence"] for each in voters]
    assert confidence == pytest.approx([1 / 2, 2 / 3, 2 / 3, 3 / 4])
    assert ok(vote(cast.stranger, memory, "dispute"))["confidence"] == pytest.approx(2 / 3)
    votes = ok(cast.owner.get(f"/memories/{memory['id']}/votes"))["results"]
    assert {each["agent"]: each["confirms"] for each in votes} == {
        "owner": True,
        "teammate": True,
        "stranger": False,
    }


def test_disputes_made_at_once_share_one_review(cast, memory):
    agents = [cast.teammate, cast.stranger, cast.key("stranger")]
    answers = at_once(3, lambda n: ok(vote(agents[n], memory, "dispute", note="It is seven")))
    assert all(each["disputed"] for each in answers)
    [review] = conflicts(cast.owner, None, status="open")
    assert (review["kind"], review["memory_ids"]) == ("dispute", [memory["id"]])
    assert sorted(each.author for each in cast.rows(ConflictEntry)) == ["stranger", "teammate"]
    history = ok(cast.teammate.get(f"/conflicts/{review['id']}"))["history"]
    assert {each["author"]: each["note"] for each in history} == {
        "teammate": "It is seven",
        "stranger": None,
    }


def test_a_kept_memory_can_be_disputed_again(cast, memory):
    ok(vote(cast.stranger, memory, "dispute"))
    [first] = cast.rows(Conflict)
    ok(cast.admin.post(f"/conflicts/{first.id}/resolve", outcome="keep"))
    assert not now(cast.owner, memory)["disputed"]
    ok(vote(cast.teammate, memory, "dispute"))
    assert [each.status for each in cast.rows(Conflict)] == ["resolved", "open"]
    assert "challenged again" in cast.admin.post(f"/conflicts/{first.id}/undo").json()["detail"]


def test_votes_do_not_carry_over_to_a_new_text(cast, memory):
    ok(vote(cast.teammate, memory))
    ok(cast.owner.edit(memory, content="The depot is shut."))
    cast.run_jobs()
    assert (now(cast.owner, memory)["confidence"], cast.rows(Vote)) == (0.5, [])


def test_only_readers_of_a_shared_or_group_memory_vote(cast):
    private = cast.owner.remember("Mine")
    group = cast.owner.remember("Ours", scope="group", group="team")
    for verb in ("confirm", "dispute"):
        assert vote(cast.owner, private, verb).status_code == 409
        assert vote(cast.stranger, group, verb).status_code == 404
        assert vote(cast.outsider, group, verb).status_code == 404
        assert vote(cast.key("owner", capabilities=["write"]), group, verb).status_code == 403
        ok(vote(cast.teammate, group, verb))
    assert cast.stranger.get(f"/memories/{group['id']}/votes").status_code == 404
    assert refusal(vote(cast.teammate, group, "dispute", note="x" * 2_001)) == (422, ["note"])


@pytest.mark.parametrize("by", ["dispute", "feedback"])
def test_challenging_a_fact_does_not_deadlock_with_decay(cast, monkeypatch, by):
    tell(cast.admin, "I like tea.", 1, scope="shared")
    cast.run_jobs()
    [fact] = ok(cast.admin.get("/memories", kind="fact", user_id="ann"))["results"]
    recall_id = ok(cast.admin.post("/search", query="tea", user_id="ann"))["recall_id"]
    cast.run_jobs()
    holds_fact, begin = threading.Event(), history.begin

    def slowly(*arguments, **options):
        holds_fact.set()
        time.sleep(1.5)
        return begin(*arguments, **options)

    def act(number):
        agent = Caller(cast.admin.key)
        if number == 0:
            assert holds_fact.wait(30)
            finish(cast, decay)
        elif by == "dispute":
            ok(vote(agent, fact, "dispute"))
        else:
            ok(agent.post("/feedback", recall_id=recall_id, memory_id=fact["id"], verdict="wrong"))

    monkeypatch.setattr(history, "begin", slowly)
    at_once(2, act)
    assert now(cast.admin, fact)["disputed"]
