"""From a write to its facts, with the real parser."""

from datetime import datetime

import pytest

from memories.actions import analyse
from memories.models import Memory, MemorySource
from tenants import authentication, job_runner, jobs
from tenants.models import Job
from tests.cast import Cast, at_once, from_now, later, ok

pytestmark = pytest.mark.usefixtures("parser")

ADA = {"user_id": "ada"}


def facts(caller, **query):
    memories = ok(caller.get("/memories", **ADA | query))["results"]
    return [each for each in memories if each["derived"] and each["triples"]]


def texts(caller):
    return sorted(fact["content"] for fact in facts(caller))


def at(text):
    return datetime.fromisoformat(text)


def test_the_job_succeeds_once_the_facts_can_be_read(cast):
    stored = cast.owner.say("Hi there!", "I work at Acme.", **ADA)
    assert ok(cast.owner.get(f"/jobs/{stored['job_id']}"))["status"] == "queued"
    cast.run_jobs()
    job = ok(cast.owner.get(f"/jobs/{stored['job_id']}"))
    [fact] = facts(cast.owner)
    assert (job["status"], job["result"]["memory_ids"]) == ("succeeded", [fact["id"]])
    assert (fact["content"], fact["source_ids"]) == ("User works at Acme", stored["ids"][1:])
    assert (fact["agent"], fact["scope"], fact["session_id"]) == ("owner", "private", "chat")
    assert [triple["relation"] for triple in fact["triples"]] == ["works_at"]


def test_with_extract_off_nothing_is_derived(cast):
    stored = cast.owner.say("I work at Acme.", "I flew to Oslo yesterday.", extract=False, **ADA)
    cast.owner.say("Thanks!", "Bye!", **ADA)
    cast.run_jobs()
    assert stored["job_id"] is None
    assert cast.rows(MemorySource, source__in=stored["ids"]) == []


def test_a_fact_said_again_gains_a_source(cast):
    first = cast.owner.say("I work at Acme.", **ADA)
    again = cast.owner.say("Actually, I work at Acme!", session_id="another", **ADA)
    cast.run_jobs()
    [fact] = facts(cast.owner)
    assert fact["source_ids"] == first["ids"] + again["ids"]


def test_a_fact_outlives_one_of_its_sources_but_not_the_last(cast):
    [first] = cast.owner.say("I work at Acme.", **ADA)["ids"]
    [second] = cast.owner.say("I work at Acme.", session_id="another", **ADA)["ids"]
    cast.run_jobs()
    ok(cast.owner.forget({"id": first}))
    [fact] = facts(cast.owner)
    assert (fact["source_ids"], fact["session_id"]) == ([second], "another")
    assert cast.owner.search("Acme", **ADA)[0]["facts"][0]["id"] == fact["id"]
    ok(cast.owner.forget({"id": second}))
    assert cast.tables_with("Acme") <= {"memories_recall"}


def test_a_fact_that_a_caller_also_stated_outlives_its_message(cast):
    [message] = cast.owner.say("I work at Acme.", **ADA)["ids"]
    cast.run_jobs()
    stated = cast.owner.remember("User works at Acme", **ADA)
    assert stated["source_ids"] == [message]
    assert len(cast.owner.search("Where do I work?", **ADA)) == 1
    ok(cast.owner.forget({"id": message}))
    assert cast.owner.listed(**ADA) == ["User works at Acme"]


def test_running_the_job_again_or_twice_at_once_adds_nothing(cast):
    stored = cast.owner.say("I work at Acme.", "I live in Oslo.", **ADA)
    [job] = cast.rows(Job, id=stored["job_id"])
    system = authentication.system(cast.tenant_id)
    at_once(3, lambda _: analyse.run(job, system))
    cast.run_jobs()
    assert texts(cast.owner) == ["User lives in Oslo", "User works at Acme"]
    assert [fact.use_count for fact in cast.rows(Memory, kind="fact")] == [0, 0]


def test_a_deleted_fact_does_not_come_back_when_the_job_runs_again(cast):
    stored = cast.owner.say("I work at Acme.", **ADA)
    cast.run_jobs()
    ok(cast.owner.forget(facts(cast.owner)[0]))
    analyse.run(cast.rows(Job, id=stored["job_id"])[0], authentication.system(cast.tenant_id))
    assert facts(cast.owner) == []


def test_editing_a_message_replaces_its_facts(cast):
    [message] = cast.owner.say("I work at Acme.", **ADA)["ids"]
    cast.run_jobs()
    ok(cast.owner.edit({"id": message}, content="I work at Globex."))
    assert facts(cast.owner) == []
    cast.run_jobs()
    assert texts(cast.owner) == ["User works at Globex"]


def test_facts_follow_their_message_to_another_scope(cast):
    [message] = cast.owner.say("I work at Acme.", scope="shared", **ADA)["ids"]
    cast.run_jobs()
    assert texts(cast.stranger) == ["User works at Acme"]
    ok(cast.owner.move({"id": message}, "private"))
    cast.run_jobs()
    assert (texts(cast.owner), cast.stranger.listed(**ADA)) == (["User works at Acme"], [])


def test_facts_expire_with_their_message(cast):
    [message] = cast.owner.say("I work at Acme.", "I like jazz.", **ADA)["ids"][:1]
    ok(cast.owner.edit({"id": message}, expires_at=from_now(hours=1)))
    cast.run_jobs()
    assert "User works at Acme" in texts(cast.owner)
    with later(hours=2):
        assert not any("Acme" in text for text in cast.owner.listed(**ADA))


def test_a_corrected_fact_is_its_editors(cast):
    [message] = cast.owner.say("I work at Acme.", **ADA)["ids"]
    cast.run_jobs()
    corrected = ok(cast.owner.edit(facts(cast.owner)[0], content="User works at Globex"))
    assert (corrected["derived"], corrected["source_ids"], corrected["triples"]) == (False, [], [])
    ok(cast.owner.forget({"id": message}))
    cast.run_jobs()
    [triple] = ok(cast.owner.read(corrected))["triples"]
    assert triple["object"]["name"] == "Globex"


def test_facts_from_a_chat_with_no_user_stay_out_of_users_searches(cast):
    cast.owner.say("I work at Acme.")
    cast.owner.remember("Drinks tea", **ADA)
    cast.run_jobs()
    assert cast.owner.recall("Acme", kinds=["fact"]) == ["User works at Acme"]
    assert cast.owner.recall("Acme", **ADA) == ["Drinks tea"]


def test_a_job_in_flight_brings_nothing_back_after_an_erasure(cast, monkeypatch):
    cast.owner.say("I work at Zanzibarco.", **ADA)
    embed = analyse.encode

    def erase_meanwhile(*arguments):
        ok(cast.admin.erase("ada"))
        return embed(*arguments)

    monkeypatch.setattr(analyse, "encode", erase_meanwhile)
    analyse.run(cast.rows(Job)[0], authentication.system(cast.tenant_id))
    assert cast.rows(Memory, derived=True) == []
    cast.run_jobs()
    assert cast.tables_with("Zanzibarco") == set()


def test_prompts_replies_and_our_own_block_yield_no_facts(cast):
    cast.owner.remember("Lives in Oslo", **ADA)
    block = ok(cast.owner.post("/context", query="Where do I live?", **ADA))["text"]
    assert "Oslo" in block
    cast.owner.say(
        {"role": "system", "content": "I work at Acme. The user lives in Paris."},
        f"{block}\nWhat should I cook?",
        {"role": "assistant", "content": "You live in Oslo. I am an assistant and I like cod."},
        **ADA,
    )
    cast.run_jobs()
    assert facts(cast.owner) == []


def test_an_unknown_language_is_reported(cast):
    stored = cast.owner.say("Ich arbeite seit drei Jahren bei einer Bank in München.", **ADA)
    cast.run_jobs()
    result = ok(cast.owner.get(f"/jobs/{stored['job_id']}"))["result"]
    assert (result["facts"], result["unknown_language"]) == (0, 1)
    assert "language" in result["note"]


def test_a_posted_fragment_is_analysed_but_spawns_nothing(cast):
    posted = cast.owner.remember("Works at Acme", kind="evergreen", importance=0.1, **ADA)
    assert not posted["analysed"]
    cast.run_jobs()
    [memory] = ok(cast.owner.get("/memories", **ADA))["results"]
    kept = ("content", "kind", "importance", "version")
    assert [memory[name] for name in kept] == ["Works at Acme", "evergreen", 0.1, 1]
    assert (memory["analysed"], memory["triples"][0]["object"]["name"]) == (True, "Acme")
    assert memory["tags"]


def test_a_callers_tags_stand_in_place_of_inferred_ones(cast):
    tagged = cast.owner.remember("Works at Acme", tags=["hr"], **ADA)
    cast.owner.remember("Lives in Oslo", **ADA)
    cast.run_jobs()
    assert ok(cast.owner.read(tagged))["tags"] == ["hr"]
    assert cast.owner.remember("Lives in Oslo", tags=["home"], **ADA)["tags"] == ["home"]


@pytest.mark.parametrize(
    ("zone", "said_at", "start"),
    [
        ("UTC", "2023-05-24T10:00:00", "2023-05-23T00:00:00Z"),
        ("Asia/Tokyo", "2023-05-24T20:00:00Z", "2023-05-24T00:00:00+09:00"),
        ("UTC", "2023-05-24T23:30:00-07:00", "2023-05-23T00:00:00-07:00"),
    ],
)
def test_yesterday_is_read_on_the_speakers_clock(database, zone, said_at, start):
    cast = Cast(time_zone=zone)
    turn = {"role": "user", "content": "I flew to Oslo yesterday.", "occurred_at": said_at}
    [message] = cast.owner.say(turn, **ADA)["ids"]
    cast.run_jobs()
    [fact] = facts(cast.owner)
    assert (fact["kind"], at(fact["event_start"])) == ("event", at(start))
    assert ok(cast.owner.read({"id": message}))["event_start"] == fact["event_start"]
    assert "yesterday" not in fact["content"]


def test_one_event_told_on_two_days_is_one_and_two_yesterdays_are_two(cast):
    told = {
        "2023-05-24": "I flew to Oslo yesterday.",
        "2023-05-25": "I flew to Oslo on 23 May.",
        "2023-07-02": "I flew to Oslo yesterday.",
    }
    turns = [{"role": "user", "content": text, "occurred_at": day} for day, text in told.items()]
    cast.owner.say(*turns, **ADA)
    cast.run_jobs()
    found = {fact["event_start"][:10]: len(fact["source_ids"]) for fact in facts(cast.owner)}
    assert found == {"2023-05-23": 2, "2023-07-01": 1}


@pytest.mark.parametrize("in_one_request", [True, False])
def test_a_fact_goes_with_the_turn_that_explained_its_pronoun(cast, in_one_request):
    turns = ["My therapist is Zelda Quibble.", "She lives in Porto."]
    requests = [turns] if in_one_request else [turns[:1], turns[1:]]
    first, second = (i for each in requests for i in cast.owner.say(*each, **ADA)["ids"])
    cast.run_jobs()
    [best] = cast.owner.search("Where does my therapist live? Porto?", top_k=1, **ADA)
    assert (best["id"], len(best["facts"])) == (second, 1)
    ok(cast.owner.forget({"id": first}))
    assert facts(cast.owner) == []


def test_a_change_of_expiry_neither_frees_a_fact_nor_brings_one_back(cast):
    home, job = cast.owner.say("I live in Oslo.", "I work at Acme.", **ADA)["ids"]
    cast.run_jobs()
    acme, oslo = facts(cast.owner)
    ok(cast.owner.forget(oslo))
    ok(cast.owner.edit({"id": home}, expires_at=from_now(days=1)))
    assert ok(cast.owner.edit(acme, expires_at=from_now(days=1)))["derived"]
    ok(cast.owner.forget({"id": job}))
    cast.run_jobs()
    assert facts(cast.owner) == []


def test_a_fact_lasts_as_long_as_the_last_message_that_says_it(cast):
    ids = cast.owner.say("I work at Acme.", "I work at Acme!", **ADA)["ids"]
    cast.run_jobs()
    expiries = []
    for days, message in enumerate(ids, 1):
        edited = ok(cast.owner.edit({"id": message}, expires_at=from_now(days=days)))
        expiries.append(facts(cast.owner)[0]["expires_at"])
    assert expiries == [None, edited["expires_at"]]


def test_a_long_analysis_takes_turns_and_reports_on_all_of_them(cast, monkeypatch):
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    german = "Ich arbeite seit drei Jahren bei einer Bank in München."
    stored = cast.owner.say(german, *["Thanks!"] * 60, german, "I live in Oslo.", **ADA)
    job_runner.run_next(cast.tenant_id)
    assert ok(cast.owner.get(f"/jobs/{stored['job_id']}"))["status"] == "queued"
    cast.run_jobs()
    result = ok(cast.owner.get(f"/jobs/{stored['job_id']}"))["result"]
    assert (result["facts"], result["unknown_language"]) == (1, 2)
