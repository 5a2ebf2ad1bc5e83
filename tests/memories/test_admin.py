from datetime import timedelta

import pytest
from django.db import connection

from memories import embedders
from tenants import clock
from tests.cast import Cast, ok
from tests.console import Person, audited, faults, memory_page, saved, space_id

MEMORIES = "memories/memory/"
ADD = f"{MEMORIES}add/"


@pytest.fixture
def person(cast):
    return Person(cast)


@pytest.fixture
def model_calls(monkeypatch):
    """For each use of the embedder, whether a transaction was open."""
    calls, load = [], embedders.load

    def watched(name):
        calls.append(connection.in_atomic_block)
        return load(name)

    monkeypatch.setattr(embedders, "load", watched)
    return calls


def listed(person, **query):
    return {memory.content for memory in person.rows(MEMORIES, **query)}


def test_a_reviewer_reads_every_space_and_a_viewer_the_open_ones(cast):
    private = cast.owner.remember("private", user_id="hidden-user")
    cast.owner.remember("group", scope="group", group="team")
    cast.owner.remember("shared", scope="shared")
    cast.admin.remember("public", scope="public")
    reviewer, viewer = Person(cast, "reviewer"), Person(cast, "viewer")
    assert listed(reviewer) == {"private", "group", "shared", "public"}
    assert listed(viewer) == {"shared", "public"}
    assert viewer.get(memory_page(private)).status_code == 404
    assert listed(viewer, space=space_id(cast.owner, "private")) == set()
    [row] = reviewer.rows(MEMORIES, user="hidden-user")
    assert "hidden-user" not in viewer.read(MEMORIES, subject=row.subject_id)


def test_search_and_filters_narrow_the_list(cast, person):
    cast.owner.remember("Prefers aisle seats", user_id="ada")
    cast.owner.say("Window seats, please", user_id="bob", scope="shared")
    ada, bob = {"Prefers aisle seats"}, {"Window seats, please"}
    assert listed(person, q="SEATS") == ada | bob
    assert listed(person, q="seats ada", match="words") == ada
    assert listed(person, kind="message") == bob
    assert listed(person, space=space_id(cast.owner, "shared")) == bob
    assert listed(person, subject=person.rows(MEMORIES, user="ada")[0].subject_id) == ada
    for name in ("kind", "space", "subject", "state"):
        assert listed(person, **{name: "\x00"}) == set()


def test_what_has_expired_or_is_being_erased_never_shows(cast, person):
    soon = clock.now() + timedelta(hours=1)
    expiring = cast.owner.remember("Gate B12", expires_at=soon.isoformat())
    erased = cast.owner.remember("Lives in Oslo", user_id="ada")
    ok(cast.admin.erase("ada"))
    with clock.frozen_at(soon):
        assert listed(person) == set()
        for memory in (expiring, erased):
            for ending in ("", "edit/", "delete/"):
                assert person.get(memory_page(memory) + ending).status_code == 404


def test_reading_a_private_memory_is_audited_by_id_alone(cast, person):
    private = cast.owner.remember("Allergic to penicillin", user_id="ada")
    shared = cast.owner.remember("Opens at nine", scope="shared")
    person.read(memory_page(shared))
    person.read(MEMORIES, q="nine")
    assert audited(cast, "memory.read") == []

    person.read(MEMORIES, q="penicillin")
    for ending in ("", "edit/", "delete/"):
        person.read(memory_page(private) + ending)
    details = {"memories": [private["id"]], "spaces": [str(space_id(cast.owner, "private"))]}
    assert [entry.details for entry in audited(cast, "memory.read")] == [details] * 4


def test_a_private_past_is_hidden_from_viewers_and_audited_for_others(cast, person):
    memory = cast.owner.remember("The code is 4711")
    ok(cast.owner.patch(f"/memories/{memory['id']}", content="Ask for the code", scope="shared"))
    assert "The code is" not in Person(cast, "viewer").read(memory_page(memory))
    assert audited(cast, "memory.versions_read") == []
    assert "The code is 4711" in person.read(memory_page(memory))
    assert len(audited(cast, "memory.versions_read")) == 1


def test_an_added_memory_is_recalled_in_its_space_alone(cast, person, model_calls):
    values = {"content": "Prefers aisle seats", "user_id": "ada", "tags": "travel\r\n a, b \r\n"}
    values["space"] = space_id(cast.owner, "private")
    first = saved(person.submit(ADD, **values, metadata='{"path": "C:\\\\u0000"}'))
    assert model_calls == [False]
    [found] = cast.owner.search("seats", user_id="ada")
    assert (found["tags"], found["metadata"]) == (["travel", "a, b"], {"path": "C:\\u0000"})
    assert cast.teammate.recall("seats", user_id="ada") == []
    assert saved(person.submit(ADD, **values)) == first
    assert "there already" in person.read(first)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("content", " \r\n"),
        ("content", "a\x00"),
        pytest.param("content", "x" * 100_001, id="long"),
        ("kind", "message"),
        ("tags", "x" * 101),
        ("metadata", "{"),
        ("metadata", "[]"),
        ("metadata", "null"),
        ("metadata", '{"a": NaN}'),
        ("metadata", '{"a": 1e999}'),
        ("metadata", '{"a": "\\u0000"}'),
        ("metadata", '{"a": "\\ud800"}'),
        pytest.param("metadata", '{"a":' * 2000 + "1" + "}" * 2000, id="deep"),
        ("importance", "nan"),
        ("expires_at", "2001-01-01T00:00"),
        ("expires_at", "soon"),
    ],
)
def test_bad_input_is_shown_at_its_field(cast, person, field, value):
    memory = cast.owner.remember("As it was")
    for path in (ADD, f"{memory_page(memory)}edit/"):
        assert faults(person.submit(path, **{"content": "Changed", field: value})) == [field]
    assert listed(person) == {"As it was"}


def test_the_space_must_be_the_tenants_and_fit_the_subject(cast, person):
    public, foreign = space_id(cast.admin, "public"), space_id(cast.outsider, "shared")
    assert faults(person.submit(ADD, content="Hi", space=public, user_id="ada")) == ["space"]
    assert faults(person.submit(ADD, content="Hi", space=foreign)) == ["space"]


def test_an_edit_keeps_the_old_version_and_embeds_outside_a_transaction(cast, person, model_calls):
    memory = cast.owner.remember("Lives in Oslo")
    model_calls.clear()
    after = saved(person.submit(f"{memory_page(memory)}edit/", content="Lives in\r\nLisbon"))
    assert model_calls == [False]
    assert cast.owner.recall("Lisbon") == ["Lives in\nLisbon"]
    assert "Lives in Oslo" in person.read(after)


def test_what_a_person_leaves_alone_is_not_rewritten(model_calls):
    cast = Cast(time_zone="Asia/Tokyo")
    memory = cast.owner.remember(
        "\n Two\r\nlines\n",
        tags=[" padded "],
        metadata={"é": [1.5, None]},
        importance=0.123456,
        expires_at="9999-12-31T23:59:58Z",
    )
    model_calls.clear()
    saved(Person(cast).submit(f"{memory_page(memory)}edit/", pinned="on"))
    [entry] = audited(cast, "memory.edited")
    assert entry.details["fields"] == ["pinned"]
    assert model_calls == []


def test_a_message_is_edited_and_stays_a_message(cast, person):
    cast.owner.say("Helo")
    [row] = person.rows(MEMORIES)
    saved(person.submit(f"{MEMORIES}{row.id}/edit/", content="Hello", kind="fact"))
    assert cast.owner.listed(kind="message") == ["Hello"]


def test_a_stale_edit_is_refused_and_keeps_what_was_typed(cast, person):
    memory = cast.owner.remember("Lives in Oslo")
    path = f"{memory_page(memory)}edit/"
    values = person.open_form(path) | {"content": "Lives in Lisbon"}
    ok(cast.owner.patch(f"/memories/{memory['id']}", content="Lives in Porto"))
    response = person.post(path, values)
    assert "now at version 2" in response.text
    assert "Lives in Lisbon" in response.text
    assert cast.owner.listed() == ["Lives in Porto"]


def test_an_edit_into_a_duplicate_is_a_form_error(cast, person):
    cast.owner.remember("Likes tea")
    memory = cast.owner.remember("Likes coffee")
    assert faults(person.submit(f"{memory_page(memory)}edit/", content="likes tea.")) == ["content"]


def test_a_memory_is_deleted_after_a_confirmation(cast, person):
    path = f"{memory_page(cast.owner.remember('Lives in Oslo'))}delete/"
    assert "Lives in Oslo" in person.read(path)
    assert "Oslo" not in person.read(saved(person.submit(path)))
    assert cast.owner.listed() == []
    assert len(audited(cast, "memory.deleted")) == 1
