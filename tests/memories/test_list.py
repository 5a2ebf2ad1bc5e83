from memories.models import Memory
from tests.cast import ok, refusal


def test_a_list_matches_its_subject_exactly(cast):
    admin = cast.admin
    ok(admin.post("/user-groups", name="club", members=["ann"]))
    subjects = {"nobody": {}, "ann": {"user_id": "ann"}, "club": {"user_group": "club"}}
    for text, subject in subjects.items():
        admin.remember(text, **subject)
    assert [admin.listed(**each) for each in subjects.values()] == [["nobody"], ["ann"], ["club"]]


def test_a_list_narrows_by_kind_and_state(cast):
    cast.admin.remember("a fact")
    cast.admin.remember("an event", kind="event")
    with cast.inside():
        Memory.objects.filter(kind="fact").update(state="dormant")
    assert cast.admin.listed(kind="event") == cast.admin.listed(state="active") == ["an event"]
    assert cast.admin.listed(state="dormant") == ["a fact"]


def test_pages_run_newest_first_and_the_last_has_no_cursor(cast):
    ok(cast.admin.post("/memories/batch", memories=[{"content": text} for text in "abcdef"]))
    pages = cast.admin.pages("/memories", limit=2)
    assert ["".join(each["content"] for each in page) for page in pages] == ["fe", "dc", "ba"]


def test_writes_between_pages_shift_nothing(cast):
    for text in "abcd":
        cast.admin.remember(text)
    first = ok(cast.admin.get("/memories", limit=2))
    cast.admin.remember("e")
    ok(cast.admin.forget(first["results"][-1]))
    assert cast.admin.listed(cursor=first["next"]) == ["b", "a"]


def test_a_cursor_serves_only_its_own_list_and_opens_nothing(cast):
    for text in "ab":
        cast.owner.remember(text)
    cursor = ok(cast.owner.get("/memories", limit=1))["next"]
    assert refusal(cast.owner.get("/users", cursor=cursor)) == (422, ["cursor"])
    assert cast.stranger.listed(cursor=cursor) == []
