"""Marks the words in which two texts differ. All that it returns is escaped.

    left, right = side_by_side(one, other)   # each whole, with <mark> on what the other lacks
    changes = inline(before, after)          # one text, with <del> and <ins>

Show either in a `.console-text`, which keeps line breaks.
"""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import takewhile

import regex
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

# Scripts that are written without spaces are compared character by character.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_WORD = regex.compile(rf"(?:{_LETTER}+(?:(?:['’]|[.,:](?=\d)){_LETTER}+)*|\X)\s*", regex.V1)
# Matching is cubic at worst: about 0.1 s at this many. A longer change is marked as a whole.
_MOST_WORDS_MATCHED = 300

# What each text has at one place, and whether the two are the same.
_Stretch = tuple[str, str, bool]


def side_by_side(one: str, other: str) -> tuple[SafeString, SafeString]:
    stretches = list(_stretches(one, other))
    return (
        _joined(_marked(text, "" if is_same else "mark") for text, _, is_same in stretches),
        _joined(_marked(text, "" if is_same else "mark") for _, text, is_same in stretches),
    )


def inline(before: str, after: str) -> SafeString:
    return _joined(
        escape(new) if is_same else _marked(old, "del") + _marked(new, "ins")
        for old, new, is_same in _stretches(before, after)
    )


def _stretches(one: str, other: str) -> Iterator[_Stretch]:
    left, right = _WORD.findall(one), _WORD.findall(other)
    for tag, start, end, other_start, other_end in _steps(_bare(left), _bare(right)):
        yield "".join(left[start:end]), "".join(right[other_start:other_end]), tag == "equal"


def _steps(left: list[str], right: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    head = _agreeing(left, right)
    tail = _agreeing(left[head:][::-1], right[head:][::-1])
    end, other_end = len(left) - tail, len(right) - tail
    yield "equal", 0, head, 0, head
    if max(end, other_end) - head > _MOST_WORDS_MATCHED:
        yield "replace", head, end, head, other_end
    else:
        matcher = SequenceMatcher(None, left[head:end], right[head:other_end], autojunk=False)
        for tag, a, b, c, d in matcher.get_opcodes():
            yield tag, head + a, head + b, head + c, head + d
    yield "equal", end, len(left), other_end, len(right)


def _bare(words: list[str]) -> list[str]:
    return [word.rstrip() for word in words]


def _agreeing(left: list[str], right: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, left, right)))


def _marked(text: str, tag: str) -> SafeString:
    words = text.rstrip()
    if not (tag and words):
        return escape(text)
    return format_html('<{0} class="console-diff">{1}</{0}>{2}', tag, words, text[len(words) :])


def _joined(pieces: Iterable[str]) -> SafeString:
    return mark_safe("".join(pieces))
