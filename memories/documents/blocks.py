"""What every reader gives: a file's text, with its structure."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from memories.documents import refusals

CELL_SEPARATOR = " | "
# Of a list item and of a table's cell, so that a number in the markup cannot make the text huge.
DEEPEST_INDENT = 8
WIDEST_SPAN = 20
_SLICE = 200_000

# Controls, lone surrogates, non-characters, soft hyphens and marks of no width.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u2060\ud800-\udfff\ufeff\ufffe\uffff]"
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_PADDING = re.compile(r"\s{80,}")
_WIDE_SPACE = re.compile("[\xa0\u2007\u202f]")


class Shape(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()  # of a list, with its mark
    TABLE = auto()  # a line for each row
    CODE = auto()


@dataclass(frozen=True, slots=True)
class Block:
    shape: Shape
    text: str
    level: int = 0  # of a heading, from 1
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    blocks: list[Block]
    pages: int | None = None
    pages_without_text: list[int] = field(default_factory=list)


def clean(text: str) -> str:
    """Text that PostgreSQL can store and that matches what a person would type."""
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _WIDE_SPACE.sub(" ", _UNPRINTABLE.sub("", _COLOUR_CODE.sub("", text)))
    text = _PADDING.sub(_shortened, "\n".join(text.splitlines()))
    return unicodedata.normalize("NFC", text)


def clean_within_limit(text: str) -> str:
    """In slices first, so that the longest file is refused with little memory."""
    counted = 0
    for start in range(0, len(text) - _SLICE, _SLICE):
        counted += len(clean(text[start : start + _SLICE]))
        refusals.check_length(counted - _SLICE)  # a slice's edges are cleaned less well
    refusals.check_length(len(text := clean(text)))
    return text


def _shortened(padding: re.Match[str]) -> str:
    """Chunks are measured in words, so blanks must not be able to make one huge."""
    return "\n" * min(padding[0].count("\n"), 2) or " "


def one_line(text: str) -> str:
    return " ".join(text.split())


def whole_number(attribute: str, default: int = 0) -> int:
    value = attribute.strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default


def table(rows: Iterable[Iterable[str]]) -> Block:
    """Empty cells stay, so that a value keeps its column. Empty rows go."""
    cells = ([one_line(cell) for cell in row] for row in rows)
    return Block(Shape.TABLE, "\n".join(CELL_SEPARATOR.join(row) for row in cells if any(row)))
