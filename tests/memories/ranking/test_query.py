from datetime import date, datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories.ranking import Role, parse_query
from memories.text import speaker_key

# A Wednesday, though it is still Tuesday in UTC.
NOW = datetime(2025, 6, 18, 1, tzinfo=timezone(timedelta(hours=9)))
SPEAKERS = ["Katherine Moss", "Will", "Bill", "José", "田中"]


def parse(text):
    return parse_query(text, speakers=SPEAKERS, now=NOW)


def periods(text):
    def day(number):
        return str(date(1970, 1, 1) + timedelta(number))

    return [(day(period.start), day(period.end - 1)) for period in parse(text).periods]


@pytest.mark.parametrize(
    ("words", "first", "last"),
    [
        ("on 3 May 2024", "2024-05-03", "2024-05-03"),
        ("on May 3rd, 2024", "2024-05-03", "2024-05-03"),
        ("on 2024-05-03", "2024-05-03", "2024-05-03"),
        ("on 25/12/2024", "2024-12-25", "2024-12-25"),
        ("2024年5月3日", "2024-05-03", "2024-05-03"),
        ("in Feb 2024", "2024-02-01", "2024-02-29"),
        ("in 2021", "2021-01-01", "2021-12-31"),
        ("last summer", "2024-06-01", "2024-08-31"),
        ("today", "2025-06-18", "2025-06-18"),
        ("yesterday", "2025-06-17", "2025-06-17"),
        ("the day before yesterday", "2025-06-16", "2025-06-16"),
        ("last Friday", "2025-06-13", "2025-06-13"),
        ("last week", "2025-06-09", "2025-06-15"),
        ("last weekend", "2025-06-14", "2025-06-15"),
        ("last month", "2025-05-01", "2025-05-31"),
        ("three days ago", "2025-06-15", "2025-06-15"),
        ("in the past two weeks", "2025-06-04", "2025-06-18"),
        ("in the last week of March 2024", "2024-03-01", "2024-03-31"),
    ],
)
def test_a_period_is_read(words, first, last):
    assert periods(f"What did I say {words}?") == [(first, last)]


def test_a_month_without_a_year_may_be_any_recent_one():
    found = periods("Where was I in March?")
    assert {("2025-03-01", "2025-03-31"), ("2023-03-01", "2023-03-31")} <= set(found)


@pytest.mark.parametrize(
    "text",
    [
        "What did I say on 31 February 2024?",
        "What was said on 2024-13-45?",
        "What did May say that I may do?",
        "Why did port 2020 close?",
        "What shall I cook today?",
        "Which race am I running in October?",
    ],
)
def test_no_period_is_read(text):
    assert periods(text) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("What is Katherine Moss's job?", ["Katherine Moss"]),
        ("where does katherine work", ["Katherine Moss"]),
        ("What did Kat tell Jose?", ["Katherine Moss", "José"]),
        ("Where does Will live?", ["Will"]),
        ("田中さんの趣味は？", ["田中"]),
        ("Will it rain, and will I care?", []),
        ("how high was my bill", []),
        ("Is there moss on the roof of Rome's forum?", []),
    ],
)
def test_speakers_are_recognised(text, names):
    assert parse(text).speakers == tuple(map(speaker_key, names))


def test_a_name_is_left_out_unless_it_is_the_subject():
    assert parse("Where does Bill's sister live?").text_to_embed == "Where does sister live?"
    assert parse("Who is Bill?").text_to_embed == "Who is Bill?"


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("What did you recommend to me?", Role.ASSISTANT),
        ("the recipe you gave me", Role.ASSISTANT),
        ("What was your advice?", Role.ASSISTANT),
        ("Do you know my address?", Role.USER),
        ("What did I tell you?", Role.USER),
        ("Have you stored my address?", Role.USER),
        ("How do I descale a kettle?", Role.NONE),
    ],
)
def test_whose_words_are_asked_for(text, role):
    assert parse(text).role is role


@pytest.mark.parametrize(
    ("text", "asks"),
    [("When is it?", True), ("Which year was it?", True), ("What do I do when bored?", False)],
)
def test_asking_when(text, asks):
    assert parse(text).asks_when is asks


PIECES = ["did", "in", "last", "999 years ago", "0", "29 feb", "2099", "winter", "13月", "0/0/1900"]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES + SPEAKERS) | st.text(), max_size=8), st.lists(st.text()))
def test_any_text_can_be_parsed(words, speakers):
    text = " ".join(words)
    query = parse_query(text, speakers=speakers + SPEAKERS, now=NOW)
    assert bool(query.text_to_embed.strip()) == bool(text.strip())
    assert all(period.start < period.end for period in query.periods)
