"""What is a conflict and what is not, on model-labelled pairs."""

from datetime import timedelta

import pytest

from reflection.rules import Advice, Bearing, judge, keys
from tests.reflection.rules.pairs import NOW, THEN, claim, table, verdict

RAISED = {Bearing.CONFLICT, Bearing.CHANGE}
CONFLICTS = table("""
    polarity | Drinks coffee every morning | The user doesn't drink coffee
    polarity | Has never been to Japan | Visited Japan in 2019
    polarity | I don't have any pets | My dog sleeps on my bed
    polarity | Is an only child | Her brother Paul lives in Denver
    polarity | Is unemployed | Works at Brightside
    polarity | Friday deploys are allowed | Friday deploys are forbidden
    polarity | Runs every day | Doesn't run
    polarity | The Basic plan does not include SSO | SSO works on the Basic plan
    attitude | Is a big fan of horror films | Can't stand horror movies
    attitude | Loves running | Hates running
    attitude | Hates seafood | Loves prawns
    attitude | Prefers tea over coffee | Prefers coffee to tea
    attitude | Thinks the gym is boring | Really enjoys the gym
    status | Ticket 4521 is still open | Ticket #4521 has been resolved
    status | The refund was approved | The refund request was denied
    status | The van is insured | The van is uninsured
    value | I live in Manchester | User's home is in Bristol
    value | Works at Northwind | Is a data analyst at Contoso
    value | Birthday is 12 April | Was born on June 3rd
    value | Has two children | User has three kids
    value | Favourite colour is green | Blue is her favorite color
    value | The budget for Atlas is $50k | Project Atlas has a budget of 80,000 dollars
    value | The report is due on 14 March | The deadline for the report is April 2
    value | Priya leads the migration | The migration is owned by Tom
    value | Rosa is responsible for QA | Ivan is responsible for QA
    value | The customer is on the Pro plan | Customer's subscription is Basic
    value | The billing service uses Postgres | The billing service runs on MySQL
    value | Backups run nightly | Backups are taken once a week
    value | The project requires Python 3.9 | The project runs on Python 3.12
    value | My cat Luna is four years old | Luna is nine
    value | The call is at 7 in the am | The call is at 7pm
    value | The call is at 7 in the morning | The call is at 7 in the evening
    constraint | Allergic to peanuts | Has a peanut butter sandwich for lunch
    constraint | Follows a vegan diet | Favourite food is cheese fondue
    constraint | Has coeliac disease | Eats sourdough toast for breakfast
    constraint | Is allergic to penicillin | Is taking amoxicillin
""")


@pytest.mark.parametrize(("rule", "first", "second"), CONFLICTS)
def test_a_contradiction_is_flagged_in_either_order(rule, first, second):
    for found in (verdict(first, second), verdict(second, first)):
        assert (found.bearing, found.rule) == (Bearing.CONFLICT, rule)


@pytest.mark.parametrize(("rule", "first", "second"), CONFLICTS)
def test_contradicting_claims_share_a_key(rule, first, second):
    assert keys(claim(first)) & keys(claim(second))


@pytest.mark.parametrize(
    ("first", "second"),
    table("""
    Likes tea | Likes coffee
    Likes coffee | Dislikes instant coffee
    Doesn't like coffee | Loves coffee cake
    Doesn't like running in the rain | Loves running
    Ana is vegetarian | Ben loves steak
    My sister lives in Oslo | I live in Madrid
    My son Leo is 7 | My son Max is 10
    Visited her parents in April | Didn't visit her parents in May
    Revenue was $2M in 2022 | Revenue was $3M in 2023
    The build failed on Monday | The build passed on Tuesday
    Ticket 88 is open | Ticket 91 is closed
    Seat 1 is assigned to Ana | Seat 2 is assigned to Bo
    Lives in Germany | Lives in Berlin
    Lives in Kreuzberg | Lives in Berlin
    Lives in the Netherlands | Lives in Haarlem
    Ana is based in Germany | Ana is now based in Berlin
    Doesn't go to London | Is based in London
    Works at a bank | Works at Barclays
    Birthday is in March | Birthday is on 3 March
    Is over 40 | Is 45 years old
    Has two cats | Has 2 cats
    The deadline is 2025-03-14 | The deadline is March 14th
    The deadline is 03/04/2025 | The deadline is 3 April
    The meeting is at 3pm | The meeting is at 15:00
    The meeting is at 3 in the afternoon | The meeting is at 3pm
    The budget is $4.1 million | The budget is $4,100,000
    Sprints last two weeks | Sprints are 14 days long
    Pays $1,200 a year | Pays $100 a month
    Used to live in Dublin | Lives in Cork
    Hated olives as a child | Loves olives
    Speaks French | Speaks Spanish
    Plays tennis on Mondays | Plays tennis on Thursdays
    Has no pets | Wants to get a dog
    Lives in Leeds | Is moving to York next month
    Is vegan | Loves oat milk lattes
    Is vegetarian | Cooked a chicken for her parents
    Is allergic to cats | Loves cats
    The design budget is $10k | The marketing budget is $25k
    The workshop starts at 9am | The workshop ends at 4pm
    The service uses PostgreSQL | The service uses Redis
    Is working on the plans | Is writing the plans down
    The team had a retro on 5 March | The team had a retro on 19 March
    Is not happy with the price | Is happy with the support
    """),
)
def test_what_can_both_hold_is_not_raised(first, second):
    assert not {verdict(first, second).bearing, verdict(second, first).bearing} & RAISED


def test_only_claims_about_one_thing_are_left_to_a_model():
    assert verdict("The thesis is finished", "Is dreading the thesis").bearing is Bearing.UNDECIDED
    assert verdict("Ana plays chess", "The invoice was sent").bearing is Bearing.COMPATIBLE


@pytest.mark.parametrize("text", ["Ana lives in Rome", "I live in Rome", "Lives in Rome"])
def test_a_speaker_is_the_same_person_by_any_name(text):
    said = claim("Ana lives in Oslo", speaker="Ana")
    assert judge(said, claim(text, NOW)).bearing is Bearing.CONFLICT
    assert keys(said) & keys(claim(text))


@pytest.mark.parametrize("text", ["Ben lives in Rome", "I live in Rome"])
def test_two_speakers_are_two_people(text):
    found = judge(claim("I live in Oslo", speaker="Ana"), claim(text, NOW, speaker="Ben"))
    assert found.bearing not in RAISED


def test_people_grow_older():
    a_year_on = THEN + timedelta(days=365)
    assert judge(claim("Is 34"), claim("Is 35", a_year_on)).bearing not in RAISED
    assert judge(claim("Is 34"), claim("Is 41", a_year_on)).bearing is Bearing.CONFLICT


def test_one_appointment_follows_another():
    later = "The appointment is on 20 March 2025"
    assert verdict("The appointment is on 10 February 2025", later).bearing not in RAISED
    assert verdict("The appointment is on 10 March 2025", later).bearing is Bearing.CONFLICT


def test_relative_dates_are_read_from_when_they_were_said():
    found = verdict("The deadline is next month", "The deadline is in March")
    assert found.bearing not in RAISED
    assert verdict("The deadline is next month", "The deadline is in June").bearing in RAISED


def test_the_advice_is_to_keep_an_allergy():
    assert verdict("Is allergic to nuts", "Eats walnuts").advice is Advice.KEEP_EARLIER
    assert verdict("Eats walnuts", "Is allergic to nuts").advice is Advice.KEEP_LATER


def test_a_reason_holds_no_word_of_the_texts():
    found = verdict("My zorblat is Quibble", "My zorblat is Frumple")
    assert found.reason == "They give two values for the same attribute."
