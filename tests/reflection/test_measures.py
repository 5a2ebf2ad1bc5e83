from datetime import UTC, datetime
from uuid import UUID

import pytest

from reflection.condensing import clusters, extractive
from reflection.condensing.measures import information_retention, invention
from reflection.condensing.sources import Source

SAID = datetime(2024, 5, 8, 12, tzinfo=UTC)


def said(voice, text, *facts):
    return Source(text, SAID, voice, facts)


TALK = [
    said("Ines", "Hey Omar! I moved to Leeds yesterday. How are you?"),
    said("Omar", "Wow, that's great! I have 2 cats and 3 dogs. I don't eat pork."),
    said("Ines", "Thanks! I love strong green tea with honey. My boss Dara hired Lena."),
]
FAITHFUL = (
    "Ines moved to Leeds on 7 May 2024. Omar has two cats and three dogs; does not eat pork. "
    "Ines likes strong green tea with honey. Her boss Dara hired Lena."
)


def test_a_faithful_rewording_keeps_every_statement():
    assert information_retention(TALK, FAITHFUL) == 1
    assert invention(TALK, FAITHFUL) is None


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Leeds", "York"),
        (" on 7 May 2024", ""),
        ("7 May", "8 May"),
        ("7 May", "7 June"),
        ("two cats", "cats"),
        ("two cats and three dogs", "three cats and two dogs"),
        ("does not eat", "eats"),
        ("; does not eat pork", ""),
        ("Ines moved", "Ines never moved"),
        ("Ines moved", "Omar moved"),
        ("likes", "hates"),
        ("likes", "does not like"),
        ("Dara hired Lena", "Lena hired Dara"),
    ],
)
def test_one_dropped_or_changed_detail_loses_its_statement(true, false):
    assert true in FAITHFUL
    assert information_retention(TALK, FAITHFUL.replace(true, false)) == pytest.approx(4 / 5)


@pytest.mark.parametrize(
    ("source", "summary"),
    [
        ("Dara owns the billing service", "Omar owns the billing service"),
        ("Dara owns the billing service", "Dara owns the search service"),
        ("Drinks tea, not coffee", "Drinks coffee, not tea"),
        ("Takes the pill before dinner", "Takes the pill after dinner"),
        (
            "Dara manages the billing team in the north office",
            "Omar manages the billing team in the north office",
        ),
        ("我不喜欢喝茶", "我喜欢喝茶"),
    ],
)
def test_what_a_caller_stated_is_checked_too(source, summary):
    assert information_retention([said("", source)], source) == 1
    assert information_retention([said("", source)], summary) == 0


def test_a_statement_counts_whether_or_not_a_fact_was_drawn_from_it():
    source = said("User", "I have a beagle. The fence needs mending.", "User has a beagle.")
    assert information_retention([source], "User has a beagle.") == 0.5


@pytest.mark.parametrize(
    ("addition", "found"),
    [
        ("Omar is 40.", "number"),
        ("Omar and the cats eat salmon daily.", "words"),
        ("Omar does not love tea.", "negation"),
        ("Omar knows Petra.", "name"),
        ("He collects rare stamps.", "words"),
    ],
)
def test_invention_is_found(addition, found):
    assert found in invention(TALK, f"{FAITHFUL} {addition}")


def test_an_extract_keeps_who_said_what_and_when():
    assert extractive.drafts(TALK)[0] == (
        "Ines: I moved to Leeds on 7 May 2024. I love strong green tea with honey. "
        "My boss Dara hired Lena.\nOmar: I have 2 cats and 3 dogs. I don't eat pork."
    )


def test_an_extract_drops_repeats_and_names_a_subject_once():
    texts = ["User has a beagle", "The user has a beagle called Biscuit", "User was a nurse"]
    sources = [said("", text) for text in [*texts, "User is a nurse", "The user is a nurse."]]
    [draft] = extractive.drafts(sources)
    assert draft == "User has a beagle called Biscuit; was a nurse; is a nurse."
    assert information_retention(sources, draft) == 1


def test_a_fact_stands_in_for_a_sentence_only_if_it_says_as_much():
    fact = "Ines has a beagle."
    wordy = said("Ines", "I have a beagle and it is so wonderful!", fact)
    fuller = said("Ines", "I have a beagle that bites postmen.", fact)
    assert extractive.drafts([wordy]) == [fact]
    assert extractive.drafts([fuller]) == [f"Ines: {fuller.text}"]


def test_a_cluster_is_limited_in_tokens():
    one, two, long = (UUID(int=number) for number in range(3))
    tokens = {one: 10, two: 10, long: clusters.MOST_TOKENS}
    assert clusters.clusters([(one, long), (one, two)], tokens) == [{one, two}]
