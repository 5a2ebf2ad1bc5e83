"""What comes first, in the situations that each signal is there for."""

import pytest

from memories.embedders import DEFAULT_EMBEDDER
from tests.memories.ranking.stores import Store, chat, fact

FACTS = [
    "Teaches chemistry at a secondary school",
    "Cannot digest milk or cheese",
    "Commutes by bicycle",
    "Has a parrot called Admiral",
    "Is afraid of deep water",
    "Speaks fluent Hungarian",
]
ADVICE = chat(
    "user: I have asthma.",
    "assistant: I am sorry to hear that you have asthma. Asthma is a common health condition of "
    "the lungs, and people who have this condition usually manage their health well.",
    "user: Can you recommend a novel for the train?",
    "assistant: Try Piranesi by Susanna Clarke, a short and strange novel that reads quickly.",
    "user: My car is a red Fiat. How often should it be serviced?",
    "assistant: A red Fiat is a cheerful car to drive! Whatever car you drive, have the car "
    "serviced every year, and check the tyres before a long drive.",
)
FRIENDS = [
    *chat(
        "Katherine: where are you going on holiday?",
        "Omar: oh",
        "Omar: tbilisi!",
        "Katherine: lovely",
        "Katherine: I signed up for a pottery class",
        "Omar: have fun",
        days_ago=100,
    ),
    *chat(
        "Omar: I signed up for a welding class",
        "Katherine: brave",
        "Omar: I cooked a huge paella",
        "Katherine: save me some",
        session=2,
        days_ago=40,
    ),
    *chat(
        "Omar: I cooked a huge goulash",
        "Katherine: again no invitation",
        "Omar: the printer jammed, sorry",
        "Katherine: a likely story",
        session=3,
    ),
]


@pytest.mark.parametrize("company", [[], ADVICE, FRIENDS], ids=["alone", "chat", "friends"])
@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Do I work in education?", 0),
        ("Am I lactose intolerant?", 1),
        ("What pet do I own?", 3),
        ("Which languages do I know?", 5),
    ],
)
def test_a_fact_is_found_by_paraphrase_whatever_is_stored_with_it(company, query, answer):
    assert Store(*FACTS, *company).best(query) == FACTS[answer]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("What health condition do I have?", "I have asthma."),
        ("What car do I drive?", "My car is a red Fiat."),
        ("Which novel did you recommend?", "Try Piranesi"),
        ("Piranesi", "Try Piranesi"),
    ],
)
def test_the_party_asked_about_comes_first(query, answer):
    assert Store(*FACTS, *ADVICE).best(query).startswith(answer)


def test_a_bare_reply_is_found_through_its_question():
    results = list(Store(*FRIENDS).scores("Where is Omar going on holiday?"))
    assert "tbilisi!" in results[:3]


@pytest.mark.parametrize("model", [DEFAULT_EMBEDDER, "fast"])
@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Which class did Omar sign up for?", "welding"),
        ("Which class did Katherine sign up for?", "pottery"),
        ("Which class did Kat sign up for?", "pottery"),
        ("What did Omar cook last month?", "paella"),
        ("What did Omar cook on 9 May 2025?", "paella"),
        ("What did Omar cook today?", "goulash"),
    ],
)
def test_who_and_when_choose_between_like_messages(model, query, answer):
    assert answer in Store(*FRIENDS, model=model).best(query)


def test_a_plan_for_today_does_not_ask_for_what_was_said_today():
    store = Store(fact("Loves spicy noodle dishes for dinner", days_ago=60), "Paid the gas bill")
    assert "noodle" in store.best("What should I eat today?")


def test_a_fact_that_names_the_date_beats_one_stored_on_it():
    store = Store(fact("Visited Cairo in March 2024"), fact("Likes jazz", days_ago=460))
    assert "Cairo" in store.best("Where was I in March 2024?")


def test_when_prefers_a_message_with_a_time():
    store = Store(*chat("Ana: We got the puppy in April", "Ben: Aw", "Ana: We got the puppy a bed"))
    assert "April" in store.best("When did Ana get the puppy?")


@pytest.mark.parametrize("wanted", ["E1234", "E1243", "v2.3.1", "v2.1.3"])
def test_an_identifier_beats_its_lookalikes(wanted):
    store = Store(
        "Error E1234 means that the disk is full",
        "Error E1243 means that the token expired",
        "Release v2.3.1 is withdrawn",
        "Release v2.1.3 is supported",
    )
    assert wanted in store.best(f"What do we know about the error or release {wanted}?")


@pytest.mark.parametrize(
    ("query", "answer"), [("猫", 0), ("我喜欢喝什么茶？", 1), ("京都", 2), ("ピアノを弾く？", 3)]
)
@pytest.mark.parametrize("unembedded", [(), ...], ids=["vectors", "none"])
def test_chinese_and_japanese_match_by_keyword(query, answer, unembedded):
    facts = ["我家的猫很胖", "每天下午喝绿茶", "来年は京都に引っ越します", "娘はピアノが上手です"]
    assert Store(*facts).best(query, unembedded=unembedded) == facts[answer]


@pytest.mark.parametrize("place", [0, 30, 60])
def test_long_text_is_found_once_by_any_part(place):
    sentences = [f"Item {number} of the minutes was noted without debate." for number in range(60)]
    sentences.insert(place, "The lighthouse keeper retires to a vineyard in Moldova.")
    store = Store(" ".join(sentences), *FACTS)
    hits = store.hits("Where will the lighthouse keeper retire?")
    assert "Moldova" in hits[0][0].content
    assert hits[0][1].score > 0.5
    assert len(hits) == len(FACTS) + 1


def test_a_memory_is_found_before_it_is_embedded():
    store = Store("The locker code is 7731", *FACTS)
    assert "7731" in store.best("What is my locker code?", unembedded=[0])


@pytest.mark.parametrize("order", [1, -1])
def test_of_near_equals_the_newer_wins(order):
    old, new = ["My favourite colour is teal", "My favourite colour is amber"][::order]
    store = Store(fact(old, days_ago=700), new, *FACTS)
    assert store.best("What is my favourite colour?") == new


@pytest.mark.parametrize("order", [1, -1])
def test_of_near_equals_the_more_important_wins(order):
    minor, major = ["Call the bank on Monday", "Call the bank on Tuesday"][::order]
    store = Store(fact(minor, importance=0.1), fact(major, importance=0.9), *FACTS)
    assert store.best("call the bank") == major


def test_priors_do_not_outweigh_relevance():
    store = Store(
        fact("Has a parrot called Admiral", days_ago=3000, importance=0),
        fact("Owns a flat in Graz", importance=1),
    )
    assert "parrot" in store.best("What pet do I have?")
