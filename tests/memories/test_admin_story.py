"""Searching the list of memories, and what a memory's page tells."""

import re

import pytest
from django.db import OperationalError, connection

from memories import embedders
from memories.actions import edit
from memories.models import Memory, Recall
from tests.cast import ok
from tests.console import Person, audited, faults, memory_page, saved, space_id

MEMORIES = "memories/memory/"


@pytest.fixture
def person(cast):
    return Person(cast)


def found(person, **query):
    return [memory.content for memory in person.rows(MEMORIES, **query)]


def change(cast, memory, **columns):
    with cast.inside():
        Memory.objects.filter(id=memory["id"]).update(**columns)


def test_search_ranks_as_the_api_does_and_learns_nothing(cast, person, monkeypatch):
    for text in ("Is allergic to peanuts", "Prefers aisle seats", "Booked two seats for the opera"):
        cast.owner.remember(text, user_id="ada")
    cast.owner.remember("Prefers window seats", user_id="bob")
    in_transaction, load = [], embedders.load
    monkeypatch.setattr(
        embedders, "load", lambda n: in_transaction.append(connection.in_atomic_block) or load(n)
    )
    question = "Which seat does she prefer?"
    ranked = found(person, q=question, user="ada")
    assert in_transaction == [False]
    assert [recall.learn for recall in cast.rows(Recall)] == [False]
    assert ranked[0] == "Prefers aisle seats"
    assert ranked == cast.owner.recall(question, user_id="ada", min_score=0.1)
    assert set(found(person, q=question)[:2]) == {"Prefers aisle seats", "Prefers window seats"}


def test_a_viewer_searches_across_users_in_the_open_spaces_alone(cast):
    cast.owner.remember("Prefers aisle seats", user_id="ada")
    cast.owner.remember("Prefers window seats", user_id="bob", scope="shared")
    assert found(Person(cast, "viewer"), q="seats") == ["Prefers window seats"]
    assert found(Person(cast, "viewer"), q="seats", user="ada") == []
    assert len(found(Person(cast, "reviewer"), q="seats")) == 2


def test_a_pasted_id_finds_its_memory_and_a_huge_query_is_refused(cast, person):
    memory = cast.owner.remember("Prefers aisle seats")
    assert found(person, q=f" {memory['id']} ") == ["Prefers aisle seats"]
    assert "cannot be searched for" in person.read(MEMORIES, q="x" * 10_001)


def test_each_filter_narrows_the_list(cast, person):
    plain, odd = cast.owner.remember("plain"), cast.owner.remember("odd", pinned=True)
    spaces = [space.id for space in cast.owner.actor.spaces]
    change(cast, odd, state="dormant", tier="long_term", disputed_in=spaces)
    for query in ({"state": "dormant"}, {"tier": "long_term"}, {"disputed": "yes"}):
        assert found(person, **query) == ["odd"], query
    assert found(person, pinned="no", kind="", user="") == ["plain"]
    change(cast, plain, valid_to="2020-01-01T00:00Z")
    assert found(person, state="superseded", q="plain") == ["plain"]


def test_a_viewer_is_not_told_of_a_dispute_with_a_private_memory(cast):
    memory = cast.owner.remember("Lives in Oslo", scope="shared")
    private = space_id(cast.owner, "private")
    change(cast, memory, disputed_in=[private])
    viewer = Person(cast, "viewer")
    assert found(viewer, disputed="yes") == []
    assert not re.search("Disputed|open conflict", viewer.read(memory_page(memory)))
    assert "Disputed" in Person(cast, "reviewer").read(memory_page(memory))


def test_pages_follow_each_other_with_their_filters(cast, person):
    cast.owner.say(*(f"Turn {number}" for number in range(51)), extract=False)
    assert "?kind=message&amp;p=2" in person.read(MEMORIES, kind="message")
    assert found(person, kind="message", p=2) == ["Turn 0"]


def test_a_page_shows_sources_the_talk_around_and_what_was_derived(cast, person):
    said = cast.owner.say("Far before", "a", "b", "Just before", "Moved to Oslo", "Just after")
    message, fact = {"id": said["ids"][4]}, cast.owner.remember("Lives in Oslo")
    with cast.inside():
        Memory.objects.get(id=fact["id"]).source_links.create(
            tenant_id=cast.tenant_id, source_id=message["id"]
        )
    text = person.read(memory_page(fact))
    assert all(each in text for each in ("Sources", "Moved to Oslo", "Just before", "Just after"))
    assert "Far before" not in text
    read = {each for entry in audited(cast, "memory.read") for each in entry.details["memories"]}
    assert read == {fact["id"], *said["ids"][1:]}
    assert "Lives in Oslo" in person.read(memory_page(message))


def test_a_replacement_shows_only_to_who_may_read_it(cast, person):
    old, new = cast.owner.remember("In Oslo", scope="shared"), cast.owner.remember("In Porto")
    change(cast, old, superseded_by=new["id"], valid_to="2020-01-01T00:00Z")
    assert "In Porto" in person.read(memory_page(old))
    assert "In Oslo" in person.read(memory_page(new))
    hidden = Person(cast, "viewer").read(memory_page(old))
    assert "Porto" not in hidden
    assert new["id"] not in hidden


def test_versions_mark_what_changed_across_pages(cast, person):
    memory = cast.owner.remember("Has 0 cats")
    for number in range(1, 12):
        ok(cast.owner.edit(memory, content=f"Has {number} cats"))
    marked = 'Has <del class="console-diff">{}</del> <ins class="console-diff">{}</ins> cats'
    first, second = person.read(memory_page(memory)), person.read(memory_page(memory), versions=2)
    assert marked.format(10, 11) in first
    assert marked.format(1, 2) in first
    assert marked.format(0, 1) in second
    assert "Has 0 cats" in second


def test_readers_are_the_owner_the_members_and_those_with_a_grant(cast, person):
    assert cast.teammate
    assert cast.stranger
    private = cast.owner.remember("Mine")
    ours = cast.owner.remember("Ours", scope="group", group="team")

    def readers(memory):
        facts = person.get(memory_page(memory)).context["readers"]
        names = ("owner", "teammate", "stranger")
        return {(label, n) for label, html in facts.items() for n in names if f">{n}<" in html}

    assert readers(ours) == {("Members", "owner"), ("Members", "teammate")}
    assert readers(private) == {("Owner", "owner")}
    ok(cast.owner.post("/grants", agent="stranger"))
    assert readers(private) == {("Owner", "owner"), ("By grant", "stranger")}


def test_recalls_are_audited_and_hidden_from_viewers_and_after_erasure(cast, person):
    memory = cast.owner.remember("Refunds take five days", scope="shared")
    cast.owner.remember("Is new", user_id="ada")
    cast.owner.search("refund for my divorce gift", user_id="ada")
    assert "divorce" not in Person(cast, "viewer").read(memory_page(memory))
    assert audited(cast, "recall.read") == []
    assert "refund for my divorce gift" in person.read(memory_page(memory))
    assert len(audited(cast, "recall.read")) == 1
    ok(cast.admin.erase("ada"))
    assert "divorce" not in person.read(memory_page(memory))


def test_a_memory_is_pinned_unpinned_and_shared(cast, person):
    memory = cast.owner.remember("Prefers aisle seats", user_id="ada")
    for name, is_pinned in (("pin", True), ("unpin", False)):
        saved(person.submit(f"{memory_page(memory)}{name}/"))
        assert ok(cast.owner.read(memory))["pinned"] is is_pinned
    spaces = {space.scope: space.id for space in cast.owner.actor.spaces}
    assert faults(person.submit(f"{memory_page(memory)}share/", space=spaces["public"])) == [
        "space"
    ]
    saved(person.submit(f"{memory_page(memory)}share/", space=spaces["group"]))
    assert cast.teammate.recall("seats", user_id="ada") == ["Prefers aisle seats"]
    assert cast.stranger.recall("seats", user_id="ada") == []


def test_a_deadlock_in_a_form_is_a_message_that_keeps_what_was_typed(cast, person, monkeypatch):
    def deadlock(*arguments, **options):
        raise OperationalError("deadlock detected")

    memory = cast.owner.remember("Lives in Oslo")
    monkeypatch.setattr(edit, "edit_memory", deadlock)
    response = person.submit(f"{memory_page(memory)}edit/", content="Lives in Lisbon")
    assert faults(response) == ["__all__"]
    assert "Try again" in response.text
    assert "Lives in Lisbon" in response.text
