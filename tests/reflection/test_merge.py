import random

import pytest

from memories.models import Memory, MemorySource, SearchRow
from reflection.actions import clear, merge
from reflection.actions.steps import undo_step
from reflection.models import Policy, Step, StepKind
from tenants import authentication
from tenants.errors import Conflict, NotFound
from tests.cast import at_once, from_now, later, ok
from tests.reflection.stages import finish

pytestmark = pytest.mark.usefixtures("parser")

AISLE, AN_AISLE = "Prefers aisle seats", "The user prefers an aisle seat"
WORDINGS = [AISLE, AN_AISLE, "She likes aisle seats best", "Has a preference for aisle seats"]


def merged(cast):
    return finish(cast, merge)["merged"]


def pair(cast, first=None, second=None):
    return (
        cast.owner.remember(AISLE, user_id="ana", **first or {}),
        cast.owner.remember(AN_AISLE, user_id="ana", **second or {}),
    )


def found(cast, **fields):
    return cast.owner.recall("Which seat?", user_id="ana", **fields)


def step_of(cast, memory):
    [step] = cast.rows(Step, memory=memory["id"], kind=StepKind.MERGE, undone_at=None)
    return step


def undo(cast, memory):
    undo_step(step_of(cast, memory).id, actor=cast.owner.actor)


def redundancy(cast):
    return merge.redundancy(authentication.system(cast.tenant_id))


def test_rewordings_become_one_and_the_others_keep_their_text(cast):
    first, *others = [cast.owner.remember(text, user_id="ana") for text in WORDINGS]
    cast.owner.remember("Prefers window tables", user_id="ana")

    assert merged(cast) == 3
    assert found(cast) == [AISLE, "Prefers window tables"]
    for other in others:
        now = ok(cast.owner.read(other))
        assert (now["content"], now["superseded_by"]) == (other["content"], first["id"])
        assert now["valid_to"] == now["valid_from"]
    assert redundancy(cast) == 0


def test_a_second_run_changes_nothing(cast, django_assert_max_num_queries):
    pair(cast)
    merged(cast)
    cast.run_jobs()
    before, actor = cast.stored(), authentication.system(cast.tenant_id)
    with django_assert_max_num_queries(16):
        assert not merge.advance(actor)
    assert cast.stored() == before


def test_nothing_is_merged_across_spaces_subjects_speakers_or_days(cast):
    cast.owner.remember(AISLE, user_id="ana")
    cast.owner.remember(AN_AISLE, user_id="ana", scope="shared")
    cast.owner.remember(AN_AISLE, user_id="ben")
    cast.owner.remember(AN_AISLE)
    cast.owner.say("I prefer aisle seats.", "I like aisle seats best.", extract=False)
    cast.owner.say({"role": "user", "name": "Ines", "content": "Our office is in Leeds."})
    cast.owner.say({"role": "user", "name": "Omar", "content": "My office is in Leeds."})
    for text, day in [("Ran a mile", 1), ("She ran a mile", 2)]:
        cast.owner.remember(text, kind="event", occurred_at=f"2024-05-0{day}T10:00:00Z")
    for text, day in [("Swam yesterday", 1), ("She swam yesterday", 2)]:
        cast.owner.remember(text, occurred_at=f"2024-05-0{day}T10:00:00Z")

    assert merged(cast) == 0
    assert redundancy(cast) == 0


def test_what_a_caller_states_is_merged_with_what_a_named_speaker_said(cast):
    cast.owner.say({"role": "user", "name": "Ana", "content": "I like tea."}, user_id="ana")
    cast.owner.remember("Ana enjoys tea", user_id="ana")
    assert merged(cast) == 1


def test_a_conversation_about_nobody_is_not_merged_with_knowledge(cast):
    cast.owner.say("I prefer aisle seats.")
    cast.owner.remember(AN_AISLE)
    assert merged(cast) == 0


def test_the_survivor_is_found_by_all_that_found_the_other(cast):
    kept, _ = pair(
        cast,
        {"tags": ["travel"], "metadata": {"a": 1}, "expires_at": from_now(days=1)},
        {
            "tags": ["flights"],
            "metadata": {"a": 1, "b": 2},
            "pinned": True,
            "importance": 0.9,
            "occurred_at": "2020-01-01T00:00:00Z",
        },
    )
    assert merged(cast) == 1
    assert found(cast, tags=["travel", "flights"], filter={"b": 2}) == [AISLE]
    assert found(cast, as_of="2021-01-01T00:00:00Z") == [AISLE]
    now = ok(cast.owner.read(kept))
    assert (now["pinned"], now["expires_at"], now["importance"]) == (True, None, 0.9)
    survivor, loser = cast.rows(Memory)
    assert (survivor.use_count, survivor.stability) == (1, loser.stability)
    assert cast.tables_with("flights").isdisjoint({"reflection_step", "tenants_auditentry"})


@pytest.mark.parametrize("values", [("red", "blue"), (1, True)])
def test_metadata_that_disagrees_keeps_them_apart_until_it_is_edited(cast, values):
    _, second = pair(cast, *({"metadata": {"team": value}} for value in values))
    cast.owner.remember("Lives in Leeds", user_id="ana")
    assert merged(cast) == 0
    assert redundancy(cast) == pytest.approx(2 / 3)
    assert merge.redundancy(cast.stranger.actor) == 0

    ok(cast.owner.edit(second, metadata={}))
    assert merged(cast) == 1


def test_a_disputed_memory_waits_for_the_decision(cast):
    first, _ = pair(cast)
    cast.run_jobs()
    row = Memory.objects.filter(id=first["id"])
    with cast.inside():
        row.update(disputed_in=[row.get().space_id])
    assert merged(cast) == 0
    with cast.inside():
        row.update(disputed_in=[])
    assert merged(cast) == 1


def test_switched_off_they_are_counted_and_merged_later(cast):
    pair(cast)
    with cast.inside():
        Policy.objects.create(tenant_id=cast.tenant_id, consolidation=False)
    assert (merged(cast), redundancy(cast)) == (0, 1)
    with cast.inside():
        Policy.objects.update(consolidation=True)
    assert (merged(cast), redundancy(cast)) == (1, 0)


def test_what_a_caller_stated_outlives_the_message_of_its_duplicate(cast):
    [message] = cast.owner.say("I prefer aisle seats.", user_id="ana")["ids"]
    cast.run_jobs()
    stated = cast.owner.remember(AN_AISLE, user_id="ana")
    assert merged(cast) == 1
    assert ok(cast.owner.read(stated))["source_ids"] == [message]

    ok(cast.owner.forget({"id": message}))
    assert found(cast) == [AN_AISLE]


def test_a_message_does_not_lift_a_callers_expiry(cast):
    cast.owner.say("I prefer aisle seats.", user_id="ana")
    cast.owner.remember(AN_AISLE, user_id="ana", expires_at=from_now(days=1))
    assert (merged(cast), redundancy(cast)) == (0, 1)


@pytest.mark.parametrize("first", [0, 1])
def test_a_merged_fact_lasts_while_either_message_does(cast, first):
    ids = cast.owner.say("I have two cats.", "I have 2 cats.", user_id="ana")["ids"]
    assert merged(cast) == 1

    ok(cast.owner.forget({"id": ids[first]}))
    [result] = cast.owner.search("cats", user_id="ana")
    assert len(result["facts"]) == 1
    ok(cast.owner.forget({"id": ids[1 - first]}))
    cast.run_jobs()
    assert cast.rows(Memory) == []


def test_deleting_the_survivor_deletes_what_was_merged_into_it(cast):
    kept, lost = pair(cast)
    merged(cast)
    ok(cast.owner.forget(kept))
    assert cast.owner.read(lost).status_code == 404
    assert cast.tables_with("aisle") == set()
    assert any(
        "memory.withdrawn" in row and lost["id"] in row for row in cast.dump()["tenants_auditentry"]
    )


def test_clearing_the_survivor_leaves_two_tombstones(cast):
    kept, lost = pair(cast)
    merged(cast)
    actor = cast.operator
    with cast.inside():
        clear.clear([cast.rows(Memory)[0].id], actor=actor)
    assert [ok(cast.owner.read(each))["state"] for each in (kept, lost)] == ["cleared"] * 2
    assert cast.tables_with("aisle") == set()


def test_deleting_the_other_leaves_the_survivor(cast):
    _, lost = pair(cast)
    merged(cast)
    ok(cast.owner.forget(lost))
    assert found(cast) == [AISLE]


@pytest.mark.parametrize("edited", [0, 1])
def test_rewriting_either_parts_them(cast, edited):
    both = pair(cast)
    merged(cast)
    ok(cast.owner.edit(both[edited], content="Prefers a seat near the front"))
    merged(cast)
    assert set(found(cast)) == {"Prefers a seat near the front", both[1 - edited]["content"]}


def test_moving_the_survivor_leaves_the_other_where_it_was(cast):
    kept, lost = pair(cast)
    merged(cast)
    ok(cast.owner.move(kept, "shared"))
    merged(cast)
    assert ok(cast.owner.read(lost))["superseded_by"] is None
    assert cast.stranger.recall("seat", user_id="ana") == [AISLE]


def test_a_survivor_that_was_rewritten_is_deleted_alone(cast):
    kept, _ = pair(cast)
    merged(cast)
    ok(cast.owner.edit(kept, content="Has a red suitcase"))
    ok(cast.owner.forget(kept))
    assert found(cast) == [AN_AISLE]


def test_a_rewrite_can_make_a_near_duplicate(cast):
    cast.owner.remember(AISLE, user_id="ana")
    other = cast.owner.remember("Has a red suitcase", user_id="ana")
    assert merged(cast) == 0
    ok(cast.owner.edit(other, content=AN_AISLE))
    assert merged(cast) == 1


def test_an_undone_pair_stays_apart_and_counts_as_redundant(cast):
    _, lost = pair(cast)
    merged(cast)
    with pytest.raises(NotFound):
        undo_step(step_of(cast, lost).id, actor=cast.stranger.actor)
    undo(cast, lost)
    cast.owner.remember(WORDINGS[2], user_id="ana")

    assert merged(cast) == 1
    assert set(found(cast)) == {AISLE, AN_AISLE}
    assert redundancy(cast) == 1


def test_undo_works_after_the_same_words_were_stored_again(cast):
    _, lost = pair(cast)
    merged(cast)
    cast.owner.remember(AN_AISLE, user_id="ana")
    undo(cast, lost)
    assert ok(cast.owner.read(lost))["valid_to"] is None


def test_an_expired_twin_does_not_stop_an_unmerged_memory_from_taking_its_repeats(cast):
    _, lost = pair(cast)
    merged(cast)
    twin = cast.owner.remember(AN_AISLE, user_id="ana", expires_at=from_now(days=1))
    assert twin["id"] != lost["id"]
    with later(days=2):
        undo(cast, lost)
        assert cast.owner.remember(AN_AISLE, user_id="ana")["id"] == lost["id"]


def test_undo_does_not_bring_back_what_has_since_been_superseded(cast):
    kept, lost = pair(cast)
    merged(cast)
    with cast.inside():
        Memory.objects.filter(id=kept["id"]).update(valid_to=from_now(seconds=-1))
    with pytest.raises(Conflict, match="superseded"):
        undo(cast, lost)


def test_undo_keeps_what_a_later_merge_or_edit_also_gave(cast):
    kept, lost = pair(cast, {"tags": ["a"]}, {"tags": ["b", "c"], "pinned": True})
    cast.owner.remember(WORDINGS[2], user_id="ana", tags=["b"])
    merged(cast)
    ok(cast.owner.edit(kept, tags=["a", "b", "c", "d"]))
    undo(cast, lost)
    now = ok(cast.owner.read(kept))
    assert (set(now["tags"]), now["pinned"]) == ({"a", "b", "d"}, False)


def state(cast):
    """All but the marks of work, and the version, which counts the merge and its undoing."""
    marks = {"_state", "version", "updated_at", "assess_at", "deduplicated_at"}
    rows = [*cast.rows(Memory), *cast.rows(MemorySource)]
    with cast.inside():
        index = sorted(bytes(each) for each in SearchRow.objects.values_list("features", flat=True))
        periods = set(
            SearchRow.objects.values_list("memory", "valid_from", "valid_to", "expires_at")
        )
    return [{k: v for k, v in vars(row).items() if k not in marks} for row in rows], index, periods


@pytest.mark.parametrize("seed", range(4))
def test_undoing_in_any_order_restores_the_state_before(cast, seed):
    chance = random.Random(seed)
    cast.owner.say("I prefer aisle seats.", user_id="ana")
    for text in chance.sample(WORDINGS, 3):
        cast.owner.remember(
            text,
            user_id="ana",
            tags=chance.sample("abcd", chance.randrange(3)),
            metadata=dict.fromkeys(chance.sample("xyz", chance.randrange(3)), 1),
            pinned=chance.random() < 0.3,
            importance=chance.random(),
            occurred_at=from_now(days=-chance.randrange(100)),
            expires_at=chance.choice([None, from_now(days=chance.randrange(1, 100))]),
        )
    cast.run_jobs()
    before = state(cast)
    assert merged(cast) >= 2
    assert state(cast) != before

    steps = cast.rows(Step, kind=StepKind.MERGE)
    for step in chance.sample(steps, len(steps)):
        undo_step(step.id, actor=cast.owner.actor)
    assert state(cast) == before
    assert merged(cast) == 0


def test_parallel_runs_merge_each_once(cast):
    for text in WORDINGS:
        cast.owner.remember(text, user_id="ana")
    cast.run_jobs()
    actor = authentication.system(cast.tenant_id)

    def run(_):
        while merge.advance(actor):
            pass

    at_once(3, run)
    assert len(cast.rows(Step, kind=StepKind.MERGE)) == 3
    assert found(cast) == [AISLE]
