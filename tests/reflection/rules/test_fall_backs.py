"""The loose rules, which may raise a conflict but never supersede. Pairs are model-labelled."""

import pytest

from reflection.rules import Bearing, keys
from tests.reflection.rules.pairs import claim, table, verdict


@pytest.mark.parametrize(
    ("earlier", "later", "rule"),
    table("""
    Loves the new laptop | Regrets buying the new laptop | attitude
    Has always loved winter | Winter is her least favourite season | attitude
    Finds gardening relaxing | Considers gardening a tedious chore | attitude
    Has a nut allergy | Sprinkles walnuts on her porridge | constraint
    Has not eaten meat in ten years | Had a steak on Friday | constraint
    Is intolerant to wheat | Has two slices of toast each morning | constraint
    The thesis is finished | Is writing the thesis | status
    Weekly reports go to Helen | Weekly reports now go to Imran | value
    Works on the payments team | Has moved to the search team | value
    """),
)
def test_a_loose_match_is_left_to_a_person(earlier, later, rule):
    found = verdict(earlier, later)
    assert (found.bearing, found.rule) == (Bearing.CONFLICT, rule)


def test_opposite_feelings_share_a_key():
    assert keys(claim("Loves the new laptop")) & keys(claim("Regrets buying the new laptop"))


@pytest.mark.parametrize(
    ("earlier", "later"),
    table("""
    I like tune 3 | I like tune 5
    Hates cleaning | Cleans the flat every Sunday
    Loves her dog | Is worried about her dog
    Dislikes dogs | Dogs are her sister's favourite animals
    Hates travelling for work | Loves travelling with her family
    Is vegan | Volunteers with rescued chickens
    Is intolerant to wheat | Has rice cakes each morning
    Does not have a garden | Waters her neighbour's garden
    The app integrates with Slack | The app now integrates with Zoom
    """),
)
def test_a_near_miss_raises_nothing(earlier, later):
    assert verdict(earlier, later).bearing in {Bearing.COMPATIBLE, Bearing.UNDECIDED}
