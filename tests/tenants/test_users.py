from urllib.parse import quote

import pytest

from tenants import access
from tenants.models import UserGroupMember
from tests.cast import at_once, ok


def test_a_user_is_made_once(cast):
    first, second = (cast.owner.post("/users", user_id="ann") for _ in range(2))
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json() == ok(cast.owner.get("/users/ann"))


def test_a_write_makes_its_user_and_a_read_does_not(cast):
    cast.owner.remember("Likes tea", user_id="ann")
    cast.owner.say("Hello", user_id="bob")
    assert cast.owner.recall("tea", user_id="eve") == cast.owner.listed(user_id="eve") == []
    pages = cast.owner.pages("/users", limit=1)
    assert [[user["user_id"] for user in page] for page in pages] == [["bob"], ["ann"]]


def test_parallel_first_writes_make_one_user(cast):
    at_once(6, lambda number: cast.admin.remember(f"Note {number}", user_id="ann"))
    assert len(cast.admin.listed(user_id="ann")) == 6


@pytest.mark.parametrize(
    "name",
    ["a/b", "/a//", "a\nb\n", "Zoë 山田 🙂", "100%2F?x=1#y&+", " a ", "a/messages", "🙂" * 512],
    ids=lambda name: ascii(name[:12]),
)
def test_an_identifier_is_any_text(cast, name):
    admin, in_path = cast.admin, quote(name, safe="")
    admin.remember("Not theirs", user_id="a")
    admin.say("Likes tea", user_id=name, session_id=name)
    ok(admin.post("/user-groups", name=name, members=[name]))
    assert ok(admin.get(f"/users/{in_path}"))["user_groups"] == [name]
    assert ok(admin.get(f"/user-groups/{in_path}"))["members"] == [name]
    assert admin.recall("tea", user_id=name) == admin.listed(user_id=name) == ["Likes tea"]
    assert admin.transcript(name, user_id=name) == ["Likes tea"]
    ok(admin.erase(name))
    assert [user["user_id"] for user in ok(admin.get("/users"))["results"]] == ["a"]


def test_names_that_differ_in_case_or_kind_are_different_subjects(cast):
    cast.owner.remember("Likes tea", user_id="ann")
    assert cast.owner.listed(user_id="Ann") == cast.owner.listed(user_group="ann") == []


def test_the_charset_of_a_body_does_not_change_how_a_query_is_read(cast):
    cast.admin.remember("Likes tea", user_id="zoë")
    latin = "application/json; charset=ISO-8859-1"
    response = cast.admin.client.get("/v1/memories?user_id=zo%C3%AB", CONTENT_TYPE=latin)
    assert len(ok(response)["results"]) == 1


def test_members_are_added_and_removed(cast):
    assert cast.owner.post("/user-groups", name="club", members=["ann", "ann"]).status_code == 201
    again = cast.owner.post("/user-groups", name="club", members=["bob"])
    assert (again.status_code, again.json()["members"]) == (200, ["ann", "bob"])
    changed = ok(cast.owner.patch("/user-groups/club", add=["cy"], remove=["ann", "unknown"]))
    assert changed["members"] == ["bob", "cy"]
    assert ok(cast.owner.get("/user-groups"))["results"] == [changed]
    assert ok(cast.owner.get("/users/ann"))["user_groups"] == []


def test_nobody_joins_a_user_group_that_is_erased_meanwhile(cast, monkeypatch):
    ok(cast.owner.post("/user-groups", name="club"))
    read = access.subject

    def read_then_erase(*arguments):
        group = read(*arguments)
        monkeypatch.setattr(access, "subject", read)
        at_once(1, lambda _: ok(cast.admin.delete("/user-groups/club")))
        return group

    monkeypatch.setattr(access, "subject", read_then_erase)
    assert cast.owner.patch("/user-groups/club", add=["ann"]).status_code == 409
    assert cast.rows(UserGroupMember) == []
