import pytest

from tests.cast import at_once, from_now, later, ok, refusal


def test_an_edit_keeps_the_old_version_and_its_author(cast):
    memory = cast.owner.remember("Lives in Oslo", scope="shared")
    assert [version["content"] for version in cast.owner.history(memory)] == ["Lives in Oslo"]
    assert ok(cast.teammate.edit(memory, content="Lives in Bergen", version=1))["version"] == 2
    assert [(v["version"], v["content"], v["author"]) for v in cast.owner.history(memory)] == [
        (1, "Lives in Oslo", "owner"),
        (2, "Lives in Bergen", "teammate"),
    ]


def test_search_and_duplicates_follow_an_edit(cast):
    ok(cast.admin.edit(cast.admin.remember("Lives in Oslo"), content="Lives in Bergen"))
    assert cast.admin.recall("Oslo", mode="keyword") == []
    assert cast.admin.recall("Bergen", mode="keyword") == ["Lives in Bergen"]
    assert cast.admin.post("/memories", content="Lives in Bergen").status_code == 200
    assert cast.admin.post("/memories", content="Lives in Oslo").status_code == 201


def test_a_stale_version_gets_409_and_changes_nothing(cast):
    memory = cast.admin.remember("one")
    ok(cast.admin.edit(memory, content="two"))
    before = cast.stored()
    assert refusal(cast.admin.edit(memory, content="three", version=1)) == (409, ["version"])
    assert cast.stored() == before


def test_of_parallel_edits_to_one_version_one_wins(cast):
    memory = cast.admin.remember("start")
    edits = at_once(6, lambda n: cast.admin.edit(memory, content=f"edit {n}", version=1))
    assert sorted(edit.status_code for edit in edits) == [200] + [409] * 5


def test_parallel_edits_without_a_version_are_all_kept(cast):
    memory = cast.admin.remember("start")
    at_once(10, lambda number: ok(cast.admin.edit(memory, content=f"edit {number}")))
    pages = cast.admin.pages(f"/memories/{memory['id']}/history", limit=3)
    assert [version["version"] for page in pages for version in page] == list(range(1, 12))


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "evergreen"},
        {"tags": []},
        {"metadata": {"flag": True}},
        {"importance": 0},
        {"pinned": False},
        {"expires_at": None},
    ],
    ids=str,
)
def test_an_edit_changes_only_what_it_names(cast, change):
    memory = cast.admin.remember(
        "Likes tea", tags=["a"], metadata={"flag": 1}, pinned=True, expires_at=from_now(days=1)
    )
    ok(cast.admin.edit(memory, **change))
    edited = ok(cast.admin.read(memory))
    assert edited == memory | change | {"version": 2, "updated_at": edited["updated_at"]}


@pytest.mark.parametrize("change", [{}, {"content": "Likes tea"}, {"scope": "private"}], ids=str)
def test_an_edit_that_changes_nothing_makes_no_version(cast, change):
    assert ok(cast.admin.edit(cast.admin.remember("Likes tea"), **change))["version"] == 1


def test_an_edit_cannot_make_a_duplicate_of_a_living_memory(cast):
    cast.admin.remember("Likes tea", expires_at=from_now(hours=1))
    memory = cast.admin.remember("Likes coffee")
    assert refusal(cast.admin.edit(memory, content="likes tea")) == (409, ["content"])
    with later(hours=2):
        assert cast.admin.edit(memory, content="likes tea").status_code == 200


def test_a_message_stays_a_message(cast):
    message = {"id": cast.admin.say("hello")["ids"][0]}
    assert refusal(cast.admin.edit(message, kind="fact")) == (422, ["kind"])
    assert refusal(cast.admin.edit(cast.admin.remember("x"), kind="message")) == (422, ["kind"])


def test_deleting_destroys_every_version(cast):
    memory = cast.admin.remember("zqxmarker one")
    ok(cast.admin.edit(memory, content="zqxmarker two"))
    assert [cast.admin.forget(memory).status_code for _ in range(2)] == [204, 404]
    assert cast.tables_with("zqxmarker") == set()
    assert cast.tables_with(memory["id"]) <= {"tenants_auditentry", "tenants_job"}
