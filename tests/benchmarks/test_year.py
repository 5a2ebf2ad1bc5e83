import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.locomo import Conversation, Question, Session, Turn
from benchmarks.rewording import RULES, reword
from benchmarks.year import targets
from benchmarks.year_figures import Figures, pooled
from benchmarks.year_plan import YEAR, Asking, Fact, Reflection, Rewrite, plan

START = datetime(2030, 1, 1, tzinfo=UTC)


def planned(seed=0, days_apart=9):
    sessions = tuple(
        Session(f"s{n}", START + timedelta(days=days_apart * n), (Turn(f"t{n}", "Ana", "Hello"),))
        for n in range(20)
    )
    questions = tuple(Question(f"q{n % 30}", "", frozenset({f"t{n % 20}"})) for n in range(40))
    facts = {each.id: [Fact("Ana likes tea.", "fact", each.turns[0].id)] for each in sessions}
    return plan(Conversation("c", sessions, questions), facts, seed)


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("synonym", "Ana enjoys big dogs.", "Ana likes big dogs."),
        ("contraction", "Ana does not drive.", "Ana doesn't drive."),
        ("contraction", "Ana is tall.", "Ana's tall."),
        ("filler", "Ana really likes tea.", "Ana likes tea."),
        ("filler", "Ana is tall.", "Ana is actually tall."),
        ("filler", "The shop is shut.", "The shop is shut."),
        ("framing", "Ana swims.", "Note that Ana swims."),
        ("possessive", "Ana's old dog is Rex.", "The old dog of Ana is Rex."),
        ("fronting", "Ana plays chess with friends.", "With friends, Ana plays chess."),
    ],
)
def test_each_rule_says_the_same_in_other_words(rule, text, expected):
    assert RULES[rule](text) == expected


def test_a_text_that_no_rule_fits_is_not_reworded():
    assert reword("42", random.Random(0)) is None


@pytest.mark.parametrize("days_apart", [9, 40])
def test_nothing_is_stored_asked_or_repeated_before_it_was_said(days_apart):
    events, stored = planned(days_apart=days_apart).year, set()
    for moment, event in events:
        if isinstance(event, Session):
            assert moment >= event.occurred_at - timedelta(seconds=1)
            stored.add(event.turns[0].id)
        elif isinstance(event, Asking):
            assert event.question.evidence <= stored
        elif isinstance(event, Rewrite):
            assert event.fact.turn_id in stored
    assert events[-1] == (events[0][0] + YEAR, Reflection())


def test_half_of_the_questions_are_never_asked_and_some_are_asked_often():
    year = planned()
    events = [event for _, event in (*year.year, *year.later_years)]
    times = Counter(event.question.text for event in events if isinstance(event, Asking))
    assert (len(times), len(year.asked) + len(year.unasked)) == (15, 40)
    assert times.keys().isdisjoint(question.text for question in year.unasked)
    assert max(times.values()) > 10 * min(times.values())
    assert planned() == year != planned(seed=1)


def figures(**given):
    empty = Figures(
        [0.8], [0.8], [], Counter(), Counter(), 100, 0, Counter(), Counter(), 0, [], Counter()
    )
    return replace(empty, **given)


def test_conversations_are_pooled_by_their_size():
    both = pooled([figures(redundancy=0.4), figures(live_facts=300, asked=[0, 1])])
    assert (both.redundancy, both.asked) == (0.1, [0.8, 0, 1])


def test_a_target_that_is_missed_is_reported_so():
    good = dict.fromkeys(("all", "no-decay", "none"), figures())
    bad = figures(redundancy=0.09, doubled=9, asked=[0.799], unasked=[0.78])
    assert [met for *_, met in targets(good)] == [True] * 4
    assert [met for *_, met in targets(good | {"all": bad, "no-decay": bad})] == [False] * 4
