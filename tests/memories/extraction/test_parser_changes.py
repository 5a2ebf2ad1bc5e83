"""Facts keep what the conflict rules need. All is said on Wednesday 15 May 2024."""

import pytest

from memories.extraction.contract import Turn
from tests.memories.extraction.test_parser import SAID_AT, table


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
    I live in Denver now. | User lives in Denver now
    Now I live in Lisbon. | User lives in Lisbon now
    These days I drive a Tesla. | User drives a Tesla now
    From now on, the retro is on Mondays. | The retro is on Mondays now
    Now, I live in Lisbon. | User lives in Lisbon
    I also work at Globex now. | User works at Globex too
    We moved the launch to Friday. | User's team moved the launch to 17 May 2024
    My phone number is 07700 900123. | User's phone number is 07700 900123
    The migration is still in progress. | The migration is in progress
    I don't want marketing emails. | User does not want marketing emails
    I'm really happy with the service. | User is happy with the service
    Summer is my favourite season. | Summer is User's favourite season
    Please don't call me. | User does not want to be contacted by phone
    Stop sending me the newsletter. | User does not want the newsletter
    Please update my address to 19 Mill Lane. | User's address is 19 Mill Lane now
    I couldn't reset my password. | User did not manage to reset their password
    I hate this project. | User hates the project
    I don't touch alcohol. | User does not consume alcohol
    Mushrooms are disgusting. | User finds mushrooms disgusting
    I think pair programming is great. | User finds pair programming great
    Just a reminder that I'm vegan. | User is vegan
    I hate cooking. | User hates cooking
    I tutor maths students. | User tutors maths students
    I cycle to work now. | User cycles to work now
    I never travel. | User never travels
    I need to pick up my daughter. | User has a daughter
    The coupon didn't work. | The coupon did not work
    We're married. | User is married
    """),
)
def test_changes_statuses_and_standing_preferences_are_kept(parser, text, expected):
    statements = parser.extract([Turn("user", "", text, SAID_AT)]).statements
    assert [statement.text for statement in statements] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Call me when you land.",
        "Send me a recipe for lasagna.",
        "I couldn't agree more.",
        "Could you stop sending me the newsletter?",
        "If mushrooms are disgusting, skip them.",
        "The sunset is amazing!",
        "The film was awful.",
    ],
)
def test_requests_remarks_and_figures_of_speech_are_not(parser, text):
    assert parser.extract([Turn("user", "", text, SAID_AT)]).statements == []
