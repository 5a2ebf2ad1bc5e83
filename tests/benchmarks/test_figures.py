from benchmarks import figures

SESSION_OF = {"a1": "a", "a2": "a", "a3": "a", "b1": "b", "b2": "b", "c1": "c"}


def test_turn_recall_is_the_share_of_evidence_within_the_cutoff():
    assert figures.turn_recall(["a1", "b1", "c1"], {"a1", "c1"}, k=2) == 0.5


def test_the_cutoff_is_ten():
    ranking = list("abcdefghijk")
    assert figures.turn_recall(ranking, {"j"}) == 1
    assert figures.turn_recall(ranking, {"k"}) == 0


def test_a_neighbour_of_the_evidence_misses_the_turn_but_hits_the_session():
    assert figures.turn_recall(["a2"], {"a1"}) == 0
    assert figures.session_any_hit(["a2"], {"a1"}, SESSION_OF) == 1


def test_any_hit_counts_results_and_session_recall_counts_distinct_sessions():
    ranking = ["a1", "a2", "a3", "b1", "c1"]
    assert figures.session_any_hit(ranking, {"b2"}, SESSION_OF, k=2) == 0
    assert figures.session_recall(ranking, {"b2"}, SESSION_OF, k=2) == 1


def test_session_recall_counts_a_session_once_however_much_evidence_it_holds():
    assert figures.session_recall(["b1"], {"b1", "b2", "c1"}, SESSION_OF) == 0.5


def test_top_one_and_reciprocal_rank_follow_the_best_placed_evidence():
    assert figures.top_one(["a1", "b1"], {"a1", "b1"}) == 1
    assert figures.top_one(["c1", "b1"], {"b1"}) == 0
    assert figures.reciprocal_rank(["c1", "b1", "a1"], {"a1", "b1"}) == 0.5


def test_an_empty_ranking_scores_nothing():
    assert figures.top_one([], {"a1"}) == 0
    assert figures.reciprocal_rank([], {"a1"}) == 0
    assert figures.session_recall([], {"a1"}, SESSION_OF) == 0
