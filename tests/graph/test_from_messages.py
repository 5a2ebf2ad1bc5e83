"""From a conversation to the graph, through the real parser."""

import pytest

from tests.cast import ok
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
