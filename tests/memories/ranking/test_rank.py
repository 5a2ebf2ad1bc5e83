"""What `rank` promises for any candidates at all, and what each mode and option does."""

from dataclasses import fields, replace

import numpy as np
import pytest

from benchmarks.offline import NOW
from memories.ranking import SIGNAL_NAMES, Candidates, Hit, diversify, parse_query, rank
from memories.ranking.weights import WEIGHTS
from memories.text import query_terms, speaker_key
from tests.memories.ranking.stores import Store, chat

MODES = ["hybrid", "vector", "keyword", "rrf"]
WORDS = [f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxz"]
TERMS = np.array(list(query_terms(" ".join(WORDS))), dtype=np.uint32)
QUERY = parse_query(
    "When did Ana say worda, wordb and absent last week?", speakers=["Ana", "Ben"], now=NOW
)


def random_candidates(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(1, 60))
    parts = random.choice([1, 1, 1, 3], count)
    size = parts.sum()

    def each(values):
        return np.repeat(values, parts)

    said_at = each(NOW.timestamp() - random.choice([-1e5, 0, 6e5, 1e8], count))
    cosine = random.uniform(-0.2, 0.8, size).astype(np.float32)
    cosine[each(random.random(count) < random.choice([0, 0.3, 1]))] = np.nan
    term_counts = random.integers(0, 7, size)
    return Candidates(
        memory=each(random.integers(-(2**63), 2**63, count)),
        part=np.concatenate([np.arange(number) for number in parts]),
        is_message=each(random.random(count) < 0.7),
        event_from=each(np.zeros(count, dtype=int)),
        event_to=each(np.zeros(count, dtype=int)),
        role=each(random.integers(0, 5, count)),
        speaker=each(random.choice([0, speaker_key("Ana"), speaker_key("Ben")], count)),
        session=each(random.choice([0, -7, 2**62], count)),
        position=each(np.arange(count)),
        said_at=said_at,
        said_on=(said_at // 86_400).astype(int),
        importance=each(random.random(count)),
        words=random.integers(0, 80, size),
        traits=random.integers(0, 2048, size),
        term_counts=term_counts,
        cosine=cosine,
        eligible=each(random.random(count) < 0.8),
        terms=random.choice(TERMS, term_counts.sum()),
    )


def select(candidates, order):
    terms = np.split(candidates.terms, candidates.term_counts.cumsum())
    columns = {f.name: getattr(candidates, f.name) for f in fields(candidates) if f.name != "terms"}
    return Candidates(
        **{name: column[order] for name, column in columns.items()},
        terms=np.concatenate([TERMS[:0], *(terms[entry] for entry in order)]),
    )


def ranked(candidates, mode="hybrid", top_k=200, **options):
    return rank(QUERY, candidates, mode=mode, top_k=top_k, scale=None, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", MODES)
class TestAnyCandidates:
    @pytest.fixture
    def samples(self):
        return [random_candidates(seed) for seed in range(40)]

    def test_hits_are_distinct_eligible_and_never_rise(self, mode, samples):
        for candidates in samples:
            hits = ranked(candidates, mode)
            entries, scores = [hit.index for hit in hits], [hit.score for hit in hits]
            assert candidates.eligible[entries].all()
            assert len(set(candidates.memory[entries])) == len(hits)
            assert [1, *scores, 0] == sorted([1, *scores, 0], reverse=True)

    def test_top_k_and_min_score_only_cut_the_list(self, mode, samples):
        for candidates in samples:
            hits = ranked(candidates, mode)
            assert ranked(candidates, mode, top_k=3) == hits[:3]
            assert ranked(candidates, mode, min_score=0.6) == [h for h in hits if h.score >= 0.6]

    def test_the_order_of_entries_does_not_matter(self, mode, samples):
        for candidates in samples:
            order = np.random.default_rng(0).permutation(len(candidates))
            shuffled = ranked(select(candidates, order), mode)
            restored = [replace(hit, index=order[hit.index]) for hit in shuffled]
            assert restored == ranked(candidates, mode)

    def test_shares_add_up_to_the_order(self, mode, samples):
        for candidates in samples:
            totals = [sum(hit.shares.values()) for hit in ranked(candidates, mode, explain=True)]
            assert totals == pytest.approx(sorted(totals, reverse=True))

    def test_no_candidates_give_no_hits(self, mode):
        assert ranked(select(random_candidates(0), np.arange(0)), mode) == []


@pytest.mark.parametrize("mode", ["hybrid", "vector", "rrf"])
def test_everything_eligible_that_has_a_vector_is_ranked(mode):
    for candidates in map(random_candidates, range(40)):
        found = candidates.memory[[hit.index for hit in ranked(candidates, mode)]]
        assert set(found) >= set(candidates.memory[candidates.eligible & (candidates.cosine > -1)])


@pytest.fixture(scope="module")
def store():
    return Store("Owns a grey cat", "Feeds the kitten at dawn", "Drives a tram", "Likes figs")


def test_keyword_mode_returns_only_matches(store):
    assert list(store.scores("cat", mode="keyword")) == ["Owns a grey cat"]


def test_vector_mode_follows_the_cosine(store):
    _, candidates = store.prepare("cat")
    order = [hit.index for _, hit in store.hits("cat", mode="vector")]
    assert order == list(np.argsort(-candidates.cosine))


def test_rrf_adds_reciprocal_ranks(store):
    (_, first), (_, second) = store.hits("cat", mode="rrf", top_k=2, explain=True)
    assert first.shares == pytest.approx({"meaning": 1 / 61, "keyword": 1 / 61})
    assert second.shares == pytest.approx({"meaning": 1 / 62, "keyword": 0})


def test_without_vectors_only_what_matches_is_returned(store):
    assert list(store.scores("tram", unembedded=...)) == ["Drives a tram"]


def test_a_query_of_hundreds_of_words_finds_its_match():
    words = [f"{first}{second}" for first in WORDS for second in "bcfghjkp"]
    assert Store(" ".join(words[:60]), "Likes figs").best(" ".join(words)).startswith("worda")


def test_every_signal_has_a_weight_and_can_be_left_out(store):
    assert set(SIGNAL_NAMES) == set(WEIGHTS)
    hits = store.hits("cat", without=frozenset(SIGNAL_NAMES) - {"meaning"}, explain=True)
    assert [list(hit.shares) for _, hit in hits] == [["meaning"]] * 4


def test_an_extra_signal_moves_a_memory_and_is_explained(store):
    memory, hit = store.hits("cat", extra={"graph": np.array([0, 0, 50.0, 0])}, explain=True)[0]
    assert (memory.content, hit.shares["graph"]) == ("Drives a tram", 50)


def test_an_ineligible_message_still_gives_context():
    store = Store(
        *chat("Ana: Which dentist do you use?", "Ben: Okafor"),
        *chat("Ana: Which bus do you take?", "Ben: Nine", session=2),
    )
    query, candidates = store.prepare("dentist")
    replies = replace(candidates, eligible=np.array([False, True, False, True]))
    hits = rank(query, replies, mode="hybrid", top_k=5, scale=store.embedder.scale)
    assert [hit.index for hit in hits] == [1, 3]


@pytest.mark.parametrize("apart", [{"session": 2}, {"days_ago": 3}])
def test_context_stops_at_another_session_or_a_long_silence(apart):
    store = Store(*chat("Ana: Which dentist do you use?", **apart), *chat("Ben: Okafor"))
    assert "Okafor" not in store.scores("dentist", unembedded=...)


class TestDiversify:
    HITS = [Hit(0, 0.9), Hit(1, 0.88), Hit(2, 0.7), Hit(3, 0.6)]
    VECTORS = np.array([[1, 0], [1, 0], [0, 1], [0, 0]])

    def chosen(self, **options):
        return [hit.index for hit in diversify(self.HITS, self.VECTORS, **options)]

    def test_a_repeat_gives_way(self):
        assert self.chosen(top_k=3, diversity=0.5) == [0, 2, 3]

    def test_no_diversity_keeps_the_order(self):
        assert self.chosen(top_k=9, diversity=0) == [0, 1, 2, 3]

    def test_the_best_stays_first(self):
        assert self.chosen(top_k=1, diversity=1) == [0]
