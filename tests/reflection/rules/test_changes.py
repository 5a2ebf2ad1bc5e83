"""A change supersedes with no person, so it must be plain and replace all that was said."""

import pytest

from reflection.rules import Advice, Bearing, judge
from tests.reflection.rules.pairs import NOW, claim, table, verdict


@pytest.mark.parametrize(
    ("earlier", "later"),
    table("""
    Lives in Leeds | Moved to Glasgow last week
    Moved to Berlin | Moved to Lisbon
    Lives in Austin | Lives in Denver now
    Works at Initech | No longer works at Initech
    Works at Deloitte | Has left Deloitte and joined KPMG
    Works at Fabrikam | Started a new job at Tailspin
    Smokes | Quit smoking
    Is vegetarian | Is not a vegetarian any more
    Uses Spotify | Switched from Spotify to Tidal
    Is on the Starter plan | Upgraded to Enterprise
    The launch is on 10 March | We pushed the launch to 24 March
    The review is on Tuesday | The review was rescheduled to Thursday
    Sam owns the payments service | Lena took over the payments service from Sam
    User's manager is Kate | User's new manager is Luis
    """),
)
def test_a_clear_later_change_supersedes(earlier, later):
    assert verdict(earlier, later).bearing is Bearing.CHANGE


@pytest.mark.parametrize(
    ("earlier", "later"),
    table("""
    Lives in Berlin with her two cats | Moved to Lisbon
    Lives in Berlin and works at Acme | Moved to Lisbon
    Plays tennis and golf | No longer plays tennis
    The demo is on 3 May at 2pm | The demo was moved to 4pm
    Moved to Lisbon | Lives in Berlin
    No longer smokes | Smokes
    Lives in Berlin | Moved to Paris in 2024
    Lives in Leeds | Moved to Marketing
    Is allergic to nuts | Now eats walnuts
    """),
)
def test_a_partial_or_doubtful_change_goes_to_a_person(earlier, later):
    assert verdict(earlier, later).bearing is Bearing.CONFLICT


@pytest.mark.parametrize(
    ("earlier", "later"),
    table("""
    Lives in Berlin | Moved to Kreuzberg
    Lives in Berlin | Moved to Paris in 2010
    Lives in Berlin | Moved to Paris as a child
    Lives in Berlin | Moved to Python for scripting
    Lives in Berlin | Moved her mother to Paris
    Lives in Berlin | Has not moved to Paris
    Lives in Berlin | Might move to Paris
    Lives in Berlin | Have you moved to Paris?
    Lives in Berlin | Left Berlin on Friday for a conference
    Works at Acme | Now also works at Globex
    Works at Acme | No longer works at Acme on Fridays
    Drinks coffee | Stopped for coffee
    Drinks coffee | Tried to quit coffee
    Has a yoga class | Cancelled her yoga class today
    Has a phone | Dropped her phone
    Likes jazz | Now likes opera
    """),
)
def test_what_only_sounds_like_a_change_is_not_raised(earlier, later):
    assert verdict(earlier, later).bearing in {Bearing.COMPATIBLE, Bearing.UNDECIDED}


def test_at_equal_times_the_change_is_preferred_in_either_order():
    plain, moved = claim("Lives in Berlin"), claim("Moved to Lisbon")
    assert judge(plain, moved).bearing is Bearing.CHANGE
    found = judge(moved, plain)
    assert (found.bearing, found.advice) == (Bearing.CONFLICT, Advice.KEEP_EARLIER)


def test_of_two_changes_at_one_time_neither_supersedes():
    assert judge(claim("Moved to Rome"), claim("Moved to Oslo")).bearing is Bearing.CONFLICT


def test_a_named_speaker_does_not_supersede_what_was_posted():
    found = judge(claim("Lives in Berlin"), claim("Ana moved to Oslo", NOW, speaker="Ana"))
    assert found.bearing is Bearing.CONFLICT
