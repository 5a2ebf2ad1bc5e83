from tests.cast import at_once, ok


def turn(content, **fields):
    return {"role": "user", "content": content, **fields}


def test_messages_are_kept_as_said_and_searchable_on_return(cast):
    given = turn(
        "I adopted a greyhound",
        name="Ann",
        external_id="m1",
        metadata={"app": "web"},
        occurred_at="2023-05-24T13:00:00+02:00",
    )
    stored = cast.owner.say(given, turn("Congratulations", role="assistant"), user_id="ann")
    assert (stored["created"], stored["degraded"]) == (2, [])
    best = cast.owner.search("greyhound", user_id="ann")[0]
    expected = given | {"id": stored["ids"][0], "kind": "message", "session_id": "chat"}
    assert expected.items() <= best.items()


def test_people_say_yes_twice(cast):
    cast.admin.say("yes", "yes")
    cast.admin.say("yes")
    assert cast.admin.transcript() == ["yes"] * 3


def test_a_known_external_id_keeps_its_first_id_and_text(cast):
    [first] = cast.admin.say(turn("one", external_id="1"))["ids"]
    again = cast.admin.say(*(turn(f"new {each}", external_id=each) for each in "122"))
    assert (again["ids"][0], again["ids"][1], again["created"]) == (first, again["ids"][2], 1)
    assert again["degraded"] == []
    assert cast.admin.transcript() == ["one", "new 2"]


def test_an_external_id_belongs_to_one_session(cast):
    places = [{}, {"session_id": "other"}, {"user_id": "ann"}, {"scope": "shared"}]
    created = [cast.admin.say(turn("yes", external_id="1"), **at)["created"] for at in places]
    assert created == [1] * 4


def test_a_session_keeps_the_order_of_arrival_across_pages(cast):
    texts = [f"turn {number}" for number in range(13)]
    cast.admin.say(*texts[:11])
    cast.admin.say(*(turn(text, occurred_at="2001-01-01") for text in texts[11:]))
    assert cast.admin.transcript(limit=2) == texts


def test_parallel_appends_neither_interleave_nor_lose_turns(cast):
    at_once(8, lambda number: cast.admin.say(*[f"from {number}"] * 3, user_id="ann"))
    messages = ok(cast.admin.get("/sessions/chat/messages", user_id="ann"))["results"]
    texts = [message["content"] for message in messages]
    assert [message["position"] for message in messages] == list(range(24))
    assert texts[0::3] == texts[1::3] == texts[2::3]


def test_parallel_resends_store_a_message_once(cast):
    answers = at_once(8, lambda _: cast.admin.say(turn("yes", external_id="1"))["ids"])
    assert answers == [answers[0]] * 8
    assert cast.admin.transcript() == ["yes"]


def test_sessions_are_listed_for_exactly_one_subject_with_their_totals(cast):
    days = ["2023-01-01T00:00:00Z", "2023-01-02T00:00:00Z"]
    cast.owner.say(*(turn("hi", occurred_at=day) for day in days), user_id="ann", session_id="old")
    cast.owner.say("hi", user_id="ann", session_id="new")
    cast.owner.say("hi", user_id="bob")
    new, old = ok(cast.owner.get("/sessions", user_id="ann"))["results"]
    assert (new["session_id"], old["session_id"], old["message_count"]) == ("new", "old", 2)
    assert [old["first_message_at"], old["last_message_at"]] == days
    assert ok(cast.owner.get("/sessions"))["results"] == []
    assert ok(cast.stranger.get("/sessions", user_id="ann"))["results"] == []


def test_scope_picks_among_sessions_of_one_name(cast):
    cast.owner.say("private 1", "private 2")
    cast.owner.say("shared", scope="shared")
    assert cast.owner.transcript(limit=1) == ["private 1", "private 2", "shared"]
    assert cast.owner.transcript(scope="shared") == cast.stranger.transcript() == ["shared"]


def test_deleting_messages_leaves_no_speaker_or_empty_session_behind(cast):
    first, second = cast.admin.say(turn("hi", name="Zqxname"), "hello")["ids"]
    ok(cast.admin.forget({"id": first}))
    assert cast.tables_with("Zqxname") == set()
    assert cast.admin.transcript() == ["hello"]
    ok(cast.admin.forget({"id": second}))
    assert ok(cast.admin.get("/sessions"))["results"] == []
