"""A plain change ends what went before, in whatever order the statements arrive."""

from itertools import permutations

import pytest

from memories.models import Memory
from reflection.actions import clear, compare
from tests.cast import Cast, ok
from tests.reflection.conflicting import (
    LYON,
    PARIS,
    TO_BERLIN,
    TO_PARIS,
    TO_ROME,
    conflicts,
    contradiction,
    month,
    now,
    standing,
    state,
    tell,
)
from tests.reflection.stages import finish
from tests.transfer.importing import imported
from tests.ways_in import whole


def homes(cast, user_id="ann"):
    """Each statement's city, first month, last month and successor's city, in order of time."""
    rows = cast.rows(Memory, subject__name=user_id, kind__in=["fact", "event", "evergreen"])
    city = {each.id: each.content.split()[-1].rstrip(".") for each in rows}
    return [
        (
            city[m.id],
            m.valid_from.month,
            m.valid_to and m.valid_to.month,
            city.get(m.superseded_by_id),
        )
        for m in sorted(rows, key=lambda each: each.valid_from)
    ]


def moved(cast):
    paris, berlin = state(cast.admin, PARIS, 1), state(cast.admin, TO_BERLIN, 3)
    cast.run_jobs()
    [conflict] = conflicts(cast.admin)
    return paris, berlin, conflict


def test_the_old_value_leaves_search_context_and_profile_and_is_found_as_of(cast):
    _, _, conflict = moved(cast)
    assert homes(cast) == [("Paris", 1, 3, "Berlin"), ("Berlin", 3, None, None)]
    assert (conflict["status"], conflict["kind"], conflict["awaits_look"]) == (
        "resolved",
        "supersession",
        True,
    )
    ask = {"query": "Where do I live?", "user_id": "ann"}
    assert cast.admin.recall(**ask) == [TO_BERLIN]
    assert cast.admin.recall(**ask, as_of=month(2)) == [PARIS]
    assert "Paris" not in ok(cast.admin.post("/context", **ask, max_tokens=300))["text"]
    assert "Paris" not in str(ok(cast.admin.get("/profile", user_id="ann")))


def test_the_message_behind_it_is_outdated_and_ranks_below_its_replacement(cast):
    old, new = tell(cast.owner, PARIS, 1), tell(cast.owner, TO_BERLIN, 3)
    cast.run_jobs()
    assert [now(cast.owner, each)["outdated"] for each in (old, new)] == [True, False]
    assert cast.owner.recall("Where do I live?", user_id="ann") == [TO_BERLIN, PARIS]


@pytest.mark.parametrize("one_by_one", [True, False])
def test_three_values_end_the_same_in_any_order(cast, one_by_one):
    for number, order in enumerate(permutations([(PARIS, 1), (TO_BERLIN, 3), (TO_ROME, 5)])):
        for text, when in order:
            state(cast.admin, text, when, user_id=str(number))
            if one_by_one:
                cast.run_jobs()
        cast.run_jobs()
        expected = [("Paris", 1, 3, "Berlin"), ("Berlin", 3, 5, "Rome"), ("Rome", 5, None, None)]
        assert homes(cast, str(number)) == expected, order
        assert len(conflicts(cast.admin, str(number))) == 2, order


@pytest.mark.parametrize("one_by_one", [True, False])
@pytest.mark.parametrize("write", [tell, state])
def test_moving_away_and_back_ends_the_same_in_any_order(cast, write, one_by_one):
    for number, order in enumerate(permutations([(TO_PARIS, 1), (TO_BERLIN, 3), (TO_PARIS, 5)])):
        said = {}
        for text, when in order:
            said[when] = write(cast.admin, text, when, user_id=str(number))
            if one_by_one:
                cast.run_jobs()
        cast.run_jobs()
        expected = [("Paris", 1, 3, "Berlin"), ("Berlin", 3, 5, "Paris"), ("Paris", 5, None, None)]
        assert homes(cast, str(number)) == expected, order
        if write is tell:
            assert [now(cast.admin, said[n])["outdated"] for n in (1, 3, 5)] == [True, True, False]


def test_a_memory_posted_again_after_a_change_keeps_its_id_and_holds(cast):
    paris = state(cast.admin, TO_PARIS, 1)
    state(cast.admin, TO_BERLIN, 3)
    assert state(cast.admin, TO_PARIS, 5)["id"] == paris["id"]
    cast.run_jobs()
    assert [each["id"] for each in cast.admin.search("moved", user_id="ann")] == [paris["id"]]
    assert cast.admin.recall("moved", user_id="ann", as_of=month(2)) == [TO_PARIS]
    assert cast.admin.recall("moved", user_id="ann", as_of=month(4)) == [TO_BERLIN]


def test_deleting_such_a_memory_takes_the_copy_for_its_first_time(cast):
    state(cast.admin, TO_PARIS, 1)
    state(cast.admin, TO_BERLIN, 3), state(cast.admin, TO_PARIS, 5)
    cast.run_jobs()
    restored = Cast()
    imported(restored, restored.admin, whole(cast.admin.get("/export")).content)
    for tenant in (cast, restored):
        assert len(tenant.rows(Memory, content=TO_PARIS)) == 2
        [paris] = tenant.admin.search("moved", user_id="ann")
        ok(tenant.admin.forget(paris))
        tenant.run_jobs()
        assert [(m.content, m.valid_to) for m in tenant.rows(Memory)] == [(TO_BERLIN, None)]


def test_of_two_said_at_the_same_moment_the_change_wins(cast):
    state(cast.admin, TO_BERLIN, 1), state(cast.admin, PARIS, 1)
    cast.run_jobs()
    assert cast.admin.recall("Where do I live?", user_id="ann") == [TO_BERLIN]


def test_a_pinned_memory_is_flagged_instead(cast):
    paris = state(cast.admin, PARIS, 1, pinned=True)
    state(cast.admin, TO_BERLIN, 3)
    cast.run_jobs()
    [conflict] = conflicts(cast.admin, status="open")
    assert "pinned" in conflict["reason"]
    assert now(cast.admin, paris)["valid_to"] is None


def test_a_later_change_closes_an_open_conflict_and_its_deletion_opens_it_again(cast):
    paris, lyon, conflict = contradiction(cast)
    berlin = state(cast.admin, TO_BERLIN, 3)
    cast.run_jobs()
    assert conflicts(cast.admin, status="open") == []
    assert not any(memory.disputed for memory in cast.rows(Memory))
    assert cast.admin.post(f"/conflicts/{conflict['id']}/undo").status_code == 409
    ok(cast.admin.forget(berlin))
    cast.run_jobs()
    assert [(c["id"], c["status"]) for c in conflicts(cast.admin)] == [(conflict["id"], "open")]
    assert now(cast.admin, paris)["disputed"]
    assert now(cast.admin, lyon)["valid_to"] is None


def test_an_undone_supersession_is_open_and_is_not_redone(cast):
    paris, _, conflict = moved(cast)
    assert ok(cast.admin.post(f"/conflicts/{conflict['id']}/undo"))["status"] == "open"
    assert (now(cast.admin, paris)["valid_to"], now(cast.admin, paris)["disputed"]) == (None, True)
    before = standing(cast)
    with cast.inside():
        Memory.objects.update(compared_at=None)
    finish(cast, compare)
    assert standing(cast) == before


def test_undo_refuses_when_the_text_has_been_stored_again(cast):
    _, _, conflict = moved(cast)
    again = state(cast.admin, PARIS, 5)
    refused = cast.admin.post(f"/conflicts/{conflict['id']}/undo")
    assert refused.status_code == 409
    assert again["id"] in refused.json()["detail"]


def test_deleting_the_middle_value_joins_the_chain(cast):
    _, berlin, _ = moved(cast)
    state(cast.admin, TO_ROME, 5)
    cast.run_jobs()
    ok(cast.admin.forget(berlin))
    cast.run_jobs()
    assert homes(cast) == [("Paris", 1, 5, "Rome"), ("Rome", 5, None, None)]


def test_what_comes_back_gives_way_to_its_own_text_stored_since(cast):
    _, berlin, _ = moved(cast)
    state(cast.admin, PARIS, 5)
    ok(cast.admin.forget(berlin))
    cast.run_jobs()
    assert homes(cast) == [("Paris", 1, 5, "Paris"), ("Paris", 5, None, None)]


def test_deleting_the_message_of_a_change_restores_the_old_one(cast):
    old, new = tell(cast.owner, PARIS, 1), tell(cast.owner, TO_BERLIN, 3)
    cast.run_jobs()
    ok(cast.owner.forget(new))
    cast.run_jobs()
    assert homes(cast) == [("Paris", 1, None, None)]
    assert not now(cast.owner, old)["outdated"]


def test_forgetting_a_change_does_not_bring_the_old_value_back(cast):
    paris, berlin, _ = moved(cast)
    with cast.inside():
        clear.clear([Memory.objects.get(id=berlin["id"]).id], actor=cast.operator)
    cast.run_jobs()
    assert now(cast.admin, paris)["valid_to"]


def test_a_rewritten_or_moved_change_is_weighed_again(cast):
    paris, berlin, _ = moved(cast)
    ok(cast.admin.edit(berlin, content=TO_ROME))
    cast.run_jobs()
    assert homes(cast) == [("Paris", 1, 3, "Rome"), ("Rome", 3, None, None)]
    ok(cast.admin.edit(paris, content=LYON))
    cast.run_jobs()
    assert homes(cast) == [("Lyon", 1, 3, "Rome"), ("Rome", 3, None, None)]
    ok(cast.admin.move(berlin, "shared"))
    cast.run_jobs()
    assert homes(cast) == [("Lyon", 1, None, None), ("Rome", 3, None, None)]
    assert [each["status"] for each in conflicts(cast.admin)] == ["open"]
