"""The forgetting policy's page: a forecast first, and then saving."""

import pytest

from reflection.access import forgetting
from reflection.actions.policy import Settings, change_policy
from tests.cast import later
from tests.console import Person, faults, saved

PAGE = "policy/"


@pytest.fixture
def owner(cast):
    return Person(cast)


def policy(cast):
    return forgetting.policy(cast.operator)


def test_a_change_is_forecast_against_the_present_and_saved_in_a_second_step(cast, owner):
    cast.owner.remember("Parked in spot 42", importance=0.0)
    shown = owner.submit(PAGE, clearing=False).context
    assert shown["changes"] == [("Clear the text of what has long decayed", "On", "Off")]
    assert shown["milestones"]["Next run"] == [(1, ""), (0, ""), (0, ""), (0, "")]
    assert shown["milestones"]["In 3 years"] == [(0, ""), (0, ""), (1, "+1"), (0, "−1")]
    last = {series.name: series.values[-1] for series in shown["chart"].series}
    assert (last["Cleared, present"], last["Cleared, proposed"]) == (1, 0)
    assert policy(cast).clearing
    saved(owner.submit(PAGE, clearing=False, save=shown["stamp"]))
    assert not policy(cast).clearing


def test_what_was_not_forecast_is_not_saved(cast, owner):
    stamp = owner.submit(PAGE, min_kept_days=400).context["stamp"]
    assert "Nothing was saved" in owner.submit(PAGE, min_kept_days=1, save=stamp).text
    opened = owner.open_form(PAGE)
    change_policy(Settings(learning=False), actor=cast.operator)
    stale = owner.post(PAGE, opened | {"min_kept_days": 400, "save": stamp})
    assert len(stale.context["changes"]) == 2
    assert (policy(cast).min_kept_days, policy(cast).learning) == (365, False)


def test_a_policy_that_would_clear_at_once_says_so(cast, owner):
    with later(days=-300):
        cast.owner.remember("Parked in spot 42", importance=0.0)
    assert "would clear 1 more memory" in owner.submit(PAGE, min_kept_days=30).text


def test_bad_values_name_their_field(owner):
    assert "nothing to save" in owner.submit(PAGE).text
    for name, value in [
        ("dormant_below", 1),
        ("decayed_below", 0.5),
        ("cleared_below", "nan"),
        ("min_kept_days", -1),
        ("long_term_days", "9" * 30),
    ]:
        assert faults(owner.submit(PAGE, **{name: value})) == [name]
