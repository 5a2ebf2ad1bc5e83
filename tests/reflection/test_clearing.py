import pytest

from memories.models import Memory, Session
from reflection.actions import merge
from tenants import clock
from tenants.errors import Conflict
from tests.cast import from_now, later, ok
from tests.reflection.fading import (
    ADA,
    TRIFLE,
    act,
    facts,
    fade,
    row,
    set_policy,
    state,
    states_after,
    undo,
)
from tests.reflection.stages import finish


def clear(caller, memory):
    return act(caller, "forget", memory, clear=True)


def holding(cast, marker):
    return cast.tables_with(marker) | cast.tables_with(marker.lower())


@pytest.mark.parametrize("about", [ADA, {}])
@pytest.mark.parametrize("by", ["hand", "decay"])
def test_clearing_leaves_the_text_in_no_table(cast, by, about):
    body = {
        "content": "Met Zorblat at Quuxville",
        "tags": ["Zorblat"],
        "metadata": {"who": "Zorblat"},
        "importance": 0,
        **about,
    }

    def send():
        return cast.owner.request("POST", "/memories", body, headers={"Idempotency-Key": "k"})

    memory = ok(send())
    ok(cast.owner.edit(memory, content="Visited Zorblat in Quuxville"))
    cast.run_jobs()
    assert len(holding(cast, "Zorblat")) >= 4
    if by == "hand":
        assert ok(clear(cast.owner, memory))["state"] == "cleared"
    else:
        with later(days=400):
            assert fade(cast)["cleared"] == 1
    assert holding(cast, "Zorblat") | holding(cast, "Quuxville") == set()
    assert cast.dump()["memories_searchrow"] == []
    retried = ok(send())
    assert (retried["id"], retried["content"]) == (memory["id"], "")


def test_a_cleared_chat_leaves_neither_speaker_nor_summary(cast):
    turn = {"role": "user", "name": "Zorblat", "content": "I parked at Quuxville."}
    cast.owner.say(turn | {"external_id": "1"}, "Thanks!", **ADA)
    with later(hours=2):
        fade(cast)
        assert cast.rows(Memory, kind="episode")
    with later(days=730):
        fade(cast)
        cast.owner.say(turn | {"external_id": "1"}, "Hello again", **ADA)
        cast.run_jobs()
        assert cast.owner.transcript(**ADA) == ["Hello again"]
        assert ok(cast.owner.get("/sessions", **ADA))["results"][0]["message_count"] == 1
    assert holding(cast, "Zorblat") | holding(cast, "Quuxville") == set()
    assert [session.speakers for session in cast.rows(Session)] == [[]]


def test_a_tombstone_can_be_read_and_nothing_more(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    ok(cast.owner.edit(memory, tags=["trips"]))
    ok(clear(cast.owner, memory))
    cast.run_jobs()
    tombstone = ok(cast.owner.read(memory))
    assert (tombstone["state"], tombstone["content"], tombstone["tags"]) == ("cleared", "", [])
    assert [version["content"] for version in cast.owner.history(memory)] == [""]
    assert (cast.owner.listed(**ADA), cast.owner.listed(state="cleared", **ADA)) == ([], [""])
    for response in (
        cast.owner.edit(memory, content="Took the bus"),
        cast.owner.move(memory, "shared"),
        *(act(cast.owner, verb, memory) for verb in ("pin", "restore", "forget")),
    ):
        assert (response.status_code, b"was cleared" in response.content) == (409, True)
    with pytest.raises(Conflict, match="was cleared"):
        undo(cast, memory)
    assert ok(clear(cast.owner, memory)) == tombstone
    assert cast.owner.remember("Took the tram", **TRIFLE)["id"] != memory["id"]
    ok(cast.owner.forget(memory))


@pytest.mark.parametrize(
    "end",
    [
        lambda caller, fact: caller.forget(fact),
        lambda caller, fact: caller.edit(fact, content="User works at Initech"),
        lambda caller, fact: caller.edit(fact, expires_at=from_now(seconds=-1)),
    ],
    ids=["deleted", "corrected", "expired"],
)
def test_a_message_is_kept_while_its_fact_lives(cast, end):
    message = {"id": cast.owner.say("I work at Acme.", **ADA)["ids"][0]}
    fade(cast)
    assert b"source of a live fact" in clear(cast.owner, message).content
    with later(days=3000):
        fade(cast)
        assert (state(cast, message), row(cast, message).assess_at) == ("decayed", None)
        ok(end(cast.owner, facts(cast.owner)[0]))
        assert states_after(cast, message, 1) == ["cleared"]


def test_an_open_conflict_puts_clearing_off_until_it_ends(cast):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    cast.run_jobs()
    with cast.inside():
        Memory.objects.update(disputed_in=[row(cast, memory).space_id])
    assert b"open conflict" in clear(cast.owner, memory).content
    assert states_after(cast, memory, 400) == ["decayed"]
    with later(days=401):
        assert not fade(cast)
        with cast.inside():
            Memory.objects.update(disputed_in=[], assess_at=clock.now())
        assert states_after(cast, memory, 0) == ["cleared"]


def test_a_memory_is_cleared_no_sooner_than_what_was_merged_into_it(cast):
    for text in ("Prefers aisle seats", "Prefers the aisle seats"):
        cast.owner.remember(text, **ADA)
    assert finish(cast, merge)["merged"] == 1
    [survivor] = cast.rows(Memory, superseded_by=None)
    ok(cast.owner.edit({"id": survivor.id}, importance=0))
    for days, expected in ((400, {"cleared": 0, "decayed": 1}), (1200, {"cleared": 2})):
        foreseen = ok(cast.owner.get("/policy/forecast", as_of=from_now(days=days)))
        with later(days=days):
            fade(cast)
        found = {name: len(cast.rows(Memory, state=name)) for name in expected}
        assert found == expected == {name: foreseen[name] for name in expected}


def test_a_pinned_episode_keeps_its_turns(cast):
    message = {"id": cast.owner.say("Hello there", "Thanks!", **ADA)["ids"][0]}
    with later(hours=2):
        fade(cast)
    episode = {"id": cast.rows(Memory, kind="episode")[0].id}
    assert b"made from its sources" in clear(cast.owner, episode).content
    ok(act(cast.owner, "pin", episode))
    assert states_after(cast, message, 900) == ["decayed"]
    with later(days=900):
        ok(act(cast.owner, "unpin", episode))
        assert states_after(cast, message, 0) == ["cleared"]


def test_clearing_by_hand_is_refused_with_the_reason(cast):
    lasting = cast.owner.remember("Born in Oslo", kind="evergreen", **ADA)
    pinned = cast.owner.remember("Took the bus", pinned=True, **TRIFLE)
    plain = cast.owner.remember("Took the tram", **TRIFLE)
    assert b"long-term" in clear(cast.owner, lasting).content
    assert b"Unpin" in clear(cast.owner, pinned).content
    assert b"Unpin" in act(cast.owner, "forget", pinned).content
    assert clear(cast.key("owner", capabilities=["read", "write"]), plain).status_code == 403
    assert clear(cast.stranger, plain).status_code == 404
    set_policy(cast, clearing=False)
    assert b"turned clearing off" in clear(cast.owner, plain).content
    assert {each.state for each in cast.rows(Memory)} == {"active"}
