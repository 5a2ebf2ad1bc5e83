import uuid

import pytest

from memories.models import Memory
from tenants import clock
from tenants.actions import subjects
from tenants.models import Subject
from tests.cast import Cast, later, ok
from tests.console import Person, audited, faults, saved

SUBJECTS = "tenants/subject/"


@pytest.fixture
def person(cast):
    return Person(cast)


def page(cast, name):
    [subject] = cast.rows(Subject, name=name)
    return f"{SUBJECTS}{subject.id}/"


def test_a_viewer_knows_only_those_of_whom_something_is_shared(cast, person):
    cast.owner.say("My secret", user_id="ada")
    cast.owner.say("My other secret", user_id="bob", session_id="closed")
    cast.owner.remember("Likes tea", user_id="bob", scope="shared")
    viewer, bob = Person(cast, "viewer"), page(cast, "bob")
    assert [row.name for row in person.rows(SUBJECTS)] == ["bob", "ada"]
    assert [row.name for row in person.rows(SUBJECTS, q="AD")] == ["ada"]
    assert [row.name for row in viewer.rows(SUBJECTS)] == ["bob"]
    assert viewer.get(page(cast, "ada")).status_code == 404
    facts = viewer.get(bob).context["facts"]
    assert (facts["Memories"], facts["Sessions"]) == ("1", "0")
    closed = person.get(f"{bob}sessions/").context["chosen"].id
    for wanted in (closed, uuid.uuid4(), "nonsense"):
        assert viewer.get(f"{bob}sessions/", session=wanted).status_code == 404


def test_the_profile_and_the_timeline_show_what_is_known_and_are_audited(cast, person):
    cast.owner.remember("Joined in spring", user_id="ada", occurred_at="2024-04-01T10:00Z")
    liking = cast.owner.remember("Likes tea", user_id="ada", occurred_at="2023-01-05T10:00Z")
    with cast.inside():
        Memory.objects.filter(id=liking["id"]).update(facet="preference")
    profile = person.read(page(cast, "ada"))
    assert "Likes tea" in profile
    assert "Joined" not in profile
    timeline = person.read(f"{page(cast, 'ada')}timeline/")
    assert timeline.index("Joined in spring") < timeline.index("Likes tea")
    assert [len(entry.details["memories"]) for entry in audited(cast, "memory.read")] == [1, 2]


def test_a_transcript_opens_at_the_turn_that_was_asked_for(cast, person):
    said = cast.owner.say(*(f"Turn {n}." for n in range(105)), user_id="ada", extract=False)
    sessions = f"{page(cast, 'ada')}sessions/"
    assert "Turn 102." not in person.read(sessions)
    assert "Turn 102." in person.read(sessions, turn=said["ids"][102])
    assert "Turn 2." in person.read(sessions, turn=said["ids"][102], p=1)


def test_a_session_is_dated_by_its_last_turn_that_is_there_even_at_the_end_of_time():
    cast = Cast(time_zone="Asia/Tokyo")
    turns = [
        {"role": "user", "content": "Hello", "occurred_at": moment}
        for moment in ("2024-04-01T10:00Z", "9999-12-31T23:00Z")
    ]
    said = cast.owner.say(*turns, user_id="ada", extract=False)
    person, sessions = Person(cast), f"{page(cast, 'ada')}sessions/"
    assert "31 Dec 9999, 23:00 UTC" in person.read(sessions)
    with cast.inside():
        Memory.objects.filter(id=said["ids"][1]).update(expires_at=clock.now())
    text = person.read(sessions)
    assert "1 Apr 2024, 19:00 JST" in text
    assert "Dec 9999" not in text


def test_a_reply_leads_to_the_searches_before_it_and_their_results(cast, person):
    seat = cast.owner.remember("Prefers aisle seats", user_id="ada")
    gone = cast.owner.remember("Dislikes middle seats", user_id="ada")
    cast.owner.search("Which seat?", user_id="ada")
    cast.teammate.search("Which hotel?", user_id="ada")
    [reply] = cast.owner.say({"role": "assistant", "content": "Aisle it is"}, user_id="ada")["ids"]
    with later(minutes=5):
        cast.owner.search("Which meal?", user_id="ada")
    ok(cast.owner.forget(gone))
    ok(cast.owner.edit(seat, content="Prefers front seats"))
    ada = page(cast, "ada")
    assert f"searches/?before={reply}" in person.read(f"{ada}sessions/")
    text = person.read(f"{ada}searches/", before=reply)
    assert all(each in text for each in ("Which seat?", "front seats", "Edited since", "deleted"))
    assert "Which meal?" not in text
    assert "Which hotel?" not in text
    assert "Which meal?" in person.read(f"{ada}searches/")
    assert len(audited(cast, "recall.read")) == 2


def test_a_user_group_and_its_members_lead_to_each_other(cast, person):
    cast.owner.remember("Has a dog", user_group="the Does")
    subjects.change_members("the Does", add=["jo"], actor=cast.operator)
    assert page(cast, "jo") in person.read(page(cast, "the Does"))
    assert page(cast, "the Does") in person.read(page(cast, "jo"))


def test_erasure_needs_a_confirmation_and_ends_in_a_receipt(cast, person):
    cast.owner.remember("Lives in Oslo", user_id="ada-lovelace")
    ada = page(cast, "ada-lovelace")
    assert faults(person.submit(f"{ada}erase/", confirmation="yes")) == ["confirmation"]
    assert cast.owner.listed(user_id="ada-lovelace") == ["Lives in Oslo"]
    job = saved(person.submit(f"{ada}erase/", confirmation="Erase"))
    assert person.get(ada).status_code == 404
    assert person.get(f"{job}stage/").json()["stage"]
    assert "Receipt" not in person.read(job)
    cast.run_jobs()
    assert person.get(f"{job}stage/").json() == {"stage": ""}
    receipt = person.get(job).context
    assert ("Memories", 1) in receipt["deleted"]
    assert person.email in receipt["receipt"]["Requested"]
    assert cast.tables_with("Oslo") | cast.tables_with("lovelace") == set()
