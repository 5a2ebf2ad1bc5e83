"""Cutting a memory into the parts that are embedded and matched."""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

from memories.text.terms import UNSPACED, terms_of
from memories.text.traits import traits_of

# In estimated tokens. Small sentence models read 256, and blur a detail in a text of half that.
PART_TOKENS = 128
OVERLAP_TOKENS = 24

# What a tokeniser makes about one token of: a short word, a few digits, any other character.
_PIECE = regex.compile(r"[A-Za-z]{1,7}|\d{1,3}|\p{Cyrillic}{1,2}|\P{M}\p{M}{0,3}|\p{M}")
_SENTENCE_END = regex.compile(r"[.!?]\s|[。！？।\n]")
_SPACE = regex.compile(r"\s")
_BLANKS = regex.compile(r"\s{3,}")
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    terms: bytes  # little-endian uint32 keys, with repeats
    words: int
    traits: int  # `Trait` flags


def analyse(content: str) -> list[Part]:
    """A memory's parts: always at least one, and overlapping when there are more."""
    return [_part(text) for text in _cut(_BLANKS.sub("\n", content.strip()))]


def term_keys(terms: bytes) -> NDArray[np.uint32]:
    """Unpack a part's `terms`, or those of many parts end to end."""
    return np.frombuffer(terms, "<u4")


def _part(text: str) -> Part:
    keys = [term.key for term in terms_of(text)]
    return Part(
        text=text,
        terms=struct.pack(f"<{len(keys)}I", *keys),
        words=len(_WORD.findall(text)),
        traits=traits_of(text),
    )


def _cut(text: str) -> Iterator[str]:
    if len(text) <= PART_TOKENS:
        yield text
        return
    pieces = _PIECE.findall(text)
    ends = [
        end
        for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True)
        if not piece.isspace()
    ]
    breaks = [[m.end() for m in pattern.finditer(text)] for pattern in (_SENTENCE_END, _SPACE)]
    start = 0
    while (first := bisect_right(ends, start)) + PART_TOKENS < len(ends):
        end = _break(breaks, ends[first + PART_TOKENS // 2], ends[first + PART_TOKENS - 1])
        yield text[start:end].strip()
        last = bisect_left(ends, end)
        start = _break(breaks, ends[last - OVERLAP_TOKENS], ends[last - OVERLAP_TOKENS // 2])
    yield text[start:].strip()


def _break(breaks: list[list[int]], low: int, high: int) -> int:
    """The last sentence end between two offsets, or else the last space, or else `high`."""
    for offsets in breaks:
        index = bisect_right(offsets, high) - 1
        if index >= 0 and offsets[index] >= low:
            return offsets[index]
    return high
