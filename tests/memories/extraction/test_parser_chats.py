"""Roles, pronouns, languages and unruly text."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories.extraction.contract import Turn

LONGEST_TEXT = 100_000


def turn(text, role="user", speaker=""):
    return Turn(role, speaker, text, datetime(2024, 5, 15, 12, tzinfo=UTC))


def texts(extraction):
    return [statement.text for statement in extraction.statements]


@pytest.mark.parametrize("role", ["system", "tool", "assistant"])
def test_only_a_user_states_facts(parser, role):
    assert texts(parser.extract([turn("I live in Oslo. Acme uses PostgreSQL.", role)])) == []


def test_a_named_guest_in_the_assistants_role_states_only_their_own_life(parser):
    chat = [
        turn("I work at Acme, Noor.", speaker="Iris"),
        turn("You work at Acme. Acme is in Leeds. I live in Oslo.", "assistant", "Noor"),
    ]
    assert texts(parser.extract(chat)) == ["Iris works at Acme", "Noor lives in Oslo"]


@pytest.mark.parametrize(
    ("user", "assistant", "reply"),
    [
        ("", "Noor", "I live in Oslo."),
        ("Iris", "HelpBot", "I live in Oslo."),
        ("Iris", "Noor", "I'm an AI. I live in Oslo."),
        ("Iris", "Noor", "I was created by Initech. I saved the address in Notion."),
    ],
)
def test_a_named_assistant_states_nothing(parser, user, assistant, reply):
    chat = [turn("Hello", speaker=user), turn(reply, "assistant", assistant)]
    assert texts(parser.extract(chat)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana is my sister. She teaches maths.", "Ana teaches maths"),
        ("I have a dog named Max, he loves the beach.", "Max loves the beach"),
        ("I work at Globex. It has an office in Leeds.", "Globex has an office in Leeds"),
        ("I work at Globex. They use Kubernetes.", "Globex uses Kubernetes"),
        ("I bought a car. It is a red Fiat.", "User's car is a red Fiat"),
        ("My brother met my sister. She lives in Leeds.", "User's sister lives in Leeds"),
    ],
)
def test_a_pronoun_with_one_meaning_is_resolved(parser, text, expected):
    assert texts(parser.extract([turn(text)]))[-1] == expected


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("I met Tom and Raj.", "He lives in Rome."),
        ("My mum called my sister.", "She lives in Leeds."),
        ("I have a laptop and a tablet.", "It is broken."),
        ("I bought a car.", "It's cold."),
    ],
)
def test_any_other_pronoun_yields_nothing(parser, before, after):
    extraction = parser.extract([turn(after)], earlier=[turn(before)])
    assert texts(extraction) == []
    assert extraction.dropped == {"unclear_reference": 1}


def test_the_turn_that_explains_a_pronoun_is_a_source(parser):
    chat = [turn("My sister is a vet."), turn("Where?", "assistant"), turn("She works in Leeds.")]
    last = parser.extract(chat).statements[-1]
    assert (last.text, last.sources) == ("User's sister works in Leeds", (0, 2))


def test_earlier_turns_explain_pronouns_and_yield_nothing(parser):
    earlier = [turn("I live in Hull."), turn("How is your brother doing?", "assistant")]
    (statement,) = parser.extract([turn("He moved to Oslo.")], earlier=earlier).statements
    assert (statement.text, statement.sources) == ("User's brother moved to Oslo", (-1, 0))


@pytest.mark.parametrize(
    "text",
    [
        "Ich wohne in Berlin",
        "Vivo en Madrid",
        "Je suis végétarien",
        "Ik woon in Utrecht en werk bij Philips",
        "Saya tinggal di Jakarta",
        "Я живу в Москве",
        "私は東京に住んでいます。",
    ],
)
def test_another_language_is_reported(parser, text):
    for read in (parser.extract, parser.analyse):
        extraction = read([turn("I like tea."), turn(text)])
        assert (texts(extraction), list(extraction.unknown_language)) == (["User likes tea"], [1])


@pytest.mark.parametrize(
    "text",
    [
        "I love sushi",
        "I love Las Vegas",
        "I like pho bo and banh mi",
        "My name is 山田太郎",
        "Uses pytest, mypy, ruff",
        "lol brb",
        "😀",
        "",
    ],
)
def test_short_english_is_not_foreign(parser, text):
    assert not parser.extract([turn(text)]).unknown_language


def test_markup_is_read_through_and_code_and_quotes_are_not(parser):
    text = """# About me
- I live in **Oslo** 🏔️
1. I work at [Acme](https://acme.example)
```
I own a yacht
```
> I live in Rome
"""
    assert texts(parser.extract([turn(text)])) == ["User lives in Oslo", "User works at Acme"]


@pytest.mark.parametrize(
    "noise",
    ["a", " ", '"', "[", " (", ". ", "Dr. ", "- x\n", "😀", "a/", "a-", "\ud800\0", "of the "],
    ids=ascii,
)
def test_a_fact_is_found_after_a_flood(parser, noise):
    text = f"{noise * (LONGEST_TEXT // len(noise))}\nI live in Oslo."
    assert texts(parser.extract([turn(text)])) == ["User lives in Oslo"]


VOCABULARY = """
    I my we she it her the a and or but not who that is was have been will to in of because
    sister Ana Oslo work works moved loves name tomorrow 3 , . ? " 's - :
"""


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(VOCABULARY.split()), max_size=25).map(" ".join) | st.text())
def test_any_text_gives_well_formed_statements(parser, text):
    for read in (parser.extract, parser.analyse):
        for statement in read([turn(text)]).statements:
            assert statement.text.strip()
            assert statement.sources == (0,)
            assert all(triple.subject.name and triple.object.name for triple in statement.triples)


def test_threads_share_one_parser_which_keeps_none_of_their_words(parser):
    def home(number):
        return texts(parser.extract([turn(f"My account number is AC{number}X.")]))

    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(home, range(40)))
    assert found == [[f"User's account number is AC{number}X"] for number in range(40)]
    assert "AC7X" not in parser.nlp.vocab.strings
