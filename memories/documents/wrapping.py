"""Undoing the line breaks that only made a paragraph fit its page."""

from collections.abc import Iterable

import regex

LIST_MARK = regex.compile(r"\s*(?:[-*+•◦▪‣●○■–]|\d{1,3}[.)]|\(\w{1,3}\)|[a-z]\))\s+(?=\S)")

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー、。，！？；：]{2}")
_BROKEN_WORD = regex.compile(r"(?r)(?:\p{L}+-)+$")
_REST_OF_WORD = regex.compile(r"\p{Ll}+")
_COMPOUND = regex.compile(r"\b\p{L}++(?:-\p{L}++)+")
# After these a hyphen is nearly always part of the spelling.
_HYPHENATED_STARTS = frozenset({"self-", "well-", "non-", "half-", "cross-", "third-", "anti-"})


class Unwrapper:
    """Joins lines. A hyphen that ends one stays if the document spells the word so elsewhere."""

    def __init__(self, whole_text: str) -> None:
        self._compounds = set(_COMPOUND.findall(whole_text.lower()))

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in filter(None, map(str.strip, lines)):
            if pieces:
                pieces[-1] = self._ready_for(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def _ready_for(self, line: str, following: str) -> str:
        if line.endswith("-") and line[-2:-1].isalnum():
            start, rest = _BROKEN_WORD.search(line), _REST_OF_WORD.match(following)
            if start and rest and not self._is_compound(start[0], rest[0]):
                return line[:-1]
            return line
        return line if _UNSPACED.match(line[-1] + following[0]) else f"{line} "

    def _is_compound(self, start: str, rest: str) -> bool:
        return (
            start.count("-") > 1
            or start.isupper()
            or start.lower() in _HYPHENATED_STARTS
            or (start + rest).lower() in self._compounds
        )
