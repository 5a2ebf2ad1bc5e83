import pytest

from graph import likeness
from graph.names import MOST_CHARACTERS, Naming
from memories import embedders
from memories.extraction.contract import EntityType


def naming(text, kind="thing"):
    return Naming.of(text, EntityType(kind))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The ACME Corp.", "acme"),
        ("São  Paulo", "Sao Paulo"),
        ("U.S.A.", "USA"),
        ("User’s Mum", "user's mother"),
        ("Coca-Cola", "coca cola"),
    ],
)
def test_spellings_of_one_name_are_the_same(one, other):
    assert naming(one).folded == naming(other).folded


@pytest.mark.parametrize(
    ("one", "other"), [("C", "C++"), ("C#", "C++"), ("v1.10", "v11.0"), ("🍕", "🍔"), ("A", "The")]
)
def test_different_names_stay_different(one, other):
    assert "" != naming(one).folded != naming(other).folded


def test_a_tag_never_has_the_form_of_another_entity():
    assert naming("travel", "tag").folded not in {naming("travel").folded, naming("#travel").folded}


def test_a_name_is_cut_to_fit_an_index():
    assert len(naming("ﷺ" * 5000).folded) == MOST_CHARACTERS


@pytest.mark.parametrize("text", ["User", "Mum", "User's Tesla", "Ana's dog", "my flat", "doctor"])
def test_a_name_may_depend_on_who_speaks(text):
    assert naming(text, "person").is_relative


@pytest.mark.parametrize("text", ["Ana", "McDonald's", "St John's College", "coffee"])
def test_other_names_do_not(text):
    assert not naming(text).is_relative


def embedded(*namings):
    vectors = embedders.load("fast").embed_texts([each.text for each in namings])
    return list(map(likeness.Embedded, namings, vectors))


@pytest.mark.parametrize(
    "pair",
    [
        ("Ana", "Anna"),
        ("Ana", "Ana Silva"),
        ("Jon Smith", "John Smith"),
        ("Postgres", "PostgreSQL"),
        ("NYC", "New York City"),
        ("UK", "United Kingdom"),
    ],
)
def test_names_alike_in_spelling_or_meaning_are_shortlisted_and_accepted(pair):
    ours, *others = embedded(*map(naming, (pair[0], "Globex", pair[1], "Reykjavik")))
    table = likeness.unpack(b"".join(map(likeness.sketch, (ours, *others))))
    assert likeness.shortlist(table[0], table[1:]) == [1]
    assert likeness.likeness(ours, others[1]) >= 0.5


@pytest.mark.parametrize(
    "pair",
    [
        ("Ana Silva", "Rui Silva"),
        ("North Korea", "South Korea"),
        ("Japan", "Tokyo"),
        ("Charlotte", "Charlotte's Web"),
        ("Room 12", "Room 13"),
        ("iPhone", "iPhone 15"),
    ],
)
def test_names_that_are_only_related_are_not_alike(pair):
    assert likeness.likeness(*embedded(*map(naming, pair))) == 0


def test_a_person_is_not_like_a_place():
    assert likeness.likeness(*embedded(naming("Jordan", "place"), naming("Jordana", "person"))) == 0
