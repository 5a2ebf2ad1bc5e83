import json

import pytest

from benchmarks import labelled

STORE = {
    "name": "ada",
    "kind": "mixed",
    "facts": {"f1": "Keeps bees"},
    "sessions": [
        {"at": "2025-03-01T09:00:00Z", "turns": {"t1": ["Ada", "Hi"], "t2": ["assistant", "Hello"]}}
    ],
    "questions": {"What are my hobbies?": ["f1"], "Who is my dentist?": []},
}


@pytest.fixture
def load(tmp_path):
    def load_with(**changes):
        path = tmp_path / "set.json"
        path.write_text(json.dumps({"stores": [STORE | changes]}))
        return labelled.load(path)[0]

    return load_with


def test_a_store_holds_its_facts_then_its_turns(load):
    store = load()
    assert store.memory_ids == ["f1", "t1", "t2"]
    assert [question.answers for question in store.questions] == [{"f1"}, set()]


def test_a_speaker_is_a_role_or_a_named_user(load):
    turns = load().sessions[0].turns
    assert [(turn.role, turn.name) for turn in turns] == [("user", "Ada"), ("assistant", None)]


def test_a_label_that_names_no_memory_is_refused(load):
    with pytest.raises(ValueError, match="f9"):
        load(questions={"Where do I live?": ["f9"]})


def test_an_id_used_twice_is_refused(load):
    with pytest.raises(ValueError, match="same id"):
        load(facts={"t1": "Keeps bees"})


@pytest.mark.parametrize("path", [labelled.TUNING, labelled.HELD_OUT], ids=lambda path: path.stem)
def test_each_shipped_store_is_its_own_user_with_both_sorts_of_question(path):
    stores = labelled.load(path)
    assert len({store.name for store in stores}) == len(stores)
    for store in stores:
        assert {bool(question.answers) for question in store.questions} == {True, False}


def test_the_held_out_set_shares_no_fact_with_the_tuning_set():
    tuning, held_out = (
        {fact.content for store in labelled.load(path) for fact in store.facts}
        for path in (labelled.TUNING, labelled.HELD_OUT)
    )
    assert tuning.isdisjoint(held_out)
