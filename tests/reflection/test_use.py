from datetime import timedelta

import pytest

from memories.models import Memory, SearchRow
from reflection.actions import use
from reflection.models import Tally
from tenants import clock
from tests.cast import later, ok
from tests.reflection.fading import ADA, TRIFLE, act, fade, last_step, row, states_after, undo


def used(cast, memory, *days, evidence=1.0):
    with cast.inside():
        locked = Memory.objects.select_for_update().get(id=memory["id"])
        uses = [(locked, clock.now() + timedelta(days=day), evidence) for day in days]
        use.record(uses, actor=cast.operator)
    return row(cast, memory)


def test_spaced_use_promotes_and_a_burst_does_not(cast):
    spaced, burst = (cast.owner.remember(f"Took tram {n}", **TRIFLE) for n in range(2))
    fade(cast)
    assert used(cast, spaced, 14, 28, 42, 56).use_count == 4
    assert used(cast, burst, 0, 0, 0, 0).stability > 60
    assert fade(cast)["promoted"] == 1
    assert [row(cast, each).tier for each in (spaced, burst)] == ["long_term", "short_term"]


def test_use_wakes_with_a_step_that_can_be_undone(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    with later(days=200):
        fade(cast)
        before = use.curve_of(row(cast, memory))
        assert used(cast, memory, 0, 0).state == "active"
        assert [each.fading for each in cast.rows(SearchRow)] == [0]
        assert cast.rows(Tally)[-1].counts == {"woken": 1}
        assert last_step(cast, memory).reason == "It was recalled."
        undo(cast, memory)
        fade(cast)
        assert use.curve_of(row(cast, memory)) == before
        assert [each.fading for each in cast.rows(SearchRow)] == [2]


def test_a_late_record_does_not_turn_the_clock_back(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    latest = used(cast, memory, 10).last_used_at
    assert used(cast, memory, 5).last_used_at == latest


def test_use_leaves_a_tombstone_alone(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    ok(act(cast.owner, "forget", memory, clear=True))
    before = cast.stored()
    used(cast, memory, 0)
    assert cast.stored() == before


@pytest.mark.parametrize("write", ["remember", "say"])
def test_saying_it_again_wakes_it_at_once(cast, write):
    getattr(cast.owner, write)("I prefer aisle seats.", **ADA)
    fade(cast)
    [first] = cast.rows(Memory, kind="fact")
    assert states_after(cast, {"id": first.id}, 900) == ["decayed"]
    with later(days=900):
        getattr(cast.owner, write)("I prefer aisle seats.", **ADA)
        cast.run_jobs()
        [again] = cast.rows(Memory, kind="fact")
        assert (again.state, again.use_count) == ("active", 1)
        assert again.stability > 1.4 * first.stability
        assert [each.fading for each in cast.rows(SearchRow, memory=first.id)] == [0]
