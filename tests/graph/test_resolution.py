"""Names that are alike: offered for review, or judged by a language model."""

import pytest

from memories import embedders
from tests.cast import ok
from tests.graph.viewer import Viewer, person
from tests.model_server import Reply


@pytest.fixture
def pair(ann):
    """Two memories, which name Ana and Anna."""
    return ann.tell(person("Ana"), "likes", "tea"), ann.tell(person("Anna"), "likes", "jam")


def decide(viewer, action):
    [suggestion] = viewer.suggestions()
    return ok(viewer.caller.post(f"/merge-suggestions/{suggestion['id']}/{action}"))


def answering(answer):
    return lambda _, pairs: {"judgements": [{"pair": p["pair"], "answer": answer} for p in pairs]}


@pytest.fixture
def model(provider, cast):
    provider.serve_chat_to(cast)
    provider.on_chat = answering("same")
    return provider


def test_with_no_model_they_stay_apart_and_are_offered(ann, pair):
    assert ann.names(type="person") == ["Ana", "Anna"]
    assert ann.suggested() == [("Anna", "Ana")]


def test_accepting_merges_them(ann, pair):
    kept = decide(ann, "accept")
    assert (kept["name"], kept["aliases"], kept["mention_count"]) == ("Ana", ["Anna"], 2)
    assert (ann.said(), ann.suggested()) == (["Ana likes jam", "Ana likes tea"], [])


def test_a_rejected_pair_is_neither_offered_nor_merged_again(ann, pair, provider, cast):
    assert len(decide(ann, "reject")["entity_ids"]) == 2
    provider.serve_chat_to(cast)
    provider.on_chat = answering("same")
    ann.reword(pair[1], person("Anna"), "likes", "jam")
    ann.tell(person("Ana", "Anna"), "owns", "bike")
    assert (ann.names(type="person"), ann.suggested()) == (["Ana", "Anna"], [])
    assert provider.requests == []


def test_a_suggestion_goes_with_either_name(ann, pair):
    ok(ann.caller.forget(pair[0]))
    assert ann.suggested() == []


def test_names_of_two_users_or_two_scopes_are_never_compared(ann, cast):
    ann.tell(person("Ana"), "likes", "tea")
    ann.tell(person("Anna"), "likes", "tea", scope="shared")
    bob = Viewer(cast, cast.owner, user_id="bob")
    bob.tell(person("Anna"), "likes", "tea")
    assert ann.suggested() == bob.suggested() == []


def test_a_text_that_ties_an_edited_entity_only_makes_a_suggestion(ann):
    ann.tell("User's sister", "works at", "Globex")
    ok(ann.edit("User's sister", type="person"))
    ann.tell(person("Ana", "User's sister"), "likes", "tea")
    assert ann.suggested() == [("User's sister", "Ana")]


def test_the_model_judges_a_batch_in_one_call_from_the_sentences(ann, model):
    ann.tell_each([(person("Ana"), "lives in", "Lisbon")])
    ann.tell_each([(person("Anna"), "likes", "tea"), (person("Rui"), "lives in", "Lisboa")])
    assert ann.said() == ["Ana likes tea", "Ana lives in Lisbon", "Rui lives in Lisbon"]
    [[people, _]] = model.chat_data
    assert people["first"] == {"name": "Anna", "type": "person", "sentences": ["Anna likes tea"]}


@pytest.mark.parametrize(
    ("on_chat", "offered"),
    [
        (answering("different"), False),
        (answering("unsure"), True),
        (lambda *_: {"judgements": [{"pair": 7, "answer": "same"}]}, True),
        (lambda *_: "not JSON", True),
        (lambda *_: Reply(429, {"error": {"message": "slow down"}}), True),
    ],
)
def test_any_other_outcome_leaves_them_apart(ann, model, on_chat, offered):
    model.on_chat = on_chat
    ann.tell_each([(person("Ana"), "likes", "tea"), (person("Anna"), "likes", "jam")])
    assert ann.names(type="person") == ["Ana", "Anna"]
    assert bool(ann.suggested()) == offered


def test_a_name_that_the_model_matches_twice_is_left_to_a_person(ann, model):
    ann.tell_each([(person(name), "likes", "tea") for name in ("Ana Silva", "Ana Costa", "Ana")])
    assert ann.suggested() == [("Ana", "Ana Costa"), ("Ana", "Ana Silva")]


def test_a_split_undoes_the_models_merge_for_good(ann, model):
    _, anna = ann.tell_each([(person("Ana"), "likes", "tea"), (person("Anna"), "likes", "jam")])
    ok(ann.split("Ana", names=["Anna"]))
    ann.reword(anna, person("Anna"), "likes", "jam")
    assert (ann.said(), ann.suggested()) == (["Ana likes tea", "Anna likes jam"], [])


def test_a_change_of_tags_calls_no_model(ann, pair, model, cast, monkeypatch):
    cast.run_jobs()
    monkeypatch.setattr(embedders, "load", lambda name: pytest.fail(f"Loaded {name}"))
    ok(ann.caller.edit(pair[1], tags=["Food", "Foods"]))
    cast.run_jobs()
    assert (sorted(ann.tags()), model.requests) == (["Food", "Foods"], [])
