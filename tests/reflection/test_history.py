"""History that is sent again, told out of order, or given another date."""

from datetime import UTC, datetime, timedelta

import pytest

from memories.models import Memory
from memories.models.memory import MOST_REPEATS
from reflection.actions import compare, merge
from tests.cast import ok
from tests.reflection.conflicting import (
    PARIS,
    TO_BERLIN,
    TO_ROME,
    conflicts,
    contradiction,
    month,
    now,
    resolve,
    state,
    tell,
)
from tests.reflection.stages import finish


def home(cast, number=None):
    as_of = {"as_of": month(number)} if number else {}
    return cast.admin.recall("Where do I live?", user_id="ann", **as_of)


@pytest.mark.parametrize("outcome", ["keep_later", "keep_earlier"])
def test_posting_both_sides_again_does_not_reopen_a_decision(cast, outcome):
    *sides, conflict = contradiction(cast)
    resolve(cast.operator, conflict, outcome)
    kept = home(cast)
    for number, side in enumerate(sides, 1):
        assert state(cast.admin, side["content"], number)["id"] == side["id"]
    finish(cast, compare)
    assert (home(cast), conflicts(cast.admin, status="open")) == (kept, [])


def test_importing_history_again_does_not_double_it(cast):
    for start in (1, 1, 2):
        state(cast.admin, PARIS, start)
        state(cast.admin, TO_BERLIN, 3)
        cast.run_jobs()
    assert len(cast.rows(Memory)) == 2
    assert (home(cast, 2), home(cast)) == ([PARIS], [TO_BERLIN])


def test_a_message_sent_again_joins_its_ended_fact_and_is_outdated(cast):
    tell(cast.admin, PARIS, 1), tell(cast.admin, TO_BERLIN, 3)
    cast.run_jobs()
    again = tell(cast.admin, PARIS, 1, session_id="import")
    cast.run_jobs()
    assert now(cast.admin, again)["outdated"]
    assert len(conflicts(cast.admin)) == 1


@pytest.mark.parametrize("order", [(1, 6, 9), (9, 6, 1), (6, 9, 1)])
def test_a_memory_posted_three_times_holds_from_its_first_saying_after_a_change(cast, order):
    for number in order:
        state(cast.admin, PARIS, number)
    cast.run_jobs()
    state(cast.admin, TO_BERLIN, 3)
    cast.run_jobs()
    assert [home(cast, number) for number in (2, 4)] == [[PARIS], [TO_BERLIN]]
    assert PARIS in home(cast, 7)


def test_the_times_of_repeats_are_bounded_and_keep_the_end_of_a_long_gap():
    start = datetime(2024, 1, 1, tzinfo=UTC)
    memory = Memory(occurred_at=start)
    for day in (*range(50), *range(200, 250)):
        memory.note_repeat(start + timedelta(days=day))
    assert len(memory.repeats) == MOST_REPEATS
    assert start + timedelta(days=200) in memory.repeats
    assert memory.last_said_at == start + timedelta(days=249)


@pytest.mark.parametrize("first", [2, 4])
def test_a_memory_redated_to_after_the_change_holds_again(cast, first):
    paris = state(cast.admin, PARIS, first)
    state(cast.admin, TO_BERLIN, 4)
    cast.run_jobs()
    ok(cast.admin.edit(paris, occurred_at=month(5)))
    cast.run_jobs()
    assert home(cast, 4) == [TO_BERLIN]
    assert PARIS in home(cast, 6)


def test_a_supersession_follows_a_redated_change(cast):
    state(cast.admin, PARIS, 1)
    berlin = state(cast.admin, TO_BERLIN, 3)
    state(cast.admin, TO_ROME, 7)
    cast.run_jobs()
    ok(cast.admin.edit(berlin, occurred_at=month(5)))
    cast.run_jobs()
    assert [home(cast, number) for number in (4, 6, 8)] == [[PARIS], [TO_BERLIN], [TO_ROME]]


def test_redating_keeps_a_retirement_and_its_votes(cast):
    paris = state(cast.admin, PARIS, 3, scope="shared")
    ok(cast.owner.post(f"/memories/{paris['id']}/dispute"))
    votes = ok(cast.admin.get(f"/memories/{paris['id']}/votes"))
    resolve(cast.operator, conflicts(cast.admin)[0], "retire")
    ok(cast.admin.edit(paris, occurred_at=month(1)))
    cast.run_jobs()
    assert home(cast, 2) == home(cast) == []
    assert [each["outcome"] for each in conflicts(cast.admin)] == ["retire"]
    assert ok(cast.admin.get(f"/memories/{paris['id']}/votes")) == votes


def test_redating_either_of_two_merged_memories_keeps_them_merged(cast):
    both = state(cast.admin, PARIS, 3), state(cast.admin, "I reside in Paris.", 4)
    finish(cast, merge)
    for memory in both:
        ok(cast.admin.edit(memory, occurred_at=month(1)))
        finish(cast, merge)
        assert home(cast, 2) == home(cast) == [PARIS]
