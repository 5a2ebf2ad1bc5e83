import json
from datetime import UTC, datetime

import pytest

from benchmarks import locomo

SAMPLE = {
    "sample_id": "invented",
    "conversation": {
        "speaker_a": "Una",
        "session_10_date_time": "12:05 am on 2 March, 2021",
        "session_10": [{"dia_id": "D10:1", "speaker": "Una", "text": "The kite tore."}],
        "session_2_date_time": "3:30 pm on 14 February, 2021",
        "session_2": [
            {"dia_id": "D2:1", "speaker": "Una", "text": "Mine.", "blip_caption": "a kite"}
        ],
        "session_11_date_time": "9:00 am on 3 March, 2021",
    },
    "qa": [
        {"question": "Two labels in one?", "category": 1, "evidence": ["D2:1; D10:1"]},
        {"question": "One bad label?", "category": 5, "evidence": ["D", "D2:1", "D7:7"]},
        {"question": "Only bad labels?", "category": 4, "evidence": ["D7:7"]},
        {"question": "No labels?", "category": 3, "evidence": []},
    ],
}


@pytest.fixture
def conversation(tmp_path):
    path = tmp_path / "sample.json"
    path.write_text(json.dumps([SAMPLE]))
    return locomo.load(path)[0]


def test_sessions_that_have_turns_come_in_numeric_order_with_their_times(conversation):
    assert [session.occurred_at for session in conversation.sessions] == [
        datetime(2021, 2, 14, 15, 30, tzinfo=UTC),
        datetime(2021, 3, 2, 0, 5, tzinfo=UTC),
    ]
    assert conversation.session_of_turn() == {"D2:1": "session_2", "D10:1": "session_10"}


def test_a_caption_is_added_to_the_text(conversation):
    contents = [session.turns[0].content for session in conversation.sessions]
    assert contents == ["Mine. [photo: a kite]", "The kite tore."]


def test_only_labels_that_name_a_turn_are_evidence(conversation):
    assert [(question.category, question.evidence) for question in conversation.questions] == [
        ("multi-hop", {"D2:1", "D10:1"}),
        ("adversarial", {"D2:1"}),
    ]
