import numpy as np
import pytest

from memories import embedders
from memories.models import Recall
from tests.cast import Cast, ok

FACTS = [
    "Is allergic to peanuts",
    "Owns two greyhounds",
    "Goes running at the Café Müller",
    "The build fails with E1234",
    "The build fails with E1235",
    "Upgraded to v2.3.1",
    "Upgraded to v2.3.2",
    "我最喜欢的城市是北京",
    "毎朝コーヒーを飲みます",
]


@pytest.fixture(scope="module")
def facts(database):
    admin = Cast().admin
    ok(admin.post("/memories/batch", memories=[{"content": text} for text in FACTS]))
    return admin


@pytest.mark.parametrize("mode", ["hybrid", "vector", "keyword", "rrf"])
def test_every_mode_finds_a_direct_answer_with_scores_that_never_rise(facts, mode):
    results = facts.search("allergic to peanuts", mode=mode, top_k=4)
    scores = [result["score"] for result in results]
    assert results[0]["content"] == FACTS[0]
    assert len(results) == (1 if mode == "keyword" else 4)
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize(
    ("query", "fact"),
    [("runs", 2), ("CAFE muller", 2), ("e1234", 3), ("v2.3.1", 5), ("北京", 7), ("コーヒー", 8)],
)
def test_words_match_across_stems_accents_and_scripts(facts, query, fact, mode):
    assert facts.recall(query, mode=mode)[0] == FACTS[fact]


def test_meaning_finds_what_keywords_cannot(facts):
    assert facts.recall("dogs", mode="keyword") == []
    assert facts.recall("dogs", mode="vector")[0] == facts.recall("dogs")[0] == FACTS[1]


def test_min_score_keeps_an_answer_and_drops_noise(facts):
    assert facts.recall("allergic to peanuts", min_score=0.5) == [FACTS[0]]
    assert facts.recall("medieval tax law", min_score=0.3) == []


@pytest.mark.parametrize(
    "query", ["?", "the", "🙂", "\x01", "a & b | !c:*", "on 31 February 0000", "x " * 5000], ids=len
)
def test_an_odd_query_gets_an_answer(facts, query):
    assert all(0 <= result["score"] <= 1 for result in facts.search(query, explain=True))


def test_explain_gives_the_shares_that_order_the_results(facts):
    assert facts.search("peanuts")[0]["explain"] is None
    results = facts.search("peanuts", explain=True)
    totals = [sum(result["explain"].values()) for result in results]
    assert results[0]["explain"]["keyword"] > results[1]["explain"]["keyword"]
    assert totals == pytest.approx(sorted(totals, reverse=True), abs=1e-4)


def test_without_switches_a_signal_off(facts):
    whole, less = (facts.search("peanuts", explain=True, without=w)[0] for w in ([], ["keyword"]))
    assert set(whole["explain"]) - set(less["explain"]) == {"keyword"}


def test_asking_for_a_reranker_does_not_pass_in_silence(facts):
    assert ok(facts.post("/search", query="peanuts"))["degraded"] == []
    assert ok(facts.post("/search", query="peanuts", rerank=True))["degraded"] == ["rerank"]


def test_diversity_sinks_repeats(cast):
    for text in ["I drink green tea"] * 4 + ["My sister grows tea in Kenya"]:
        cast.admin.remember(text, kind="message")
    assert len(set(cast.admin.recall("drink green tea", top_k=2))) == 1
    assert len(set(cast.admin.recall("drink green tea", top_k=2, diversity=0.9))) == 2


@pytest.mark.parametrize(
    ("strong", "weak"),
    [
        ({"importance": 0.9}, {"importance": 0.1}),
        ({"occurred_at": "2026-01-01"}, {"occurred_at": "2016-01-01"}),
    ],
)
def test_importance_and_recency_choose_between_equals(cast, strong, weak):
    first = cast.admin.remember("Likes tea", **strong)
    cast.admin.remember("Likes tea", scope="shared", **weak)
    assert cast.admin.search("tea")[0]["id"] == first["id"]


def test_a_long_text_is_found_once_by_its_start_middle_and_end(cast):
    filler = "The committee met again and went through the usual agenda. " * 150
    long = f"The walrus sleeps. {filler} The violin is cracked. {filler} The volcano erupted."
    cast.admin.remember(long)
    for text in FACTS[:3]:
        cast.admin.remember(text)
    for query in ("walrus sleeps", "cracked violin", "volcano erupted"):
        found = cast.admin.recall(query)
        assert (found.index(long), found.count(long)) == (0, 1)
    assert long not in cast.admin.recall("sourdough recipe", min_score=0.3)


def favour_the_unimportant(context):
    return np.where(context.scan.candidates.importance == 0, 1000.0, 0.0)


def test_a_handler_named_in_settings_is_one_more_signal(cast, settings):
    settings.SEARCH_SIGNALS = {"whim": f"{__name__}.favour_the_unimportant"}
    cast.admin.remember("Likes tea")
    cast.admin.remember("Owns a bicycle", importance=0)
    best = cast.admin.search("tea", explain=True)[0]
    assert (best["content"], best["explain"]["whim"]) == ("Owns a bicycle", 1000)
    assert cast.admin.recall("tea", without=["whim"])[0] == "Likes tea"


@pytest.mark.parametrize("learn", [True, False])
def test_a_search_writes_its_recall_record_and_nothing_else(cast, learn):
    memory = cast.admin.remember("Likes tea", user_id="ann")
    before = cast.stored()
    found = ok(cast.admin.post("/search", query="tea", user_id="ann", learn=learn))
    [recall] = cast.rows(Recall)
    assert (str(recall.id), recall.query, recall.learn) == (found["recall_id"], "tea", learn)
    assert list(map(str, recall.memory_ids)) == [memory["id"]]
    assert recall.scores == [found["results"][0]["score"]]
    assert cast.stored() | {"memories_recall": []} == before


@pytest.mark.parametrize("about", [{"user_id": "unknown"}, {"all_users": True}])
def test_a_query_that_erasure_could_not_find_is_not_kept(cast, about):
    cast.admin.search("zqxmarker", **about)
    assert [recall.query for recall in cast.rows(Recall)] == [""]


def test_an_identifier_that_is_stored_nowhere_finds_nothing_like_it(database):
    embedders.fetch(embedders.DEFAULT_EMBEDDER)
    caller = Cast(embedder=embedders.DEFAULT_EMBEDDER).owner
    caller.remember("Error E1235 means net down")
    assert caller.search("E9999")[0]["score"] < 0.3 < 0.5 < caller.search("E1235")[0]["score"]
