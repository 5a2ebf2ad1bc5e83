import json

import pytest

from memories.extraction.model import ModelExtractor
from memories.extraction.model.batches import BATCH_BYTES
from tests.memories.extraction.scripted import ScriptedModel, extract, turn
from tests.model_server import proposal


def test_system_turns_are_never_sent_and_sources_keep_their_numbers():
    model = ScriptedModel([proposal("User likes tea.", "I like tea")])
    system = turn("A secret prompt", "system")
    extraction = ModelExtractor(model).extract([system, turn("I like tea")], earlier=[system])
    assert "secret" not in json.dumps(model.data)
    assert extraction.statements[0].sources == (1,)


def test_turns_with_no_user_in_them_cost_no_call():
    model = ScriptedModel()
    ModelExtractor(model).extract([turn("Hello", "assistant"), turn(" ")], earlier=[turn("Hi")])
    assert model.data == []


def test_a_bad_statement_does_not_sink_the_batch():
    good = proposal("User likes tea.", "I like tea", importance=7)
    model = ScriptedModel(
        [
            "nonsense",
            good | {"kind": "command"},
            good | {"turn": -1},
            proposal("User is an AI.", "I am an AI", turn=1),
            good | {"facet": "mood"},
            good,
        ]
    )
    extraction = ModelExtractor(model).extract(
        [turn("I like tea"), turn("I am an AI", "assistant")]
    )
    assert [(each.text, each.importance) for each in extraction.statements] == [(good["text"], 1)]
    assert extraction.dropped == {"malformed": 2, "unknown_turn": 1, "not_a_user_turn": 1}


def test_a_statement_cites_the_turn_that_explains_its_pronoun():
    model = ScriptedModel([proposal("Ana is a vet.", "She is a vet", turn=2)])
    turns = [turn("Ana is here"), turn("Nice!", "assistant"), turn("She is a vet")]
    assert ModelExtractor(model).extract(turns).statements[0].sources == (0, 2)


def test_a_speaker_is_called_by_name():
    [statement] = extract("I like tea", "The user likes tea.", speaker="Ana Li").statements
    assert statement.text == "Ana Li likes tea."


@pytest.mark.parametrize("filler", ["It rained again. ", "word ", "x", "下雨了"])
def test_a_long_turn_is_sent_whole_in_pieces_that_fit(filler):
    text = filler * 3000
    model = ScriptedModel()
    ModelExtractor(model).extract([turn(text)])
    sent = ["".join(each["text"] for each in data["turns"]) for data in model.data]
    assert "".join(sent) == text
    assert max(len(each.encode()) for each in sent) <= BATCH_BYTES


def test_a_later_batch_sees_the_turns_before_it():
    turns = [turn(f"I own boat {number}") for number in range(25)]
    model = ScriptedModel([], [proposal("User owns boat 21.", "I own boat 21", turn=1)])
    extraction = ModelExtractor(model).extract(turns, earlier=[turn("Before")])
    assert [data["earlier"][-1]["text"] for data in model.data] == ["Before", "I own boat 19"]
    assert extraction.statements[0].sources == (21,)


def test_notes_are_read_apart_from_one_another():
    model = ScriptedModel(
        [
            proposal("User works at Acme.", "Works at Acme"),
            proposal("User likes tea at Acme.", "Likes tea", turn=1),
        ]
    )
    extraction = ModelExtractor(model).analyse([turn("Works at Acme"), turn("Likes tea")])
    assert (len(extraction.statements), extraction.dropped) == (1, {"invented_name": 1})


@pytest.mark.parametrize(
    ("said", "text", "tense", "time", "expected", "start"),
    [
        (
            "I ran yesterday",
            "User ran yesterday.",
            "past",
            None,
            "User ran on 23 May 2023.",
            "05-23",
        ),
        ("Friday, I ran", "Friday, User ran.", "past", None, "On 19 May 2023, User ran.", "05-19"),
        ("I ran last week", "User ran.", "past", ("last week", "in 1999"), "User ran.", "05-15"),
        (
            "Corrí ayer",
            "User corrió ayer.",
            "past",
            ("ayer", "yesterday"),
            "User corrió ayer (2023-05-23).",
            "05-23",
        ),
        (
            "我六月搬家",
            "User六月搬家。",
            "future",
            ("六月", "June"),
            "User六月 (2023-06)搬家。",
            "06-01",
        ),
    ],
)
def test_our_code_resolves_the_date(said, text, tense, time, expected, start):
    time = time and {"words": time[0], "english": time[1]}
    [statement] = extract(said, text, tense=tense, time=time).statements
    assert statement.text == expected
    assert statement.period.start.date().isoformat() == f"2023-{start}"


@pytest.mark.parametrize(
    ("said", "text", "words", "english"),
    [
        ("I ran", "User ran.", "yesterday", "yesterday"),
        ("I met April", "User met April.", "April", "April"),
        ("I recently moved", "User recently moved.", "recently", "last week"),
        ("我六月搬家", "User六月搬家。", "六月", "June 2019"),
    ],
)
def test_a_time_that_was_not_said_gives_no_date(said, text, words, english):
    time = {"words": words, "english": english}
    [statement] = extract(said, text, tense="past", time=time).statements
    assert (statement.text, statement.period) == (text, None)


def test_a_recurrence_is_kept_in_english():
    time = {"words": "cada lunes", "english": "every Monday"}
    [statement] = extract("Nado cada lunes", "User nada cada lunes.", time=time).statements
    assert (statement.recurrence, statement.period) == ("every Monday", None)


def test_the_date_settles_whether_it_is_a_plan():
    [statement] = extract("I fly tomorrow", "User flies tomorrow.", kind="event").statements
    assert statement.kind == "foresight"
