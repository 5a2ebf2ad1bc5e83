from datetime import UTC, datetime

import pytest

from memories.dates import find, recurrence


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I swim every Monday.", "every Monday"),
        ("Every other Friday we meet", "every other Friday"),
        ("I teach every Monday and Thursday evening", "every Monday and Thursday evening"),
        ("I swim on Tuesdays", "on Tuesdays"),
        ("I work Mondays and Fridays", "Mondays and Fridays"),
        ("I bake on Sunday mornings", "on Sunday mornings"),
        ("I bake on Sunday afternoons", "on Sunday afternoons"),
        ("I work three afternoons a week", "three afternoons a week"),
        ("I run twice a week", "twice a week"),
        ("I run 3-4 times a month", "3-4 times a month"),
        ("I take it daily", "daily"),
        ("We go every two years", "every two years"),
        ("We camp each summer", "each summer"),
        ("Rent is due on the 1st of every month", "on the 1st of every month"),
    ],
)
def test_a_recurrence_is_found_and_is_not_a_date(text, expected):
    assert recurrence(text) == expected
    assert find(text, datetime(2023, 5, 24, tzinfo=UTC)) == []


@pytest.mark.parametrize(
    "text",
    ["", "I swam on Monday", "I hate Mondays", "I read the Daily Mail", "Every time, each of us"],
)
def test_other_words_are_no_recurrence(text):
    assert recurrence(text) is None
