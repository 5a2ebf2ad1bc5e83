"""What searches teach: use, associations and the weights of relations."""

from datetime import UTC, datetime, timedelta

import pytest

from graph.models import Association
from graph.strength import HALF_LIFE, Bond
from memories.models import Memory, Recall, State
from reflection.actions import learn
from reflection.models import Lesson, Valuation
from tenants import authentication
from tenants.models import Job
from tests.cast import at_once, later, ok, refusal
from tests.graph.viewer import Viewer
from tests.reflection.fading import row
from tests.reflection.recalling import (
    ask,
    curve,
    learned,
    link,
    put_in_state,
    rescore,
    stock,
    stop_learning,
)

START = datetime(2030, 1, 1, tzinfo=UTC)


def recalled(times, gap=timedelta(0)):
    bond = Bond(0, START)
    for number in range(times):
        bond = bond.strengthened(START + number * gap)
    return bond


@pytest.mark.parametrize(
    ("times", "strength"),
    [(1, 0.1), (2, 0.19), (9, 1 - 0.9**9), (10, 1.2 - 0.9**10), (11, 1 - 0.9 * (0.9**10 - 0.2))],
)
def test_each_co_recall_closes_a_tenth_of_the_gap_and_the_tenth_adds_more(times, strength):
    assert recalled(times).strength == pytest.approx(strength)
    assert recalled(times).potentiated == (times >= 10)


def test_potentiation_is_capped_and_never_fades():
    bond = Bond(0.95, START, 9).strengthened(START)
    assert bond.strength_at(START + 20 * HALF_LIFE) == 1
    assert recalled(9).strength_at(START + HALF_LIFE) == pytest.approx(recalled(9).strength / 2)


def test_consolidation_is_called_back_on_potentiation_and_on_crossing_its_threshold():
    association = Association(strength=0.2, strengthened_at=START, co_recalls=8)
    calls = []
    for _ in range(10):
        association.clustered_at = START
        association.bond = association.bond.strengthened(START)
        if association.clustered_at is None:
            calls.append((association.co_recalls, round(association.strength, 2)))
    assert calls == [(10, 0.55), (14, 0.71)]


def test_only_relevant_results_are_used_and_associated(cast):
    shed, work, rent = stock(cast.owner)
    cast.run_jobs()
    before = [curve(cast, each) for each in (shed, rent)]
    with later(days=30):
        assert len(ask(cast.owner)["results"]) == 3
    with later(days=35):
        assert learned(cast)["recalls"] == 1
    [recall] = cast.rows(Recall)
    stability, last_used_at, uses = curve(cast, shed)
    assert (stability > before[0][0], last_used_at, uses) == (True, recall.created_at, 1)
    assert curve(cast, rent) == before[1]
    assert [each.id for each in cast.rows(Association)] == [link(cast, shed, work).id]
    assert link(cast, shed, work).strength == pytest.approx(0.1)


def test_ten_searches_potentiate_and_a_second_run_changes_nothing(cast):
    shed, work, _ = stock(cast.owner)
    for _ in range(4):
        ask(cast.owner)
    assert learned(cast)["potentiated"] == 0
    for _ in range(6):
        ask(cast.owner)
    assert learned(cast)["potentiated"] == 1
    [listed] = ok(cast.owner.get(f"/memories/{work['id']}/associations"))["results"]
    assert (listed["memory"]["id"], listed["potentiated"]) == (shed["id"], True)
    assert (listed["strength"], listed["co_recalls"]) == (0.8513, 10)
    with later(days=1000):
        cast.run_jobs()
        before = cast.stored()
        assert not learn.advance(authentication.system(cast.tenant_id))
        assert cast.stored() == before


def test_parallel_workers_fold_each_search_once(cast, monkeypatch):
    monkeypatch.setattr(learn, "_MOST_RECALLS", 2)
    shed, work, _ = stock(cast.owner)
    for _ in range(9):
        ask(cast.owner)

    def work_through(_):
        while learn.advance(authentication.system(cast.tenant_id)):
            pass

    at_once(4, work_through)
    assert (link(cast, shed, work).co_recalls, row(cast, shed).use_count) == (9, 9)


def test_a_job_is_asked_for_only_when_searches_wait(cast):
    shed, _, _ = stock(cast.owner)
    ask(cast.owner, learn=False)
    learn.request_if_needed(cast.tenant_id)
    assert not cast.rows(Job, kind="learn")
    ask(cast.owner)
    learn.request_if_needed(cast.tenant_id)
    learn.request_if_needed(cast.tenant_id)
    cast.run_jobs()
    assert [job.result for job in cast.rows(Job, kind="learn")] == [{"batches": 1}]
    assert row(cast, shed).use_count == 1


def test_an_association_fades_and_is_pruned(cast):
    shed, _, _ = stock(cast.owner)
    ask(cast.owner)
    learned(cast)
    with later(days=45):
        assert learned(cast)["pruned"] == 0
        [listed] = ok(cast.owner.get(f"/memories/{shed['id']}/associations"))["results"]
        assert listed["strength"] == 0.0707
    with later(days=91):
        assert learned(cast)["pruned"] == 1
    assert not cast.rows(Association)


def test_a_long_list_of_results_makes_a_bounded_number_of_pairs(cast):
    cast.owner.say(*(f"Bicycle number {n}" for n in range(40)), user_id="ada", extract=False)
    rescore(cast, ask(cast.owner, top_k=200), [0.9] * 40)
    learned(cast)
    assert (len(cast.rows(Association)), len(cast.rows(Memory, use_count=1))) == (45, 40)


def test_use_of_a_message_reaches_its_facts(cast, parser):
    cast.owner.say("I am allergic to peanuts.", user_id="ada")
    cast.run_jobs()
    [message] = ask(cast.owner, "allergic to peanuts")["results"]
    learned(cast)
    assert [row(cast, each).use_count for each in (message, *message["facts"])] == [1, 1]


@pytest.mark.parametrize("learning", [True, False])
def test_recall_wakes_and_restores_whether_or_not_the_tenant_learns(cast, learning):
    shed, work, rent = stock(cast.owner)
    cast.run_jobs()
    if not learning:
        stop_learning(cast)
    for memory, state in ((shed, State.DORMANT), (work, State.DECAYED), (rent, State.DORMANT)):
        put_in_state(cast, memory, state)
    found = ask(cast.owner)
    rescore(cast, found, [0.9 if r["id"] == shed["id"] else 0.1 for r in found["results"]])
    learned(cast)
    assert [row(cast, each).state for each in (shed, work, rent)] == ["active", "active", "dormant"]
    assert not cast.rows(Association)


def test_nothing_is_learned_when_the_search_or_the_tenant_says_so(cast):
    shed, _, _ = stock(cast.owner)
    ask(cast.owner, learn=False)
    learned(cast)
    stop_learning(cast)
    ask(cast.owner)
    learned(cast)
    assert row(cast, shed).use_count == 0
    assert not cast.rows(Association) + cast.rows(Valuation) + cast.rows(Lesson)


def test_a_search_across_users_joins_no_two_of_them(cast):
    ada, bo = stock(cast.admin), stock(cast.admin, "bo")
    ask(cast.admin, all_users=True)
    learned(cast)
    expected = {link(cast, *ada[:2]).id, link(cast, *bo[:2]).id}
    assert {each.id for each in cast.rows(Association)} == expected


@pytest.mark.parametrize("is_folded", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda owner, memory: owner.edit(memory, content="Sold the car"),
        lambda owner, memory: owner.move(memory, "shared"),
        lambda owner, memory: owner.forget(memory),
    ],
)
def test_an_association_goes_with_the_text_that_earned_it(cast, change, is_folded):
    shed, _, _ = stock(cast.owner)
    ask(cast.owner)
    if is_folded:
        learned(cast)
    ok(change(cast.owner, shed))
    learned(cast)
    assert not cast.rows(Association)


def test_erasure_takes_all_that_was_learned_and_what_still_waits(cast):
    stock(cast.owner)
    cast.owner.remember("The bicycle rack is by the door")
    ask(cast.owner)
    learned(cast)
    ask(cast.owner)
    ok(cast.admin.erase("ada"))
    learn.advance(authentication.system(cast.tenant_id))
    cast.run_jobs()
    assert not cast.rows(Association) + cast.rows(Lesson) + cast.rows(Recall)
    assert [each.use_count for each in cast.rows(Memory)] == [1]


def test_only_readable_ends_are_listed(cast):
    shed, _, _ = stock(cast.owner, scope="shared")
    cast.owner.remember("Hides a bicycle key", user_id="ada")
    cast.owner.remember("The bicycle rack is by the door", scope="shared")
    ask(cast.owner)
    learned(cast)
    path = f"/memories/{shed['id']}/associations"

    def ends(caller):
        return {e["memory"]["content"] for page in caller.pages(path, limit=1) for e in page}

    assert len(ends(cast.owner)) == 3
    assert ends(cast.owner) - ends(cast.stranger) == {"Hides a bicycle key"}
    assert ends(cast.key("stranger", user_id="ada")) == {"Rides a bicycle to work"}
    assert refusal(cast.key("owner", user_id="bo").get(path))[0] == 404
    assert refusal(cast.outsider.get(path))[0] == 404
    assert refusal(cast.key("owner", capabilities=["write"]).get(path))[0] == 403


def test_a_relation_gains_weight_with_use_unless_a_person_set_it(cast):
    ada = Viewer(cast, cast.owner, user_id="ada")
    memory = ada.tell("Ana", "owns", "a bicycle")
    [relation] = ada.relations()

    def weight_after_use():
        ask(cast.owner)
        learn.advance(authentication.system(cast.tenant_id))
        ada.reconcile(memory)
        return ada.relations()[0]["weight"]

    assert relation["weight"] < weight_after_use() < weight_after_use() < 2 / 3
    ada.tell("Ana", "owns", "a bicycle", content="Has wheels")
    assert ada.relations()[0]["weight"] > 0.7
    ok(cast.owner.patch(f"/relations/{relation['id']}", weight=0.2))
    assert weight_after_use() == 0.2
