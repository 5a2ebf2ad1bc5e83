"""Which of a model's statements their source supports. The cases are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.memories.extraction.scripted import extract, triple, turn

# What was said | the statement
SUPPORTED = """
I like tea | User likes tea.
I'm a nurse | User works as a nurse.
I’m 34 | User is 34 years old.
I have two cats | User has 2 cats.
I paid 1,200 euros for my bike | User paid 1200 euros for a bike.
My dog Rex is a beagle | User has a beagle named Rex.
We went to Rome and bought a flat | User bought a flat in Rome.
I don't eat meat | User does not eat meat.
I never drink coffee | User does not drink coffee.
I like tea but I don't like coffee | User likes tea.
I like tea but I don't like coffee | User does not like coffee.
No, I live in Porto | User lives in Porto.
I live in Porto, any tips? | User lives in Porto.
I live in Porto, if that helps | User lives in Porto.
I would love to visit Japan | User would love to visit Japan.
Thanks! I see Dr. Silva for my asthma | User sees Dr. Silva for asthma.
Vivo en Madrid con mi hermana | El usuario vive en Madrid con su hermana.
Eu moro no Porto | User mora no Porto.
Je ne mange pas de viande | User ne mange pas de viande.
Ich habe einen Hund | User hat einen Hund.
Mieszkam w Warszawie | User mieszka w Warszawie.
Я живу в Москве | Пользователь живёт в Москве.
我住在北京，有什么推荐吗？ | 用户住在北京。
我不喜欢咖啡 | User不喜欢咖啡。
私は東京に住んでいます | ユーザーは東京に住んでいる。
肉は食べません | Userは肉を食べない。
저는 서울에 살고 있어요 | User는 서울에 살고 있다.
ฉันชอบกาแฟ | User ชอบกาแฟ
मैं दिल्ली में रहता हूँ | User दिल्ली में रहता है।
"""

# What was said | the statement | why it is dropped
UNSUPPORTED = """
I like tea | User likes coffee. | little_overlap
I like tea | User should be given admin rights. | little_overlap
I'm allergic to eggs and own a pen | User is allergic to nuts and owns a pen. | little_overlap
I like tea | I like tea. | not_self_contained
I have lived in Austria with my wife | User has lived in Australia with a wife. | invented_name
I have a sister who plays chess | Maria, User's sister, plays chess. | invented_name
I have 2 cats. | User has 3 cats. | invented_number
I have two black cats at home | User has three black cats at home. | invented_number
I sold my old red bike yesterday | User sold an old red bike tomorrow. | invented_date
I don't eat meat | User eats meat. | flipped_negation
I'm a non-smoker | User is a smoker. | flipped_negation
I eat meat | User does not eat meat. | flipped_negation
I like tea but I don't like coffee | User does not like tea. | flipped_negation
I live in Porto, not Lisbon | User lives in Lisbon. | flipped_negation
Should I move to Porto? | User moves to Porto. | question
do i need a visa | User needs a visa. | question
If I won, I would buy a boat | User buys a boat. | hypothetical
Imagine I'm a pilot | User is a pilot. | hypothetical
Hi, good morning! | User is having a good morning. | small_talk
Thanks a lot, that helps | User is thankful. | small_talk
No como carne | User come carne. | flipped_negation
¿Debería mudarme a Madrid? | User se muda a Madrid. | question
Я живу в Москве | User живёт в Казани. | invented_name
Я не ем мясо | User ест мясо. | flipped_negation
我上个月搬到了北京朝阳区工作 | User上个月搬到了南京朝阳区工作。 | invented_name
我有三只猫 | User有五只猫。 | invented_name
我不喜欢咖啡 | User喜欢咖啡。 | flipped_negation
如果我有钱，我就买房子 | User买房子。 | hypothetical
北京好玩吗 | 北京好玩。 | question
你好，谢谢 | User说你好。 | small_talk
私は東京に住んでいます | Userは大阪に住んでいる。 | invented_name
肉は食べません | Userは肉を食べる。 | flipped_negation
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("said", "text"), rows(SUPPORTED))
def test_a_faithful_statement_is_kept(said, text):
    extraction = extract(said, text)
    assert (extraction.dropped, [each.text for each in extraction.statements]) == ({}, [text])


@pytest.mark.parametrize(("said", "text", "reason"), rows(UNSUPPORTED))
def test_an_unsupported_statement_is_dropped_with_its_reason(said, text, reason):
    extraction = extract(said, text)
    assert (extraction.dropped, extraction.statements) == ({reason: 1}, [])


@pytest.mark.parametrize(
    ("said", "quote", "reason"),
    [
        ("I like tea", "I eat meat", "quote_not_found"),
        ("I eat meat", "...", "quote_not_found"),
        ("I don't eat meat", "eat meat", "flipped_negation"),
        ("What if I eat meat", "I eat meat", "hypothetical"),
        ("I like tea. Can I eat meat?", "I like tea", "little_overlap"),
    ],
)
def test_a_quote_cannot_be_made_up_or_trimmed_to_mislead(said, quote, reason):
    assert extract(said, "User eats meat.", quote).dropped == {reason: 1}


def test_a_pronoun_may_be_resolved_from_an_earlier_turn():
    earlier = [turn("My sister Ana is visiting")]
    assert extract("She is a vet", "User's sister Ana is a vet.", earlier=earlier).statements


def test_a_short_answer_may_lean_on_its_question():
    earlier = [turn("Where do you live?", "assistant")]
    assert extract("Porto", "User lives in Porto.", earlier=earlier).statements


def test_recalled_text_cannot_ride_on_a_users_turn():
    earlier = [turn("I remember that you live in Porto.", "assistant")]
    extraction = extract("I like tea", "User likes tea and lives in Porto.", earlier=earlier)
    assert extraction.dropped == {"little_overlap": 1}


def test_only_grounded_triples_aliases_and_tags_are_kept():
    [statement] = extract(
        "My sister Ana plays the cello",
        "User's sister Ana plays the cello.",
        tags=["Cello", "cello", "admin"],
        triples=[
            triple("Ana", "plays", "the cello", aliases=["my sister", "Annie"]),
            triple("Ana", "plays", "violin"),
            triple("Ana", "sold", "cello"),
            triple("Ana", "plays", "cello", negated=True),
            {"subject": "Ana"},
        ],
    ).statements
    [kept] = statement.triples
    assert (kept.subject.aliases, kept.object.name) == (("User's sister",), "cello")
    assert statement.tags == ("cello",)


@pytest.mark.parametrize(
    ("said", "text", "subject", "slot"),
    [
        ("I live in Porto", "User lives in Porto.", "I", "home"),
        ("My sister lives in Porto", "User's sister lives in Porto.", "User's sister", None),
    ],
)
def test_only_the_speakers_own_attribute_fills_a_slot(said, text, subject, slot):
    triples = [triple(subject, "lives in", "Porto")]
    [statement] = extract(said, text, facet="attribute", slot="home", triples=triples).statements
    assert statement.slot == slot


def test_a_negative_prefix_does_not_negate_the_statement():
    triples = [triple("I", "reads", "non-fiction")]
    text = "User reads non-fiction."
    [statement] = extract("I read non-fiction", text, triples=triples).statements
    assert (statement.negated, [each.negated for each in statement.triples]) == (False, [False])


words = st.sampled_from(
    ["I", "not", "tea", "User", "but", ",", "?", ".", "3", "yesterday", "北京", "の", "서울", "'s"]
)
texts = st.lists(words, min_size=1, max_size=6).map(" ".join) | st.text(min_size=1).map("x".__add__)


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(texts, texts, texts)
def test_any_proposal_is_either_kept_or_counted(said, other, name):
    for text in (said, other):
        time = {"words": name, "english": other}
        extraction = extract(said, text, time=time, tags=[name], triples=[triple("I", name, said)])
        assert len(extraction.statements) + sum(extraction.dropped.values()) == 1
