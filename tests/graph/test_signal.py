"""The graph as a signal in search."""

from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Cast
from tests.graph.viewer import Viewer, person, term

QUESTION = "Where does my sister's employer have its office?"
USER, ANA = person("User"), person("Ana", "User's sister")
GLOBEX = term("Globex", "organisation")
FIRMS = ["Initech", "Hooli", "Umbrella", "Soylent", "Vandelay", "Wonka", "Stark", "Tyrell"]
FIRMS += ["Cyberdyne", "Oscorp", "Aperture", "Dunder Mifflin"]
CITIES = ["Oslo", "Lima", "Cairo", "Austin", "Leeds", "Kyoto", "Perth", "Turin", "Quito", "Bern"]
CITIES += ["Dakar", "Riga"]
KIN = ["brother", "cousin", "father", "neighbour", "aunt", "friend"]
LIKES = ["tea", "jazz", "hiking", "chess", "ramen", "cycling", "poetry", "sailing", "opera"]


def distracted(cast):
    """Ann's graph, with over fifty facts about other offices, employers and things."""
    ann = Viewer(cast, cast.owner, user_id="ann")
    facts = [(firm, "has its office in", city) for firm, city in zip(FIRMS, CITIES, strict=True)]
    for kin, firm, city in zip(KIN, FIRMS, CITIES, strict=False):
        relative = person(f"User's {kin}")
        facts += [(relative, "works at", firm), (relative, "lives in", city)]
        facts += [(relative, "has an employer with a big", "office")]
    facts += [(USER, "likes", thing) for thing in LIKES]
    facts += [(USER, "works at", "Tyrell"), (USER, "lives in", "Leeds")]
    ann.tell_each(facts)
    for thing in LIKES:
        ann.tell(ANA, "likes", thing, content=f"User's sister Ana likes {thing}")
    ann.tell(ANA, "lives in", "Porto", content="User's sister Ana lives in Porto")
    ann.tell(person("Ana"), "works at", GLOBEX)
    return ann


@pytest.fixture(scope="module")
def crowded(database):
    ann = distracted(Cast())
    ann.tell(GLOBEX, "has its office in", "Lisbon")
    return ann


def place(viewer, query, content, **options):
    return viewer.caller.recall(query, top_k=200, **viewer.subject, **options).index(content) + 1


def lifted(viewer, query, **options):
    found = viewer.caller.search(query, top_k=200, explain=True, **viewer.subject, **options)
    return {each["content"] for each in found if each["explain"].get("graph")}


@pytest.mark.parametrize(
    "query",
    [
        QUESTION,
        "Where is my sister's employer?",
        "In which city is the company that Ana works for based?",
    ],
)
def test_a_fact_two_hops_away_comes_first_where_it_would_be_lost(crowded, query):
    answer = "Globex has its office in Lisbon"
    assert len(crowded.listed("/memories")) > 50
    assert place(crowded, query, answer) <= 2
    assert place(crowded, query, answer, without=["graph"]) > 5


@pytest.mark.parametrize("has_triple", [True, False])
def test_the_last_hop_may_be_public_knowledge(cast, has_triple):
    ann, public = distracted(cast), Viewer(cast, cast.admin)
    if has_triple:
        answer = public.tell("Globex Ltd", "is headquartered in", "Lisbon", scope="public")
    else:
        answer = cast.admin.remember("The Globex office is by the river in Lisbon", scope="public")
    assert place(ann, QUESTION, answer["content"]) <= 3
    assert place(ann, QUESTION, answer["content"], without=["graph"]) > 5


def test_a_description_reaches_what_was_said_under_a_name(crowded):
    assert place(crowded, "Where does my sister work?", "Ana works at Globex") == 1
    assert "Globex has its office in Lisbon" not in lifted(crowded, "Where does my sister work?")


@pytest.mark.parametrize(
    "query",
    [
        "Where do I work?",
        "Which city do I live in?",
        "What music do I like?",
        "Where does Ana work?",
        "Who is my brother's employer?",
        "Where does my sister live?",
        "Where does Hooli have its office?",
        "Where is Globex based?",
        "What is the capital of Peru?",
    ],
)
def test_a_question_of_one_hop_is_left_alone(crowded, query):
    assert lifted(crowded, query) == set()


def test_only_relations_that_hold_are_followed(cast, ann):
    ann.tell(ANA, "likes", "tea")
    old = ann.tell("Ana", "works at", "Hooli", occurred_at="2020-01-01")
    ann.set(old, valid_to=datetime(2022, 1, 1, tzinfo=UTC))
    ann.tell("Ana", "works at", "Wonka", True)
    ann.tell("Ana", "works at", "Globex")
    firms = ("Hooli", "Wonka", "Globex")
    ann.tell_each([(firm, "is in", "Oslo") for firm in firms], occurred_at="2019-01-01")
    assert lifted(ann, QUESTION) == {"Ana works at Globex", "Globex is in Oslo"}
    assert lifted(ann, QUESTION, as_of="2021-01-01") == {"Ana works at Hooli", "Hooli is in Oslo"}


def test_my_may_mean_a_named_speaker(ann):
    ann.caller.say({"role": "user", "name": "Sam", "content": "Hi"}, user_id="ann", extract=False)
    ann.tell_each([("Sam's sister", "works at", "Globex"), ("Globex", "is in", "Oslo")])
    assert "Globex is in Oslo" in lifted(ann, QUESTION)


def graph_statements(viewer, query):
    def statements(**options):
        with CaptureQueriesContext(connection) as captured:
            viewer.caller.search(query, **viewer.subject, **options)
        return len(captured)

    # Each is sent together with one that enters its tenant.
    return (statements() - statements(without=["graph"])) / 2


def test_it_costs_one_statement_at_most_and_none_without_triples(crowded, ann):
    ann.caller.say("My sister works at Globex", user_id="ann", extract=False)
    assert graph_statements(ann, QUESTION) == 0
    assert graph_statements(crowded, QUESTION) == 1
    assert graph_statements(crowded, "Where does my sister live?") == 0
