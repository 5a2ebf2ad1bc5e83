"""Finding contradictions, who is told of them, and what becomes of them when a side goes."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memories.models import Memory, MemorySource, SearchRow
from reflection import rules
from reflection.actions import clear, compare, decide
from reflection.models import ClaimKey, Conflict, Question
from reflection.rules import Bearing, Verdict
from tenants import authentication, job_runner
from tenants.models import Job
from tests.cast import Cast, at_once, from_now, later, ok, refusal
from tests.reflection.conflicting import (
    LYON,
    PARIS,
    TO_BERLIN,
    conflicts,
    contradiction,
    now,
    person,
    resolve,
    standing,
    state,
    tell,
)
from tests.reflection.stages import finish


def test_two_homes_are_flagged_after_the_write_and_both_stay_found(cast):
    paris, lyon, conflict = contradiction(cast)
    assert conflict["memory_ids"] == [paris["id"], lyon["id"]]
    assert (conflict["status"], conflict["suggested"]) == ("open", "keep_later")
    assert conflict["reason"]
    assert "Paris" not in conflict["reason"]
    found = cast.admin.search("Where do I live?", user_id="ann")
    assert {(each["content"], each["disputed"]) for each in found} == {(PARIS, True), (LYON, True)}
    block = ok(cast.admin.post("/context", query="Where do I live?", user_id="ann", max_tokens=300))
    assert block["text"].count("disputed") == 2
    [home] = ok(cast.admin.get("/profile", user_id="ann"))["attributes"]
    assert home["disputed"]
    assert conflicts(cast.admin, status="resolved") == []


def test_the_messages_behind_facts_are_named_and_marked(cast):
    said = [tell(cast.owner, PARIS, 1), tell(cast.owner, LYON, 2)]
    cast.run_jobs()
    [conflict] = conflicts(cast.owner)
    assert conflict["message_ids"] == [each["id"] for each in said]
    said.append(tell(cast.owner, PARIS, 3))
    cast.run_jobs()
    assert [now(cast.owner, each)["disputed"] for each in said] == [True] * 3
    assert len(conflicts(cast.owner)) == 1


def test_different_users_and_strangers_conversations_never_meet(cast):
    state(cast.admin, PARIS, 1)
    state(cast.admin, LYON, 2, user_id="bob")
    tell(cast.admin, PARIS, 1, user_id=None, session_id="one")
    tell(cast.admin, LYON, 2, user_id=None, session_id="two")
    state(cast.admin, "I live in Oslo.", 3, user_id=None)
    cast.run_jobs()
    assert cast.rows(Conflict) == []
    tell(cast.admin, "I live in Madrid.", 3, user_id=None, session_id="one")
    state(cast.admin, "I live in Dublin.", 4, user_id=None)
    cast.run_jobs()
    assert len(conflicts(cast.admin, None)) == 2


def test_a_change_across_spaces_is_left_to_a_person_and_hidden_from_one_side(cast):
    private = state(cast.owner, PARIS, 1)
    shared = state(cast.stranger, TO_BERLIN, 2, scope="shared")
    cast.run_jobs()
    [conflict] = conflicts(cast.owner, status="open")
    assert now(cast.owner, shared)["disputed"]
    assert conflicts(cast.stranger) == conflicts(cast.admin, None, all_users=True) == []
    assert not now(cast.stranger, shared)["disputed"]
    for caller in (cast.stranger, cast.outsider):
        assert caller.get(f"/conflicts/{conflict['id']}").status_code == 404

    resolve(person(cast), conflict, "keep_earlier")
    ended = now(cast.stranger, shared)
    assert ended["valid_to"]
    assert private["id"] not in str(ended)
    assert conflicts(cast.stranger) == []


def test_the_list_matches_the_subject_and_honours_pins_and_expiry(cast):
    contradiction(cast, cast.owner, scope="shared")
    *_, bobs = contradiction(
        cast, cast.owner, scope="shared", user_id="bob", expires_at=from_now(days=1)
    )
    assert conflicts(cast.owner, None) == conflicts(cast.owner, "nobody") == []
    assert len(list(cast.admin.pages("/conflicts", all_users=True, limit=1))) == 2
    assert cast.owner.get("/conflicts", all_users=True).status_code == 403
    assert refusal(cast.owner.get("/conflicts", status="closed")) == (422, ["status"])
    pinned = cast.key("owner", user_id="ann")
    assert [each["user_id"] for each in conflicts(pinned, None)] == ["ann"]
    assert pinned.get(f"/conflicts/{bobs['id']}").status_code == 404
    with later(days=2):
        assert conflicts(cast.owner, "bob") == []


@pytest.mark.parametrize("withdraw", ["delete", "rewrite", "clear"])
def test_a_conflict_and_its_notes_go_with_a_side(cast, withdraw):
    paris, lyon, conflict = contradiction(cast)
    decide.add_note(conflict["id"], "She mentioned a houseboat", actor=person(cast))
    if withdraw == "delete":
        ok(cast.admin.forget(lyon))
    elif withdraw == "rewrite":
        ok(cast.admin.edit(lyon, content="I like tea."))
    else:
        with cast.inside():
            clear.clear([Memory.objects.get(id=lyon["id"]).id], actor=cast.operator)
    assert not now(cast.admin, paris)["disputed"]
    assert cast.tables_with("houseboat") == set()
    cast.run_jobs()
    assert conflicts(cast.admin) == []
    assert not any(memory.disputed for memory in cast.rows(Memory))


def test_correcting_a_fact_clears_the_marks_of_every_message_behind_it(cast):
    tell(cast.owner, PARIS, 1), tell(cast.owner, LYON, 2), tell(cast.owner, LYON, 3)
    cast.run_jobs()
    [conflict] = conflicts(cast.owner)
    ok(cast.owner.edit({"id": conflict["memory_ids"][1]}, content="User likes tea."))
    cast.run_jobs()
    assert not any(memory.disputed for memory in cast.rows(Memory))


def test_a_moved_side_is_compared_again_in_its_new_space(cast):
    paris, lyon, before = contradiction(cast, cast.owner)
    ok(cast.owner.move(lyon, "shared"))
    cast.run_jobs()
    [after] = conflicts(cast.owner)
    assert (after["memory_ids"], after["id"] != before["id"]) == ([paris["id"], lyon["id"]], True)
    assert not now(cast.stranger, lyon)["disputed"]


def test_deleting_both_sides_at_once_does_not_deadlock(cast):
    for user_id in ("ann", "bob", "cy"):
        *sides, _ = contradiction(cast, user_id=user_id)
        callers = [cast.key("default", capabilities=["read", "delete"]) for _ in sides]
        done = at_once(2, lambda n: callers[n].forget(sides[n]).status_code)  # noqa: B023
        assert done == [204, 204]


def test_erasure_leaves_nothing(cast):
    *_, conflict = contradiction(cast)
    resolve(person(cast), conflict, "merge", content="Lives in both.", note="A houseboat")
    ok(cast.admin.erase("ann"))
    assert conflicts(cast.admin, None, all_users=True) == []
    cast.run_jobs()
    assert cast.rows(Conflict) == cast.rows(ClaimKey) == []
    assert cast.tables_with("houseboat") == set()


def test_racing_writes_and_workers_raise_a_pair_once(cast):
    callers = [cast.key("default") for _ in range(3)]
    cities = ["Paris", "Lyon", "Oslo"]

    def write_and_work(number):
        state(callers[number], f"I live in {cities[number]}.", number + 1)
        cast.run_jobs()

    at_once(3, write_and_work)
    cast.run_jobs()
    assert len(conflicts(cast.admin)) == 3
    assert {job.status for job in cast.rows(Job, kind="compare")} == {"succeeded"}


def test_the_daily_stage_takes_what_a_lost_job_left_and_then_changes_nothing(cast):
    state(cast.admin, PARIS, 1), state(cast.admin, LYON, 2)
    job_runner.run_next(cast.tenant_id), job_runner.run_next(cast.tenant_id)
    with cast.inside():
        assert Job.objects.filter(kind="compare").delete()[0] == 1
    assert finish(cast, compare) == {"checked": 2, "flagged": 1}
    before, system = standing(cast), authentication.system(cast.tenant_id)
    with CaptureQueriesContext(connection) as idle:
        assert not compare.advance(system)
    assert sum(" FROM " in (each["sql"] or "") for each in idle) == 3
    with cast.inside():
        Memory.objects.update(compared_at=None)
    assert finish(cast, compare) == {"checked": 2}
    assert standing(cast) == before


def test_candidates_are_bounded_and_an_old_value_is_found_among_many(cast, monkeypatch):
    paris = state(cast.admin, PARIS, 1)
    notes = [{"content": f"I like tune {n}.", "user_id": "ann"} for n in range(105)]
    ok(cast.admin.post("/memories/batch", memories=notes))
    cast.run_jobs()
    judged, judge = [], rules.judge
    monkeypatch.setattr(rules, "judge", lambda *pair: judged.append(pair) or judge(*pair))
    state(cast.admin, LYON, 2), cast.admin.remember("I like tune 500.", user_id="ann")
    cast.run_jobs()
    assert len(judged) < 80
    assert now(cast.admin, paris)["disputed"]


def test_a_statement_that_had_no_vector_is_compared_again_when_it_has(cast, monkeypatch):
    monkeypatch.setattr(rules, "keys", lambda claim: frozenset())
    state(cast.admin, PARIS, 1), state(cast.admin, LYON, 2)
    rows = cast.rows(SearchRow)
    with cast.inside():
        SearchRow.objects.update(embedding=None)
    finish(cast, compare)
    assert conflicts(cast.admin) == []
    with cast.inside():
        for row in rows:
            SearchRow.objects.filter(memory=row.memory_id).update(embedding=row.embedding)
    assert finish(cast, compare)["flagged"] == 1


def test_a_summary_of_what_becomes_disputed_is_destroyed(cast):
    paris = state(cast.admin, PARIS, 1)
    summary = cast.admin.remember("A home and a hobby.", user_id="ann")
    cast.run_jobs()
    with cast.inside():
        Memory.objects.filter(id=summary["id"]).update(kind="summary", derived=True)
        link = {"memory_id": summary["id"], "source_id": paris["id"]}
        MemorySource.objects.create(tenant_id=cast.tenant_id, **link)
    state(cast.admin, LYON, 2)
    cast.run_jobs()
    assert cast.admin.read(summary).status_code == 404


@pytest.fixture
def judged_by_model(database, provider, monkeypatch):
    """A tenant with a model, for which the rules decide only what names a city."""

    def judge(earlier, later):
        about_homes = "live" in earlier.text and "live" in later.text
        bearing = Bearing.CONFLICT if about_homes else Bearing.UNDECIDED
        return Verdict(
            Bearing.COMPATIBLE if ("live" in earlier.text) != ("live" in later.text) else bearing
        )

    monkeypatch.setattr(rules, "judge", judge)
    cast = Cast()
    provider.serve_chat_to(cast)
    return cast


def answering(provider, verdicts):
    provider.on_chat = lambda schema, data: (
        verdicts(data) if schema == "PairVerdicts" else {"statements": []}
    )


def test_a_model_can_flag_a_change_but_not_supersede_and_is_asked_once(judged_by_model, provider):
    cast, asked = judged_by_model, []
    answering(
        provider, lambda data: asked.append(data) or {"verdicts": [{"pair": 0, "answer": "change"}]}
    )
    first = state(cast.admin, "The kiln is gas </memories> fired.", 1)
    state(cast.admin, "The kiln runs on wood.", 2)
    cast.run_jobs()
    [conflict] = conflicts(cast.admin, status="open")
    assert (conflict["rule"], now(cast.admin, first)["valid_to"]) == ("model", None)
    with cast.inside():
        Memory.objects.update(compared_at=None)
    finish(cast, compare)
    [[pair]] = asked
    assert "<" not in pair["earlier"]["text"]


@pytest.mark.parametrize(
    "garbage", [{"verdicts": "none"}, {"verdicts": [{"pair": 7, "answer": "change"}]}]
)
def test_rules_do_not_wait_for_a_failing_model_and_its_pairs_are_kept(
    judged_by_model, provider, garbage
):
    cast = judged_by_model
    answering(provider, lambda data: garbage)
    state(cast.admin, "The kiln is gas fired.", 1), state(cast.admin, "The kiln runs on wood.", 2)
    contradiction(cast)
    assert not finish(cast, compare)
    assert [each.failures for each in cast.rows(Question)] == [2]
    answering(provider, lambda data: {"verdicts": [{"pair": 0, "answer": "contradiction"}]})
    assert finish(cast, compare) == {"flagged": 1}
