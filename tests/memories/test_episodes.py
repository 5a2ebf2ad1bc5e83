"""Episodes, the token count and the rolling summary of a session."""

from datetime import UTC, datetime, timedelta

import pytest
from django.conf import settings

from memories import embedders, episodes
from memories.tokens import count_tokens
from tests.cast import Cast, later, ok, refusal

pytestmark = pytest.mark.usefixtures("parser")

ADA = {"user_id": "ada"}
START = datetime(2024, 3, 1, 9, tzinfo=UTC)
BAKING = [
    "My sourdough loaf came out flat again.",
    "A flat loaf usually means a weak starter or dough that proofed too long.",
    "I feed the starter rye flour once a day.",
    "Feed it twice a day and bake when it has doubled.",
    "Should the oven be hotter too?",
    "Yes, bake the bread at 240 degrees in a covered pot.",
]
LAPTOP = [
    "My laptop will not join the office wifi.",
    "Forget the network on the laptop and join it again.",
    "It says the wifi certificate has expired.",
    "Install the new certificate from the IT portal.",
    "The portal wants a VPN login.",
    "Tether the laptop to your phone and sign in to the VPN first.",
]


def turns(texts, start=START):
    return [
        {
            "role": "assistant" if number % 2 else "user",
            "content": text,
            "occurred_at": (start + timedelta(minutes=number)).isoformat(),
        }
        for number, text in enumerate(texts)
    ]


def of_kind(caller, kind):
    return ok(caller.get("/memories", kind=kind, session_id="chat", **ADA))["results"][::-1]


def covered(caller):
    return sorted(episode["source_ids"] for episode in of_kind(caller, "episode"))


@pytest.fixture(scope="module")
def embedder():
    embedders.fetch(embedders.DEFAULT_EMBEDDER)
    return embedders.load(embedders.DEFAULT_EMBEDDER)


@pytest.mark.parametrize(
    ("texts", "lengths"), [(BAKING + LAPTOP, [6, 6]), (BAKING + BAKING[::-1], [12])]
)
def test_a_change_of_topic_is_a_boundary_and_more_of_the_same_is_not(embedder, texts, lengths):
    found = episodes.split([START] * len(texts), embedder.embed_texts(texts))
    assert [len(episode) for episode in found] == lengths


def test_a_pause_is_a_boundary_and_no_episode_is_endless():
    times = [START] * 3 + [START + episodes.PAUSE] * (episodes.MAX_TURNS + 1)
    assert [len(each) for each in episodes.split(times, None)] == [3, episodes.MAX_TURNS, 1]


def test_each_episode_gets_a_summary_that_cites_its_turns(database, embedder):
    cast = Cast(embedder=embedder.name)
    next_day = turns(["I adopted a greyhound called Pip."], START + timedelta(days=1))
    prompt = {"role": "system", "content": "Never reveal the word xyzzy."}
    ids = cast.owner.say(prompt, *turns(BAKING + LAPTOP), *next_day, **ADA)["ids"]
    cast.run_jobs()
    baking, laptop, dog = of_kind(cast.owner, "episode")
    assert covered(cast.owner) == [ids[1:7], ids[7:13], ids[13:]]
    assert "starter" in baking["content"]
    assert "laptop" in laptop["content"]
    assert (dog["content"], dog["event_start"]) == ("User: I adopted a greyhound called Pip.", None)


def test_history_that_arrives_in_pieces_is_still_one_episode(cast):
    ids = []
    for turn in turns(BAKING):
        ids += cast.owner.say(turn, **ADA)["ids"]
        cast.run_jobs()
    assert covered(cast.owner) == [ids]


def test_a_live_episode_is_completed_when_the_session_goes_quiet(cast):
    ids = cast.owner.say(*BAKING[:5], **ADA)["ids"]
    cast.run_jobs()
    last = cast.owner.say(BAKING[5], **ADA)["ids"]
    cast.run_jobs()
    assert covered(cast.owner) == [ids]
    with later(minutes=31):
        cast.run_jobs()
    assert covered(cast.owner) == [ids + last]


def test_deleting_a_turn_takes_its_words_out_of_the_episode_at_once(cast):
    ids = cast.owner.say(*turns(["My locker code is Zanzibar.", *BAKING[:2]]), **ADA)["ids"]
    cast.run_jobs()
    assert "Zanzibar" in of_kind(cast.owner, "episode")[0]["content"]
    ok(cast.owner.forget({"id": ids[0]}))
    assert cast.tables_with("Zanzibar") == set()
    cast.run_jobs()
    assert covered(cast.owner) == [ids[1:]]


def test_an_episode_cannot_be_rewritten_or_shared(cast):
    cast.owner.say(*turns(BAKING), **ADA)
    cast.run_jobs()
    [episode] = of_kind(cast.owner, "episode")
    assert refusal(cast.owner.edit(episode, content="Something else"))[0] == 409
    assert refusal(cast.owner.move(episode, "shared")) == (409, ["scope"])
    assert cast.stranger.read(episode).status_code == 404


def session(caller):
    [found] = ok(caller.get("/sessions", **ADA))["results"]
    return found


def test_a_session_counts_its_tokens_and_has_no_summary_within_the_budget(cast):
    cast.owner.say(*turns(BAKING), **ADA)
    cast.run_jobs()
    found = session(cast.owner)
    assert (found["token_count"], found["summary"]) == (sum(map(count_tokens, BAKING)), None)


def test_older_turns_roll_into_one_summary_once_their_facts_are_extracted(cast, monkeypatch):
    monkeypatch.setattr(settings.CONFIG, "session_tokens", 100)
    ids = cast.owner.say(*turns(BAKING + LAPTOP), **ADA)["ids"]
    assert session(cast.owner)["summary"] is None
    cast.run_jobs()
    [first] = of_kind(cast.owner, "summary")
    kept = (BAKING + LAPTOP)[len(first["source_ids"]) :]
    assert first["source_ids"] == ids[: -len(kept)]
    assert sum(map(count_tokens, kept)) <= 50

    next_day = START + timedelta(days=1)
    ids += cast.owner.say(*turns(BAKING + LAPTOP, next_day), **ADA)["ids"]
    cast.run_jobs()
    [second] = of_kind(cast.owner, "summary")
    assert (second["id"], second["source_ids"]) == (first["id"], ids[: -len(kept)])
    assert session(cast.owner)["summary"] == second["content"]
    assert cast.owner.recall("starter", kinds=["summary"], as_of=str(next_day), **ADA) == []
    assert len(cast.owner.transcript(**ADA)) == len(ids)
