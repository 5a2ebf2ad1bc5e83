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
    """),
)
def test_changes_statuses_and_standing_preferences_are_kept(parser, text, expected):
    statements = parser.extract([Turn("user", "", text, SAID_AT)]).statements
    assert [statement.text for statement in statements] == [expected]
