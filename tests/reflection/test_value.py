"""Value assessment."""

import random
from datetime import timedelta

import pytest

from memories.models import Memory, Recall
from memories.retention import retention
from reflection import worth
from reflection.actions import decay, learn, value
from reflection.actions.steps import undo_step
from reflection.models import Feedback, Lesson, Step
from tenants import authentication, clock, jobs
from tests.cast import later, ok
from tests.reflection.fading import row
from tests.reflection.recalling import ask, judge, stock
from tests.reflection.stages import finish


@pytest.mark.parametrize(
    ("record", "level"),
    [
        ((10**6, 0, 0, 0), 0),
        ((12, 0, 0, 0.85), 1),
        ((10**6, 0, 0, 100), 1),
        ((0, 1, 0, 0), 1),
        ((0, 50, 0, 0), 2),
        ((10**6, 0, 1, 0), -1),
        ((0, 0, 50, 0), -2),
        ((0, 2, 1, 0), 0),
    ],
)
def test_an_agents_word_counts_for_more_than_appearing(record, level):
    assert worth.level(worth.Record(*record)) == level


def assessed(cast, memory, verdict, times=1):
    """What assessment alone multiplies the stability by, after this feedback."""
    for _ in range(times):
        ok(judge(cast.owner, ask(cast.owner), verdict, memory))
    finish(cast, learn)
    before = row(cast, memory).stability
    counts = finish(cast, value)
    return round(row(cast, memory).stability / before, 3), dict(counts)


def test_what_helps_is_reinforced_and_what_does_not_is_weakened_within_bounds(cast):
    shed, _, rent = stock(cast.owner)
    assert assessed(cast, shed, "helpful") == (1.5, {"reinforced": 1})
    assert assessed(cast, rent, "unhelpful", 3) == (0.444, {"weakened": 1})
    assert assessed(cast, rent, "unhelpful") == (1, {})
    [step] = cast.rows(Step, memory=rent["id"])
    assert step.reason.startswith("Weakened. Searches that found it helpful: 0; unhelpful: 3;")


def test_contributing_to_an_association_is_rewarded(cast):
    shed, work, _ = stock(cast.owner)
    for _ in range(12):
        ask(cast.owner)
        ask(cast.owner, "rent")
    finish(cast, learn, value)
    assert {str(step.memory_id) for step in cast.rows(Step)} == {shed["id"], work["id"]}


def test_an_undone_step_is_not_taken_again(cast):
    _, _, rent = stock(cast.owner)
    cast.run_jobs()
    before = row(cast, rent).stability
    assessed(cast, rent, "unhelpful", 2)
    undo_step(cast.rows(Step, memory=rent["id"])[0].id, actor=cast.owner.actor)
    assert row(cast, rent).stability == before
    assert assessed(cast, rent, "unhelpful")[0] == 1


def test_the_weakest_memory_is_still_active_for_a_week(cast):
    _, _, rent = stock(cast.owner, importance=0, kind="event")
    assessed(cast, rent, "unhelpful", 3)
    with later(days=6, hours=23):
        finish(cast, decay)
    assert row(cast, rent).state == "active"


def test_old_searches_are_pruned_with_their_feedback(cast):
    stock(cast.owner)
    ok(judge(cast.owner, ask(cast.owner), "helpful"))
    with later(days=2):
        kept = ask(cast.owner, learn=False)["recall_id"]
    with later(days=401):
        finish(cast, learn, value)
        jobs.enqueue_for_period(cast.tenant_id, "purge_old", timedelta(hours=1))
        cast.run_jobs()
    assert [str(recall.id) for recall in cast.rows(Recall)] == [kept]
    assert not cast.rows(Feedback) + cast.rows(Lesson)


@pytest.mark.parametrize("seed", range(3))
def test_retention_never_rises_without_use_and_a_second_run_changes_nothing(cast, seed):
    chance, now, searches = random.Random(seed), clock.now(), []
    stock(cast.owner)
    cast.run_jobs()

    def retained():
        return {m.id: retention(m.stability, m.last_used_at, now) for m in cast.rows(Memory)}

    for _ in range(15):
        now += timedelta(days=chance.uniform(0, 20))
        with clock.frozen_at(now):
            before = retained()
            verdict = chance.choice([None, "helpful", "unhelpful", "unhelpful", "wrong"])
            if verdict and searches:
                found = chance.choice(searches)
                memory = chance.choice(found["results"])
                ok(judge(cast.owner, found, verdict, memory))
                used = [memory] if verdict == "helpful" else []
            else:
                searches.append(ask(cast.owner, chance.choice(["bicycle", "rent", "shed"])))
                used = [result for result in searches[-1]["results"] if result["score"] > 0.3]
            finish(cast, learn, value)
            risen = {str(key) for key, after in retained().items() if after > before[key] + 1e-12}
            assert risen <= {memory["id"] for memory in used}
    with clock.frozen_at(now):
        stored, system = cast.stored(), authentication.system(cast.tenant_id)
        assert [learn.advance(system), value.advance(system)] == [False, False]
        assert cast.stored() == stored
