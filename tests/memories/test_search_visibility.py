import pytest

from tests.cast import Cast, ok

KNOWLEDGE = {"tea: nobody", "tea: public"}


@pytest.fixture(scope="module")
def shop(database):
    cast = Cast()
    admin = cast.admin
    ok(admin.post("/user-groups", name="family", members=["ann", "cy"]))
    admin.remember("tea: ann", user_id="ann")
    admin.say("tea: ann's chat", user_id="ann")
    admin.remember("tea: bob", user_id="bob")
    admin.remember("tea: family", user_group="family")
    admin.remember("tea: nobody")
    admin.remember("tea: public", scope="public")
    admin.say("tea: chat with no user")
    admin.remember("tea: message with no user", kind="message")
    cast.stranger.remember("tea: another agent's", user_id="ann")
    cast.outsider.remember("tea: another tenant's", user_id="ann", scope="shared")
    return cast


@pytest.mark.parametrize("mode", ["hybrid", "vector", "keyword", "rrf"])
@pytest.mark.parametrize(
    ("about", "expected"),
    [
        ({"user_id": "ann"}, {"tea: ann", "tea: ann's chat", "tea: family"} | KNOWLEDGE),
        ({"user_id": "bob"}, {"tea: bob"} | KNOWLEDGE),
        ({"user_group": "family"}, {"tea: family"} | KNOWLEDGE),
        ({}, {"tea: chat with no user", "tea: message with no user"} | KNOWLEDGE),
        ({"user_id": "unknown"}, set()),
    ],
    ids=["member", "loner", "group", "nobody", "unknown"],
)
def test_a_search_sees_its_subject_their_groups_and_knowledge(shop, about, expected, mode):
    assert set(shop.admin.recall("tea", mode=mode, **about)) == expected


def test_all_users_needs_admin_and_opens_no_private_space(shop):
    found = shop.admin.recall("tea", all_users=True, top_k=200)
    assert len(found) == 8
    assert not any("another" in text for text in found)
    assert shop.stranger.post("/search", query="tea", all_users=True).status_code == 403


def test_leaving_a_user_group_hides_its_memories(cast):
    cast.admin.remember("We drink tea", user_group="family")
    for change, expected in [("add", ["We drink tea"]), ("remove", [])]:
        ok(cast.admin.patch("/user-groups/family", **{change: ["ann"]}))
        assert cast.admin.recall("tea", user_id="ann") == expected


def test_what_is_hidden_does_not_move_a_score(cast):
    for text in ("Likes green tea", "Owns a bicycle"):
        cast.owner.remember(text, user_id="ann")

    def scores():
        return [each["score"] for each in cast.owner.search("green tea", user_id="ann")]

    before = scores()
    for caller, user in [(cast.stranger, "ann"), (cast.owner, "bob")]:
        caller.say(*[{"role": "user", "name": "Green", "content": "green tea"}] * 20, user_id=user)
    assert scores() == pytest.approx(before, abs=1e-4)


def test_a_user_with_a_thousandth_of_the_rows_gets_a_full_top_k(cast):
    for _ in range(6):
        cast.admin.say(*["I like green tea"] * 500, user_id="crowd")
    texts = {"Owns a bicycle", "Works nights", "Was born in May"}
    for text in texts:
        cast.admin.remember(text, user_id="ann")
    assert set(cast.admin.recall("green tea", user_id="ann", top_k=3)) == texts
