import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenants.admin.differences import inline, side_by_side


def marks(text, tag="mark"):
    return [html.unescape(each) for each in re.findall(f"<{tag} [^>]*>(.*?)</{tag}>", text, re.S)]


@pytest.mark.parametrize(
    ("one", "other", "left", "right"),
    [
        ("Lives in New York now", "Lives in Oslo now", ["New York"], ["Oslo"]),
        ("Likes tea", "Likes tea a lot", [], ["a lot"]),
        ("Pays 1,200.50 a month.", "Pays 1,300.50 a month.", ["1,200.50"], ["1,300.50"]),
        ("She can swim", "She can't swim", ["can"], ["can't"]),
        ("我住在北京。", "我住在上海。", ["北京"], ["上海"]),
        ("Flag 🇳🇴 here", "Flag 🇳🇱 here", ["🇳🇴"], ["🇳🇱"]),
        ("Same", "Same", [], []),
    ],
)
def test_the_words_that_differ_are_marked(one, other, left, right):
    assert [marks(side) for side in side_by_side(one, other)] == [left, right]


def test_a_change_shows_what_went_and_what_came():
    change = inline("Takes the bus home", "Takes the <b>tram</b> home")
    assert (marks(change, "del"), marks(change, "ins")) == (["bus"], ["<b>tram</b>"])
    assert "<b>" not in change


def test_one_word_is_found_in_a_long_text_and_a_long_change_is_marked_whole():
    filler = "word " * 10_000
    assert marks(side_by_side(f"{filler}red {filler}", f"{filler}blue {filler}")[1]) == ["blue"]
    assert len(marks(side_by_side("a b " * 10_000 + "c", "b a " * 10_000 + "d")[0])) == 1


@settings(max_examples=100, derandomize=True, deadline=None)
@given(*[st.text("ab <>&'\"\n北京\u0301.1", max_size=30)] * 2)
def test_each_side_keeps_its_text_exactly(one, other):
    shown = [html.unescape(re.sub("</?mark[^>]*>", "", side)) for side in side_by_side(one, other)]
    assert shown == [one, other]
