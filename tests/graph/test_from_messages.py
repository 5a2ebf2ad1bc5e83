"""From a conversation to the graph, through the real parser."""

import pytest

from tests.cast import from_now, ok, refusal
from tests.graph.test_signal import CITIES, FIRMS, KIN, QUESTION
from tests.graph.viewer import graph_rows

pytestmark = pytest.mark.usefixtures("parser")


def test_a_conversation_gives_a_graph_that_goes_with_its_messages(cast, ann):
    turns = ["My sister Ana lives in Porto.", "My sister works at Globex."]
    said = ann.caller.say(*turns, user_id="ann")
    cast.run_jobs()
    assert {"Ana lives in Porto", "Ana works at Globex"} <= set(ann.said())
    assert ann.entity("Ana")["aliases"] == ["User's sister"]
    ok(ann.caller.forget({"id": said["ids"][0]}))
    assert "User's sister works at Globex" in ann.said()
    assert "Ana" not in ann.names()
    ok(ann.caller.forget({"id": said["ids"][1]}))
    assert graph_rows(cast) == {}


def test_an_edit_survives_its_message_being_read_again(cast, ann):
    [said] = ann.caller.say("I work at Globex.", user_id="ann")["ids"]
    cast.run_jobs()
    renamed = ok(ann.edit("Globex", name="Globex Group"))
    ok(ann.caller.edit({"id": said}, content="I work at Globex. I like tea."))
    cast.run_jobs()
    assert ann.entity("Globex Group")["id"] == renamed["id"]


@pytest.mark.parametrize("as_messages", [True, False])
def test_a_question_reaches_what_was_said_two_hops_away(cast, ann, as_messages):
    answer = "Globex has its office in Lisbon."
    texts = ["My sister Ana loves jazz.", "Ana works at Globex.", answer]
    for number, (firm, city) in enumerate(zip(FIRMS, CITIES, strict=True)):
        kin = KIN[number % len(KIN)]
        texts += [f"{firm} has its office in {city}.", f"My {kin} visited an office in {city}."]
        texts += [f"My {kin} says that {firm} is a good employer.", f"My sister flew to {city}."]
    for number, text in enumerate(texts):
        if as_messages:
            ann.caller.say(text, user_id="ann", session_id=str(number))
        else:
            ann.caller.remember(text, user_id="ann")
    cast.run_jobs()

    def top(**options):
        return " ".join(ann.caller.recall(QUESTION, user_id="ann", top_k=3, **options))

    assert "Lisbon" in top()
    assert "Lisbon" not in top(without=["graph"])


def ends(caller, **query):
    found = ok(caller.get("/relations", user_id="ann", **query))["results"]
    return {relation["object"]["name"] for relation in found}


def test_a_relation_holds_for_the_time_that_its_text_gives(cast, ann):
    ann.caller.say(
        "My sister Ana worked at Initech from 2015 to 2019.",
        "I lived in Paris until 2020.",
        "I have been working at Acme since 2021.",
        "I am moving to Rome next year.",
        user_id="ann",
    )
    cast.run_jobs()
    assert ends(ann.caller) == {"Ana", "Acme"}
    assert ends(ann.caller, as_of="2017-01-01") == {"Initech", "Paris"}
    assert ends(ann.caller, as_of="2022-01-01") == {"Acme"}
    assert ends(ann.caller, as_of=from_now(days=740)) == {"Ana", "Acme", "Rome"}
    history = ok(ann.caller.get("/relations", user_id="ann", history=True))["results"]
    [past] = [each for each in history if each["object"]["name"] == "Initech"]
    assert (past["valid_from"][:4], past["valid_to"][:4]) == ("2015", "2020")


def test_a_question_is_not_answered_through_a_former_employer(cast, ann):
    for text in (
        "My sister Ana worked at Initech from 2015 to 2019.",
        "My sister Ana works at Globex.",
        "Initech has its office in Austin.",
        "Globex has its office in Lisbon.",
    ):
        ann.caller.say(text, user_id="ann")
    cast.run_jobs()
    found = ann.caller.recall(QUESTION, user_id="ann")
    assert next(text for text in found if "office" in text) == "Globex has its office in Lisbon."


def test_a_relation_cannot_be_made_to_end_before_it_was_said_to_start(cast, ann):
    ann.caller.say("I work at Acme.", user_id="ann")
    cast.run_jobs()
    [relation] = ok(ann.caller.get("/relations", user_id="ann"))["results"]
    response = ann.caller.patch(f"/relations/{relation['id']}", valid_to="2020-01-01")
    assert refusal(response) == (422, ["valid_to"])
    assert ends(ann.caller) == {"Acme"}


def test_a_possessive_inside_a_name_is_no_owner(cast, ann):
    ann.caller.say("I work at St Mary's Hospital.", user_id="ann")
    cast.run_jobs()
    assert set(ann.names()) == {"User", "St Mary's Hospital"}
