import json
from datetime import timedelta

import pytest

from benchmarks import extraction_set

ITEM = {
    "at": "noon",
    "speaker": "Ada",
    "earlier": ["assistant", "Any news?"],
    "text": "I sold the van yesterday",
    "plain": ["ada sold van"],
    "indirect": ["?!ada own|has van"],
    "dates": {"yesterday": "2025-06-30"},
}


@pytest.fixture
def load(tmp_path):
    def load_with(**changes):
        path = tmp_path / "set.json"
        times = {"noon": "2025-07-01T12:00 Europe/Berlin"}
        path.write_text(json.dumps({"times": times, "topics": {"personal": [ITEM | changes]}}))
        return extraction_set.load(path)[0]

    return load_with


def test_an_item_is_a_users_turn_on_their_own_clock(load):
    item = load()
    assert (item.turn.role, item.turn.speaker) == ("user", "Ada")
    assert item.turn.said_at.utcoffset() == timedelta(hours=2)
    assert [(turn.role, turn.speaker) for turn in item.earlier] == [("assistant", "")]


def test_marks_say_what_is_optional_and_what_is_negated(load):
    sold, owns = load().facts
    assert (sold.plain, sold.required, sold.negated) == (True, True, {False})
    assert (owns.plain, owns.required, owns.negated) == (False, False, {True})
    assert owns.keys == (("ada",), ("own", "has"), ("van",))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"dates": {"today": "2025-07-01"}}, "today"),
        ({"lookalikes": ["May"]}, "May"),
        ({"triples": ["ada sells van"]}, "sells"),
    ],
)
def test_a_faulty_label_is_refused(load, change, reason):
    with pytest.raises(ValueError, match=reason):
        load(**change)


def test_the_shipped_set_is_large_and_varied():
    items = extraction_set.load(extraction_set.SENTENCES)
    assert len({item.turn.text for item in items}) == len(items) >= 260
    assert 0.3 < sum(not item.facts for item in items) / len(items) < 0.4
    assert sum(label.required for item in items for label in item.dates) >= 90
    assert sum(len(item.lookalikes) for item in items) >= 25
