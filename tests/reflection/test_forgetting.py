import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memories.models import Memory, SearchRow
from reflection.actions import decay
from reflection.models import Step
from tenants import authentication, clock
from tenants.errors import Conflict
from tests.cast import at_once, from_now, later, ok, refusal
from tests.memories.documents.calls import stored
from tests.reflection.fading import (
    ADA,
    TRIFLE,
    act,
    facts,
    fade,
    last_step,
    row,
    state,
    states_after,
    undo,
)


def test_a_memory_passes_through_each_state_with_a_reason(cast):
    memory = cast.owner.remember("Took the blue umbrella", **TRIFLE)
    assert (memory["state"], memory["tier"]) == ("active", "working")
    found = states_after(cast, memory, 0, 70, 75, 140, 364, 366)
    assert found == ["active", "active", "dormant", "decayed", "decayed", "cleared"]
    assert row(cast, memory).tier == "short_term"
    assert [step.reason for step in cast.rows(Step)] == [
        "Its retention is 0.287 after 75 days without use, which is below 0.3.",
        "Its retention is 0.097 after 140 days without use, which is below 0.1.",
        "Its retention is 0.002 after 366 days without use, which is below 0.05.",
    ]


def test_imported_history_is_not_born_stale(cast):
    memory = cast.owner.remember("Took the tram", occurred_at="2015-03-01T09:00:00", **TRIFLE)
    assert states_after(cast, memory, 0, 60) == ["active", "active"]


def test_an_allergy_in_a_chat_outlasts_a_parking_spot(cast):
    reply = {"role": "assistant", "content": "Noted: level 3, spot 42."}
    cast.owner.say("I'm allergic to peanuts", "I parked on level 3, spot 42", reply, **ADA)
    cast.owner.say("Allergies: penicillin", session_id="form", **ADA)
    fade(cast)
    with later(hours=2):
        fade(cast)
        assert any("spot 42" in text for text in cast.owner.listed(kind="episode", **ADA))
    with later(days=730):
        fade(cast)
        cast.run_jobs()
        assert cast.tables_with("spot 42") == set()
        assert "I'm allergic to peanuts" in cast.owner.recall("Am I allergic to anything?", **ADA)
        assert cast.owner.recall("penicillin", **ADA)[0] == "Allergies: penicillin"
        assert not any("42" in text for text in cast.owner.recall("Where did I park?", **ADA))


def test_stated_directly_what_lasts_is_kept_and_trifles_go(cast):
    lasting = ["Allergic to peanuts", "Shellfish allergy", "Works at Acme", "Moved to Oslo in 2019"]
    for text in (*lasting, "Parked in spot 42 on level 3", "Parking: level 2, bay 9"):
        cast.owner.remember(text, **ADA)
    fade(cast)
    assert {(each["kind"], each["importance"]) for each in facts(cast.owner)} == {("fact", 0.5)}
    with later(days=730):
        fade(cast)
        found = {each["content"]: each["state"] for each in facts(cast.owner)}
        assert found == dict.fromkeys(lasting, "active")
    with later(days=7300):
        fade(cast)
        assert sorted(cast.owner.listed(**ADA)) == sorted(lasting)


def test_the_callers_importance_outweighs_the_extractors(cast):
    memory = cast.owner.remember("Parked in spot 42 on level 3", importance=0.9, **ADA)
    assert states_after(cast, memory, 0, 730) == ["active", "active"]


def test_what_recurs_lasts_longer(cast):
    once, weekly = (cast.owner.remember(f"Plays tennis{x}", **ADA) for x in ("", " every Monday"))
    cast.run_jobs()
    assert row(cast, weekly).stability == 2 * row(cast, once).stability


def test_a_plan_does_not_fade_before_its_date(cast):
    text = f"Will fly to Lima on 3 March {clock.now().year + 4}"
    memory = cast.owner.remember(text, kind="foresight", importance=0, **ADA)
    [message] = cast.owner.say(f"I {text[0].lower()}{text[1:]}", user_id="bo")["ids"]
    fade(cast)
    days = (row(cast, memory).event_end - clock.now()).days
    assert states_after(cast, {"id": message}, days + 6) == ["active"]
    assert states_after(cast, memory, days + 6, days + 9) == ["active", "dormant"]


def test_a_date_at_the_end_of_time_does_no_harm(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    cast.run_jobs()
    with cast.inside():
        Memory.objects.update(event_end="9999-12-31T00:00:00Z")
    assert states_after(cast, memory, 1000) == ["active"]
    assert ok(cast.owner.get(f"/memories/{memory['id']}/curve"))["dormant_at"] is None


def test_tiers_follow_edits_of_importance(cast):
    memory = cast.owner.remember("Parked in spot 42", **ADA)
    assert fade(cast) == {"assessed": 1}
    ok(cast.owner.edit(memory, importance=0.8))
    assert (fade(cast)["promoted"], row(cast, memory).tier) == (1, "long_term")
    ok(cast.owner.edit(memory, importance=0.1))
    assert (fade(cast)["demoted"], row(cast, memory).tier) == (1, "short_term")


def test_pinning_wakes_and_unpinning_starts_the_curve_again(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    with later(days=200):
        fade(cast)
        pinned = ok(act(cast.owner, "pin", memory))
        assert (pinned["pinned"], pinned["state"]) == (True, "active")
        assert [each.fading for each in cast.rows(SearchRow)] == [0]
    with later(days=2000):
        assert states_after(cast, memory, 0) == ["active"]
        assert ok(act(cast.owner, "unpin", memory))["pinned"] is False
        assert states_after(cast, memory, 70, 75) == ["active", "dormant"]


def test_public_memories_and_documents_stay_active(cast):
    memory = cast.admin.remember("Took the tram", kind="event", importance=0, scope="public")
    stored(cast, "Dogs stay outside.")
    fade(cast)
    with later(days=9000):
        fade(cast)
        assert {each.state for each in cast.rows(Memory)} == {"active"}
        [chunk] = cast.rows(Memory, kind="chunk")
        assert b"document" in act(cast.owner, "forget", {"id": chunk.id}).content
        assert b"public" in act(cast.admin, "forget", memory).content
        ok(cast.admin.move(memory, "shared"))
        assert states_after(cast, memory, 0, 75) == ["active", "dormant"]


def test_forgetting_now_holds_until_it_is_restored(cast):
    memory = cast.owner.remember("Prefers aisle seats", **ADA)
    assert ok(act(cast.owner, "forget", memory))["state"] == "decayed"
    assert states_after(cast, memory, 0, 30) == ["decayed", "decayed"]
    assert cast.owner.recall("What is the weather like?", **ADA) == []
    assert ok(act(cast.owner, "restore", memory))["state"] == "active"
    assert states_after(cast, memory, 0, 500) == ["active", "dormant"]


def test_only_a_search_after_forgetting_brings_it_back(cast):
    memory = cast.owner.remember("Prefers aisle seats", **ADA)
    cast.owner.search("aisle seats", **ADA)
    ok(act(cast.owner, "forget", memory))
    assert states_after(cast, memory, 0) == ["decayed"]
    assert cast.owner.recall("aisle seats", **ADA) == ["Prefers aisle seats"]
    assert states_after(cast, memory, 0) == ["active"]


@pytest.mark.parametrize("named", ["message", "fact"])
def test_a_message_and_its_fact_are_forgotten_and_restored_together(cast, named):
    cast.owner.say("I work at Acme.", **ADA)
    cast.run_jobs()
    both = {"kind__in": ["message", "fact"]}
    memory = {"id": cast.rows(Memory, kind=named)[0].id}
    ok(act(cast.owner, "forget", memory))
    assert [each.state for each in cast.rows(Memory, **both)] == ["decayed"] * 2
    ok(act(cast.owner, "restore", memory))
    assert [each.state for each in cast.rows(Memory, **both)] == ["active"] * 2


def test_forgetting_one_fact_leaves_a_message_that_says_more(cast):
    [message] = cast.owner.say("I work at Acme. I live in Oslo.", **ADA)["ids"]
    cast.run_jobs()
    first, second = facts(cast.owner)
    ok(act(cast.owner, "forget", first))
    assert [state(cast, each) for each in (second, {"id": message})] == ["active"] * 2


@pytest.mark.parametrize(("days", "before"), [((75,), "active"), ((75, 140), "dormant")])
def test_an_undone_fading_is_not_redone(cast, days, before):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    states_after(cast, memory, *days)
    with later(days=300):
        step = last_step(cast, memory)
        undo(cast, memory)
        assert step.before == {"state": before}
        assert states_after(cast, memory, 0, 60) == [before, before]
        assert states_after(cast, memory, 75) != [before]


def test_an_undone_promotion_is_not_redone(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    fade(cast)
    ok(cast.owner.edit(memory, importance=1))
    fade(cast)
    undo(cast, memory, "tier")
    with later(days=1):
        assert not fade(cast)["promoted"]
    assert row(cast, memory).tier == "short_term"


def test_a_step_that_was_overtaken_cannot_be_undone(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    states_after(cast, memory, 75)
    ok(act(cast.owner, "pin", memory))
    with pytest.raises(Conflict, match="too late"):
        undo(cast, memory)
    assert last_step(cast, memory).undone_at is None


def test_work_follows_what_is_due(cast):
    batch = [{"content": f"Owns bicycle {n}", **ADA} for n in range(30)]
    ok(cast.owner.post("/memories/batch", memories=batch))
    cast.owner.remember("Took the tram", **TRIFLE)
    assert fade(cast)["assessed"] == 31
    system = authentication.system(cast.tenant_id)
    with CaptureQueriesContext(connection) as captured:
        assert not decay.advance(system)
    assert sum("memories_memory" in str(query["sql"]) for query in captured) == 1
    with later(days=75):
        assert fade(cast) == {"assessed": 1, "dormant": 1}


def test_runs_in_parallel_take_each_step_once(cast, monkeypatch):
    monkeypatch.setattr(decay, "BATCH", 3)
    batch = [{"content": f"Took tram {n}", **TRIFLE} for n in range(12)]
    ok(cast.owner.post("/memories/batch", memories=batch))
    system = authentication.system(cast.tenant_id)

    def run(_):
        with later(days=400):
            while decay.advance(system):
                pass

    at_once(3, run)
    assert [step.after for step in cast.rows(Step)] == [{"state": "cleared"}] * 12


def test_a_user_who_is_being_erased_is_passed_over(cast):
    cast.owner.remember("Took the tram", **TRIFLE)
    ok(cast.admin.erase("ada"))
    assert not decay.advance(authentication.system(cast.tenant_id))


@pytest.mark.parametrize("verb", ["pin", "unpin", "restore", "forget"])
def test_who_may_act_on_a_memory(cast, verb):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    for caller in (cast.stranger, cast.outsider, cast.key("owner", user_id="bo")):
        assert act(caller, verb, memory).status_code == 404
    assert act(cast.key("owner", capabilities=["read"]), verb, memory).status_code == 403
    assert refusal(act(cast.owner, verb, memory, hard=True)) == (422, ["hard"])
    path, once = f"/memories/{memory['id']}/{verb}", {"Idempotency-Key": "k"}
    assert cast.owner.request("POST", path, "{", headers=once).status_code == 400
    ok(cast.owner.request("POST", path, headers=once))
    assert cast.owner.request("POST", path, headers=once)["Idempotent-Replayed"] == "true"


def test_the_curve_tells_when_each_change_comes(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    path = f"/memories/{memory['id']}/curve"
    curve = ok(cast.owner.get(path))
    days = [curve[f"{name}_at"][:10] for name in ("dormant", "decayed", "cleared")]
    assert days == [from_now(days=each)[:10] for each in (72.238, 138.155, 365)]
    heights = [point["retention"] for point in curve["points"]]
    assert (heights[0], heights) == (1, sorted(heights, reverse=True))
    assert cast.stranger.get(path).status_code == 404


def decayed(cast, *arguments):
    output = StringIO()
    call_command("decay", cast.slug, *arguments, "--json", stdout=output)
    return json.loads(output.getvalue())


def test_the_command_forecasts_without_writing_what_it_then_does(cast):
    for text in ("Took the tram", "Found a red scarf"):
        cast.owner.remember(text, **TRIFLE)
    cast.owner.remember("Allergic to peanuts", **ADA)
    cast.run_jobs()
    with later(days=300):
        cast.owner.search("red scarf", **ADA)
        before = cast.stored()
        forecast = decayed(cast, "--dry-run", "--as-of", from_now(days=66))
        assert cast.stored() == before
        with later(days=66):
            assert decayed(cast) == forecast
    assert forecast == {"active": 2, "dormant": 0, "decayed": 0, "cleared": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--as-of", "2030-01-01"], "only with --dry-run"), (["--dry-run", "--as-of", "soon"], "ISO")],
)
def test_the_command_refuses_a_time_it_cannot_use(cast, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        decayed(cast, *arguments)
