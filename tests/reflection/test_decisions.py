"""Outcomes, who may choose them, and taking them back."""

import random

import pytest

from memories.models import Memory
from reflection.access import conflicts as access
from reflection.actions import challenges, compare, decide
from reflection.models import Conflict, ConflictKind
from tenants import errors
from tenants.models import AuditEntry
from tests.cast import at_once, from_now, later, ok, refusal
from tests.reflection.conflicting import (
    LYON,
    PARIS,
    TO_BERLIN,
    conflicts,
    contradiction,
    month,
    now,
    person,
    resolve,
    standing,
    state,
    tell,
)
from tests.reflection.stages import finish

BOTH = "I live in Paris in the week and in Lyon at weekends."
LIKINGS = "tea jazz chess figs rain maps owls silk golf plums clay kites ferns opera boats".split()  # noqa: SIM905


def post(caller, conflict, verb="resolve", **body):
    return caller.post(f"/conflicts/{conflict['id']}/{verb}", **body)


def report_wrong(cast, memory):
    with cast.inside():
        locked = Memory.objects.select_for_update().get(id=memory["id"])
        review = challenges.challenge(
            locked, kind=ConflictKind.WRONG, note="", actor=cast.admin.actor
        )
    return {"id": review.id}


@pytest.mark.parametrize(
    ("decision", "found"),
    [
        ({"outcome": "keep_earlier"}, {PARIS}),
        ({"outcome": "keep_later"}, {LYON}),
        ({"outcome": "keep_both"}, {PARIS, LYON}),
        ({"outcome": "merge", "content": BOTH}, {BOTH}),
        ({"outcome": "merge", "content": PARIS}, {PARIS}),
        ({"outcome": "set_dates", "later": {"valid_to": month(6)}}, {PARIS}),
    ],
)
def test_each_outcome_is_recorded_is_not_raised_again_and_can_be_undone(cast, decision, found):
    paris, lyon, conflict = contradiction(cast)
    before = standing(cast)
    decided = ok(post(cast.admin, conflict, **decision, note="Asked her"))
    assert (decided["decided_by"], decided["note"]) == ("default", "Asked her")
    with cast.inside():
        Memory.objects.update(compared_at=None)
    finish(cast, compare)
    results = cast.admin.search("Where do I live?", user_id="ann")
    assert {(each["content"], each["disputed"]) for each in results} == {(t, False) for t in found}
    assert [now(cast.admin, each)["content"] for each in (paris, lyon)] == [PARIS, LYON]
    assert [each["status"] for each in conflicts(cast.admin)] == ["resolved"]
    assert "tenants_auditentry" not in cast.tables_with("Asked her")

    undone = ok(post(cast.admin, conflict, "undo", note="Too soon"))
    history = [(each["kind"], each["note"]) for each in undone["history"]]
    assert history == [("decided", "Asked her"), ("undone", "Too soon")]
    cast.run_jobs()
    assert standing(cast) == before
    assert post(cast.admin, conflict, "undo").status_code == 409


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_decisions_unwinds_to_the_state_before_each(cast, seed):
    chance = random.Random(seed)
    for number, city in enumerate(["Paris", "Lyon", "Oslo", "Cork", "Turin"], 1):
        text = f"I moved to {city}." if chance.random() < 0.2 else f"I live in {city}."
        write, scope = chance.choice([state, tell]), chance.choice(["private", "private", "shared"])
        written = write(cast.owner, text, number, scope=scope)
        cast.run_jobs()
        if chance.random() < 0.4:
            report_wrong(cast, written)
    reviewer = person(cast)
    for each in cast.rows(Conflict, awaits_look=True)[:1]:
        decide.undo(each.id, actor=reviewer)

    trail, likings = [], iter(LIKINGS)
    while waiting := cast.rows(Conflict, status="open"):
        conflict = chance.choice(waiting)
        outcome = chance.choice(conflict.outcomes)
        fields = {"content": f"I like {next(likings)}."} if outcome in ("merge", "correct") else {}
        if outcome == "set_dates":
            fields = {"earlier": {"valid_from": "2023-01-01", "valid_to": "2023-06-01"}}
        trail.append((conflict.id, standing(cast)))
        resolve(reviewer, {"id": conflict.id}, outcome.value, **fields)
    assert trail
    settled = standing(cast)
    finish(cast, compare)
    assert standing(cast) == settled
    for conflict_id, before in reversed(trail):
        decide.undo(conflict_id, actor=reviewer)
        assert standing(cast) == before


def test_two_reviewers_cannot_both_decide(cast):
    *_, conflict = contradiction(cast)
    reviewers = [person(cast, name=name) for name in ("rita", "ravi")]

    def attempt(number):
        try:
            return resolve(reviewers[number], conflict, ["keep_earlier", "keep_later"][number])
        except errors.Conflict as refused:
            return refused

    won, lost = sorted(at_once(2, attempt), key=lambda each: isinstance(each, Exception))
    assert won.decided_by in lost.detail
    assert len(cast.rows(Memory, valid_to=None)) == 1
    assert len(cast.rows(AuditEntry, action="conflict.resolved")) == 1


def test_a_supersession_can_be_confirmed_once_or_overruled(cast):
    reviewer = person(cast)
    for user_id, outcome, ended in (("ann", "keep_later", True), ("bob", "keep_both", False)):
        paris = state(cast.admin, PARIS, 1, user_id)
        state(cast.admin, TO_BERLIN, 2, user_id)
        cast.run_jobs()
        with cast.inside():
            [waiting] = access.queue(reviewer).values("id")
        assert resolve(reviewer, waiting, outcome).decided_by == reviewer.name
        assert bool(now(cast.admin, paris)["valid_to"]) is ended
        assert post(cast.admin, waiting, outcome="keep_later").status_code == 409
        ok(post(cast.admin, waiting, "undo"))
        assert now(cast.admin, paris)["valid_to"] is None
        resolve(reviewer, waiting, "keep_both")


def test_undo_refuses_what_has_changed_since(cast):
    paris, _, conflict = contradiction(cast)
    ok(post(cast.admin, conflict, outcome="keep_later"))
    review = report_wrong(cast, paris)
    ok(post(cast.admin, review, outcome="retire"))
    assert "changed since" in post(cast.admin, conflict, "undo").json()["detail"]
    ok(post(cast.admin, review, "undo"))
    ok(post(cast.admin, conflict, "undo"))

    merged = ok(post(cast.admin, conflict, outcome="merge", content=BOTH))
    ok(cast.admin.edit({"id": merged["written_id"]}, content="I live on a boat."))
    cast.run_jobs()
    assert merged["written_id"] in post(cast.admin, conflict, "undo").json()["detail"]
    assert cast.admin.recall("Where do I live?", user_id="ann") == ["I live on a boat."]
    ok(cast.admin.forget({"id": merged["written_id"]}))
    cast.run_jobs()
    assert set(cast.admin.recall("Where do I live?", user_id="ann")) == {PARIS, LYON}
    assert [each["status"] for each in conflicts(cast.admin, kind="contradiction")] == ["open"]


@pytest.mark.parametrize(
    ("decision", "found"),
    [
        ({"outcome": "keep"}, [PARIS]),
        ({"outcome": "retire"}, []),
        ({"outcome": "correct", "content": LYON}, [LYON]),
    ],
)
def test_the_review_of_a_message_covers_its_facts(cast, decision, found):
    message = tell(cast.admin, PARIS, 1)
    cast.run_jobs()
    review = report_wrong(cast, message)
    before = standing(cast)
    ok(post(cast.admin, review, **decision))
    cast.run_jobs()
    assert cast.admin.recall("Where do I live?", user_id="ann") == found
    ok(post(cast.admin, review, "undo"))
    assert standing(cast) == before


def test_a_merge_from_a_strangers_conversation_does_not_become_knowledge(cast):
    tell(cast.admin, PARIS, 1, user_id=None), tell(cast.admin, LYON, 2, user_id=None)
    state(cast.admin, "I like tea.", 1)
    cast.run_jobs()
    ok(post(cast.admin, conflicts(cast.admin, None)[0], outcome="merge", content=BOTH))
    assert BOTH in cast.admin.recall("Paris")
    assert BOTH not in cast.admin.recall("Paris", user_id="ann")


def test_who_may_decide(cast):
    *_, shared = contradiction(cast, scope="shared")
    *_, public = contradiction(cast, cast.admin, scope="public", user_id=None)
    state(cast.admin, PARIS, 1, "bob"), state(cast.admin, LYON, 2, "bob", scope="shared")
    cast.run_jobs()
    [crossing] = conflicts(cast.admin, "bob")
    assert cast.owner
    owners_admin_key = cast.key("owner", capabilities=["read", "write", "admin"])
    for verb, body in (("resolve", {"outcome": "keep_both"}), ("undo", {})):
        assert post(cast.owner, shared, verb, **body).status_code == 403
        assert post(cast.outsider, shared, verb, **body).status_code == 404
        assert post(cast.admin, crossing, verb, **body).status_code == 403
        assert post(owners_admin_key, crossing, verb, **body).status_code == 404
        assert post(owners_admin_key, public, verb, **body).status_code == 403
    with pytest.raises(errors.Forbidden):
        resolve(person(cast, "viewer", "vic"), shared, "keep_both")
    with pytest.raises(errors.Invalid, match="from one space into another"):
        resolve(person(cast), crossing, "merge", content=BOTH)
    assert resolve(person(cast), shared, "merge", content=BOTH).written_id


def test_assignment_and_notes_are_for_reviewers(cast):
    *_, conflict = contradiction(cast, scope="shared")
    reviewer, viewer = person(cast), person(cast, "viewer", "vic")
    assert decide.assign(conflict["id"], reviewer.id, actor=reviewer).assignee_id == reviewer.id
    with pytest.raises(errors.NotFound):
        decide.assign(conflict["id"], viewer.id, actor=reviewer)
    with pytest.raises(errors.Invalid):
        decide.add_note(conflict["id"], "  ", actor=reviewer)
    for actor in (viewer, cast.admin.actor):
        with pytest.raises(errors.Forbidden):
            decide.assign(conflict["id"], None, actor=actor)
        with pytest.raises(errors.Forbidden):
            decide.add_note(conflict["id"], "Mine", actor=actor)
    assert decide.add_note(conflict["id"], "Ring her", actor=reviewer).author == reviewer.name
    assert ok(cast.admin.get(f"/conflicts/{conflict['id']}"))["history"] == []


def test_bad_decisions_name_their_field_and_change_nothing(cast):
    *_, conflict = contradiction(cast)
    before = standing(cast)
    ends_too_soon = {"earlier": {"valid_to": month(9)}, "later": {"valid_to": month(1)}}
    for body, field in [
        ({"outcome": "overtaken"}, "outcome"),
        ({"outcome": "retire"}, "outcome"),
        ({"outcome": "merge"}, "content"),
        ({"outcome": "keep_both", "content": "x"}, "content"),
        ({"outcome": "keep_both", "later": {"valid_to": None}}, "later"),
        ({"outcome": "keep_both", "note": "x" * 2_001}, "note"),
        ({"outcome": "keep_both", "note": "\0"}, "note"),
        ({"outcome": "set_dates"}, "earlier"),
        ({"outcome": "set_dates", **ends_too_soon}, "later.valid_to"),
    ]:
        assert refusal(post(cast.admin, conflict, **body)) == (422, [field])
    assert standing(cast) == before


def test_a_retried_decision_gets_its_first_answer(cast):
    *_, conflict = contradiction(cast)
    request = (
        "POST",
        f"/conflicts/{conflict['id']}/resolve",
        {"outcome": "merge", "content": BOTH},
    )
    first, again = (cast.admin.request(*request, headers={"Idempotency-Key": "k"}) for _ in "12")
    assert ok(first) == ok(again)


def test_a_start_that_a_reviewer_put_in_the_future_is_honoured(cast):
    _, _, conflict = contradiction(cast)
    day = from_now(days=5)
    dates = {"earlier": {"valid_to": day}, "later": {"valid_from": day}}
    resolve(cast.operator, conflict, "set_dates", **dates)

    def shown():
        profile = str(ok(cast.admin.get("/profile", user_id="ann")))
        return cast.admin.recall("Where do I live?", user_id="ann"), "Lyon" in profile

    assert shown() == ([PARIS], False)
    with later(days=6):
        assert shown() == ([LYON], True)


def test_a_rewording_does_not_raise_a_kept_pair_again_but_a_third_value_does(cast):
    _, _, conflict = contradiction(cast)
    resolve(cast.operator, conflict, "keep_both")
    for number, text in enumerate(["I reside in Paris.", "I reside in Lyon."], 3):
        state(cast.admin, text, number)
        cast.run_jobs()
        assert conflicts(cast.admin, status="open") == []
    state(cast.admin, "I live in Nice.", 5)
    cast.run_jobs()
    assert conflicts(cast.admin, status="open")
