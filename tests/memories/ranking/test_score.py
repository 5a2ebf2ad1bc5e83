"""A score means the same from one query, and one store, to the next."""

from itertools import product

import pytest

from memories.embedders import DEFAULT_EMBEDDER
from tests.memories.ranking.stores import Store, chat

ANSWER = "Has a parrot called Admiral"
CHORES = [
    f"{verb} the {thing} in the {place}"
    for verb, thing, place in product(
        ["Painted", "Cleaned", "Measured", "Moved", "Repaired", "Sanded"],
        ["shelf", "table", "door", "bench", "cupboard", "mirror", "stool", "desk", "lamp", "rail"],
        ["hall", "attic", "kitchen", "shed", "cellar", "porch", "study", "garage", "loft", "yard"],
    )
]


@pytest.fixture(scope="module", params=[1, 3, 30, 600])
def store(request):
    return Store(ANSWER, *CHORES[: request.param - 1])


@pytest.mark.parametrize("query", ["What is my parrot's name?", "Do I keep a pet bird?", "admiral"])
def test_a_direct_answer_is_above_a_half(store, query):
    assert store.scores(query)[ANSWER] > 0.5


@pytest.mark.parametrize(
    "query",
    [
        "How do vaccines work?",
        "What is my tax number?",
        "What should I watch tonight?",
        "我的银行账号是多少？",
        "E9917",
        "🎉",
        "?",
    ],
)
def test_nothing_related_is_below_three_tenths(store, query):
    assert max(store.scores(query).values()) < 0.3


@pytest.mark.parametrize("model", [DEFAULT_EMBEDDER, "fast"])
@pytest.mark.parametrize(
    ("content", "related", "unrelated"),
    [
        ("Plays the trombone in a brass band", "Which band do I play in?", "Is my visa valid?"),
        ("我每天早上骑自行车上班", "自行车", "明天会下雨吗？"),
        ("週末は温泉に行きました", "温泉", "新しいパソコンの値段はいくらですか？"),
        ("Моя сестра живёт в Казани", "Где живёт сестра?", "Как сварить борщ?"),
        ("Mi hermano trabaja en un banco", "¿Dónde trabaja mi hermano?", "¿Cuál es mi color?"),
        ("🐕", "🐕", "🚀"),
    ],
)
def test_one_fact_in_any_script(model, content, related, unrelated):
    store = Store(content, model=model)
    assert store.scores(related)[content] > 0.5
    assert store.scores(unrelated)[content] < 0.3


@pytest.mark.parametrize("unembedded", [(), ...], ids=["vectors", "none"])
@pytest.mark.parametrize("query", ["ZX-4410", "what happened with ZX-4410?", "gearbox"])
def test_an_exact_match_scores_high(query, unembedded):
    note = "After lunch we walked the site, argued about paint, and sent back gearbox ZX-4410."
    assert Store(note, ANSWER).scores(query, unembedded=unembedded)[note] > 0.5


def test_every_direct_answer_is_above_a_half_and_the_rest_is_low():
    answers = ["Is allergic to penicillin", "Has a severe allergy to wasp stings"]
    scores = Store(*answers, *CHORES[:5]).scores("What am I allergic to?")
    assert {content for content, score in scores.items() if score > 0.5} == set(answers)
    assert all(scores[chore] < 0.3 for chore in CHORES[:5])


def test_a_bare_reply_scores_as_an_answer():
    store = Store(*chat("assistant: Which city do you live in?", "user: Tromsø"), ANSWER)
    assert store.scores("Which city do I live in?")["Tromsø"] > 0.5


def test_a_query_for_a_day_is_answered_by_what_was_said_on_it():
    store = Store(*chat("user: The roof leaks", "assistant: Call a roofer", days_ago=1), ANSWER)
    scores = store.scores("What did we talk about yesterday?")
    assert scores["The roof leaks"] > 0.5 > scores[ANSWER]
