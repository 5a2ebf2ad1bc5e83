from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories.text import Script, Trait, analyse, script_of
from memories.text.parts import PART_TOKENS


def test_a_short_text_is_one_part():
    (part,) = analyse("  Keeps two hives of bees. ")
    assert (part.text, part.words) == ("Keeps two hives of bees.", 5)


def test_long_prose_is_cut_between_sentences_and_loses_none():
    sentences = [f"Crate {number} holds spare rope for the boat." for number in range(300)]
    parts = analyse(" ".join(sentences))
    assert all(part.text.endswith(".") for part in parts)
    assert all(any(sentence in part.text for part in parts) for sentence in sentences)


def test_text_without_spaces_is_cut_into_overlapping_parts():
    text = "".join(chr(0x4E00 + number) for number in range(3000))
    parts = [part.text for part in analyse(text)]
    assert max(map(len, parts)) <= PART_TOKENS
    assert set("".join(parts)) == set(text)
    assert all(later[:8] in earlier for earlier, later in pairwise(parts))


@pytest.mark.parametrize("unit", ["a", "a.", "? ", "\u0301", "😀", "ก", " ", "_"])
def test_the_end_of_the_longest_and_oddest_text_is_kept(unit):
    parts = analyse("start " + unit * (99_980 // len(unit)) + " finish")
    assert parts[-1].text.endswith("finish")
    assert max(len(part.text) for part in parts) < 2000


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.text(), st.integers(1, 40))
def test_any_text_gives_parts_that_can_be_stored(text, repeats):
    parts = analyse(text * repeats)
    assert parts
    assert all(len(part.terms) % 4 == 0 and 0 <= part.traits < 2**31 for part in parts)
    assert set("".join(text.split())) <= set("".join(part.text for part in parts))


@pytest.mark.parametrize(
    ("trait", "has", "lacks"),
    [
        (Trait.ENDS_ASKING, "Coming along? 🙂", "Coming? I hope so."),
        (Trait.ASKS, "whats the plan", "Whatever you like"),
        (Trait.MOSTLY_ASKS, "Oh. Where did you put it?", "We sold the old house at last. You?"),
        (Trait.MOSTLY_ASKS, "What can I cook?", "I'm vegan, so what can I cook?"),
        (Trait.TIME, "We met three years ago", "It may rain"),
        (Trait.NAME, "We flew to Oslo", "Then I left. It rained."),
        (Trait.LAST_WEEK, "Moved last Tuesday", "The last one"),
    ],
)
def test_traits(trait, has, lacks):
    assert analyse(has)[0].traits & trait
    assert not analyse(lacks)[0].traits & trait


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("Where is the café de Flore?", Script.ENGLISH),
        ("¿Dónde está mi coche?", Script.LATIN),
        ("我的 wifi 密码是什么", Script.CJK),
        ("What does 猫 mean in this note?", Script.ENGLISH),
        ("Где я живу?", Script.CYRILLIC),
        ("ฉันอยู่ที่ไหน", Script.OTHER),
        ("42 🎉", Script.NONE),
    ],
)
def test_script(text, script):
    assert script_of(text) is script
