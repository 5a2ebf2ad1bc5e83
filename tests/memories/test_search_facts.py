"""Search once messages have facts and event times."""

import pytest

from tests.cast import Cast, ok

pytestmark = pytest.mark.usefixtures("parser")

ADA = {"user_id": "ada"}
TURNS = {
    "2023-01-10": "I work at Acme and I live in Oslo.",
    "2023-06-20": "I visited Lisbon three months ago.",
    "2023-03-05": "I visited the dentist.",
    "2023-09-01": "I visited Rome yesterday.",
}


@pytest.fixture(scope="module")
def caller(database, parser):
    cast = Cast()
    for day, text in TURNS.items():
        turn = {"role": "user", "content": text, "occurred_at": day}
        cast.owner.say(turn, session_id=day, **ADA)
    cast.run_jobs()
    return cast.owner


@pytest.mark.parametrize(
    "options", [{}, {"kinds": ["fact", "event", "message"]}, {"diversity": 0.5}]
)
def test_a_message_and_its_facts_are_one_result(caller, options):
    results = caller.search("Where do I work? Acme?", **ADA | options)
    assert sorted(result["content"] for result in results) == sorted(TURNS.values())
    shown = [fact["content"] for fact in results[0]["facts"]]
    assert shown == ["User works at Acme", "User lives in Oslo"]


def test_kinds_asks_for_either(caller):
    assert caller.recall("Acme", kinds=["fact"], **ADA)[0] == "User works at Acme"
    assert caller.recall("Acme", kinds=["message"], **ADA)[0] == TURNS["2023-01-10"]


def test_a_filter_that_only_the_fact_passes_shows_the_fact(caller):
    [fact] = caller.search("Acme", kinds=["fact"], top_k=1, **ADA)
    ok(caller.edit(fact, metadata={"checked": True}))
    assert caller.recall("Acme", filter={"checked": True}, **ADA) == ["User works at Acme"]


def test_since_and_until_mean_the_time_that_is_named(caller):
    march = {"since": "2023-03-01", "until": "2023-04-01", "kinds": ["message"], **ADA}
    assert caller.recall("visit", **march) == [TURNS["2023-03-05"]]
    assert set(caller.recall("visit", time="event", **march)) == {
        TURNS["2023-03-05"],
        TURNS["2023-06-20"],
    }


def test_a_date_in_the_query_finds_what_happened_then_however_late_it_was_told(caller):
    # Without its fact, which spells the date out, only the message's event time can tell.
    query = "Which city did I visit in March 2023?"
    results = caller.search(query, explain=True, without=["facts"], **ADA)
    credited = [result["content"] for result in results if result["explain"]["event_date"]]
    assert credited == [TURNS["2023-06-20"]]
    found = [result["content"] for result in results]
    assert found.index(TURNS["2023-06-20"]) < found.index(TURNS["2023-09-01"])


def test_episodes_are_searched_only_when_asked_for(caller):
    assert "episode" not in {result["kind"] for result in caller.search("Lisbon", **ADA)}
    [best] = caller.search("Lisbon", kinds=["episode"], top_k=1, **ADA)
    assert (best["kind"], best["session_id"]) == ("episode", "2023-06-20")


def test_a_fact_that_was_also_stated_is_ranked_in_its_conversation(cast):
    cast.owner.say("Guess what happened.", "I work at Acme.", "The pay is good.", **ADA)
    cast.run_jobs()
    stated = cast.owner.remember("User works at Acme", **ADA)
    results = cast.owner.search("Which user works at Acme?", explain=True, **ADA)
    assert len(results) == 3
    assert results[0]["id"] == stated["id"]
    assert not results[0]["explain"].get("standalone")


def test_several_stated_facts_of_one_message_are_shown_with_it(cast):
    cast.owner.say("I work at Acme and I live in Oslo.", **ADA)
    cast.run_jobs()
    stated = [
        cast.owner.remember(text, **ADA) for text in ("User works at Acme", "User lives in Oslo")
    ]
    [result] = cast.owner.search("User works at Acme", **ADA)
    assert {fact["id"] for fact in result["facts"]} == {fact["id"] for fact in stated}
