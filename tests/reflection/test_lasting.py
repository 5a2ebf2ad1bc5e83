"""What lasts, and what a curve may tell."""

import pytest

from reflection.actions import decay
from tests.cast import later, ok
from tests.reflection.conflicting import state
from tests.reflection.stages import finish

pytestmark = pytest.mark.usefixtures("parser")
ANN = {"user_id": "ann"}


def test_curve_and_forecast_do_not_tell_of_a_hidden_conflict(cast):
    tea = state(cast.owner, "I like tea.", 1)
    cast.run_jobs()

    def seen():
        curve = ok(cast.owner.get(f"/memories/{tea['id']}/curve"))
        return curve["cleared_at"], ok(cast.owner.get("/policy/forecast", as_of="2060-01-01"))

    before = seen()
    state(cast.stranger, "I hate tea.", 2)
    cast.run_jobs()
    assert seen() == before


@pytest.mark.parametrize(
    ("turns", "extract"),
    [
        ([{"role": "assistant", "content": "Any allergies?"}, "Yes, peanuts."], True),
        ([{"role": "assistant", "content": "Any allergies?"}, "Yes, peanuts."], False),
        (["I'm allergic to peanuts."], False),
    ],
)
def test_an_allergy_stated_once_is_there_two_years_later(cast, turns, extract):
    cast.admin.say(*turns, extract=extract, **ANN)
    cast.run_jobs()
    with later(days=731):
        finish(cast, decay)
        assert any("peanuts" in text for text in cast.admin.listed(**ANN))
