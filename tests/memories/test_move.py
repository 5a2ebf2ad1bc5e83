from tests.cast import ok, refusal


def test_a_move_widens_and_narrows_who_reads(cast):
    memory = cast.owner.remember("Likes tea", user_id="ann")
    for where, readers in [
        ({"scope": "group", "group": "team"}, [True, False]),
        ({"scope": "shared"}, [True, True]),
        ({"scope": "private"}, [False, False]),
    ]:
        assert where.items() <= ok(cast.owner.move(memory, **where)).items()
        others = (cast.teammate, cast.stranger)
        assert [bool(each.search("tea", user_id="ann")) for each in others] == readers
        assert [each.read(memory).status_code == 200 for each in others] == readers


def test_sharing_does_not_share_what_was_said_in_private(cast):
    memory = cast.owner.remember("The code is 4711")
    ok(cast.owner.edit(memory, content="There is a code", scope="shared"))
    assert [each["content"] for each in cast.stranger.history(memory)] == ["There is a code"]
    assert [each["scope"] for each in cast.owner.history(memory)] == ["private", "shared"]


def test_a_move_needs_write_access_where_it_goes(cast):
    memory = cast.stranger.remember("Open daily")
    assert cast.owner.key
    assert refusal(cast.stranger.move(memory, "public")) == (403, ["scope"])
    assert refusal(cast.stranger.move(memory, "group", group="team")) == (404, ["group"])


def test_a_memory_about_someone_cannot_become_public(cast):
    memory = cast.admin.remember("Likes tea", user_id="ann")
    assert refusal(cast.admin.move(memory, "public")) == (422, ["scope"])


def test_a_move_onto_a_duplicate_is_refused(cast):
    cast.owner.remember("Likes tea", scope="shared")
    memory = cast.owner.remember("Likes tea")
    assert refusal(cast.owner.move(memory, "shared")) == (409, ["content"])
    assert ok(cast.owner.read(memory))["scope"] == "private"


def test_a_stale_move_gets_409(cast):
    memory = cast.owner.remember("Likes tea")
    assert refusal(cast.owner.move(memory, "shared", version=2)) == (409, ["version"])


def test_a_moved_message_leaves_its_neighbours_behind(cast):
    ids = cast.owner.say("secret", "harmless", "secret too", user_id="ann")["ids"]
    ok(cast.owner.move({"id": ids[1]}, "shared"))
    assert cast.stranger.transcript(user_id="ann") == ["harmless"]
    assert cast.stranger.recall("secret", user_id="ann", mode="keyword") == []
    assert cast.owner.transcript(user_id="ann", scope="private") == ["secret", "secret too"]
