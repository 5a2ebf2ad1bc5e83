from benchmarks.facts import Outcome, calibration_cells, ranking_cells
from benchmarks.labelled import Question, Store

STORE = Store("ada", "facts", facts=(), sessions=(), questions=())


def outcome(answers, **scores):
    return Outcome(STORE, Question("?", frozenset(answers)), scores)


def test_ranking_figures_leave_out_unanswerable_questions():
    outcomes = [outcome({"a"}, a=0.9, b=0.1), outcome({"b"}, a=0.9, b=0.1), outcome((), a=0.2)]
    assert ranking_cells(outcomes) == (2, "50.0", "100.0", "75.0")


def test_an_answer_that_was_not_returned_counts_against_calibration():
    assert calibration_cells([outcome({"a", "b"}, a=0.6)]) == (2, "50.0", 0, "-")


def test_an_unanswerable_question_is_judged_by_its_best_score():
    assert calibration_cells([outcome((), a=0.3, b=0.1), outcome(())]) == (0, "-", 2, "50.0")
