import pytest

from tests.cast import ok, refusal

pytestmark = pytest.mark.usefixtures("parser")

ADA = {"user_id": "ada"}


def profile(caller, **query):
    facets = ok(caller.get("/profile", **ADA | query))
    return {name: [item["text"] for item in items] for name, items in facets.items() if items}


def said(text, day):
    return {"role": "user", "content": text, "occurred_at": day}


def test_a_conversation_fills_every_part(cast):
    cast.owner.say(
        "I live in Oslo.",
        "I prefer aisle seats.",
        "I am interested in astronomy.",
        "I speak Portuguese.",
        "I want to run a marathon.",
        "My sister works at Globex.",
        **ADA,
    )
    cast.run_jobs()
    assert profile(cast.owner) == {
        "attributes": ["User lives in Oslo"],
        "preferences": ["User prefers aisle seats"],
        "interests": ["User is interested in astronomy"],
        "skills": ["User speaks Portuguese"],
        "goals": ["User wants to run a marathon"],
    }


def test_an_item_cites_the_memories_that_state_it(cast):
    mine = cast.owner.remember("Lives in Oslo", **ADA)
    ours = cast.owner.remember("Lives in Oslo", scope="shared", **ADA)
    cast.run_jobs()
    [item] = ok(cast.owner.get("/profile", **ADA))["attributes"]
    assert (item["attribute"], item["memory_ids"]) == ("home", [ours["id"], mine["id"]])


def test_it_is_built_only_from_what_the_caller_may_read(cast):
    cast.owner.say("I live in Oslo.", **ADA)
    cast.owner.say("I prefer aisle seats.", scope="shared", **ADA)
    cast.owner.say("I prefer window seats.", scope="shared", user_id="bob")
    cast.run_jobs()
    assert profile(cast.stranger) == {"preferences": ["User prefers aisle seats"]}
    assert profile(cast.outsider) == {}


def test_a_hidden_later_value_does_not_displace_a_visible_one(cast):
    cast.owner.say(said("I live in Oslo.", "2023-01-01"), scope="shared", **ADA)
    cast.owner.say(said("I live in Lisbon.", "2024-01-01"), **ADA)
    cast.run_jobs()
    assert profile(cast.owner) == {"attributes": ["User lives in Lisbon"]}
    assert profile(cast.stranger) == {"attributes": ["User lives in Oslo"]}
    assert profile(cast.owner, as_of="2023-06-01") == {"attributes": ["User lives in Oslo"]}


def test_moving_back_restores_the_first_value(cast):
    homes = {"2021-01-01": "Oslo", "2022-01-01": "Lisbon", "2023-01-01": "Oslo"}
    cast.owner.say(*(said(f"I live in {city}.", day) for day, city in homes.items()), **ADA)
    cast.run_jobs()
    assert profile(cast.owner) == {"attributes": ["User lives in Oslo"]}


def test_a_later_denial_replaces_a_liking_and_two_likings_both_stay(cast):
    cast.owner.say("I like coffee.", "I like tea.", "I don't like coffee.", **ADA)
    cast.run_jobs()
    assert set(profile(cast.owner)["preferences"]) == {
        "User likes tea",
        "User does not like coffee",
    }


def test_a_correction_and_a_deletion_show_before_any_job_runs(cast):
    home = cast.owner.remember("Lives in Oslo", **ADA)
    [message] = cast.owner.say("I prefer aisle seats.", **ADA)["ids"]
    cast.run_jobs()
    ok(cast.owner.edit(home, content="Lives in Lisbon"))
    ok(cast.owner.forget({"id": message}))
    assert profile(cast.owner) == {"attributes": ["Lives in Lisbon"]}


def test_it_needs_a_user(cast):
    assert refusal(cast.owner.get("/profile")) == (422, ["user_id"])
    assert profile(cast.owner, user_id="unknown") == {}


def test_posting_an_earlier_value_again_restores_it(cast):
    for city, year in (("Oslo", 2021), ("Lisbon", 2022), ("Oslo", 2023)):
        cast.owner.remember(f"Lives in {city}", occurred_at=f"{year}-01-01", **ADA)
    cast.run_jobs()
    assert profile(cast.owner) == {"attributes": ["Lives in Oslo"]}
    assert profile(cast.owner, as_of="2022-06-01") == {"attributes": ["Lives in Lisbon"]}


def test_a_note_about_the_user_replaces_what_they_said_under_their_name(cast):
    cast.owner.say({"role": "user", "name": "Ada", "content": "I live in Oslo."}, **ADA)
    cast.owner.remember("Lives in Lisbon", **ADA)
    cast.run_jobs()
    assert profile(cast.owner) == {"attributes": ["Lives in Lisbon"]}
