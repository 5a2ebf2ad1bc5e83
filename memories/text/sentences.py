"""Where sentences end."""

from collections.abc import Iterator

import regex

_CLOSERS = r"""["'”’»)\]」』）]"""
_END = regex.compile(rf"(?<![.!?…])[.!?…؟।]++{_CLOSERS}*+(?=\s)|[。！？]++{_CLOSERS}*+|\n")
_ABBREVIATION = regex.compile(
    r"(?:\b(?i:mr|mrs|ms|dr|prof|st|jr|sr|vs|fig|approx|cf|e\.g|i\.e|et al)"
    r"|(?<![\w°])\p{Lu}|^\s*\d{1,3})\.$"
)
_SHORT_FORM = regex.compile(r"(?:\b(?i:etc|inc|ltd|co|no|[ap]\.m|\p{L}{1,2}\.\p{L})|\.\.)\.$")
_GOES_ON = regex.compile(r" +[\p{Ll}\d]")
_LONGEST_ABBREVIATION = 12


def sentence_ends(text: str) -> Iterator[int]:
    """The offset after each sentence or line, ending with the length of the text."""
    start = 0
    for match in _END.finditer(text):
        tail = text[max(start, match.end() - _LONGEST_ABBREVIATION) : match.end()]
        if match.group() != "\n" and (
            _ABBREVIATION.search(tail)
            or (_SHORT_FORM.search(tail) and _GOES_ON.match(text, match.end()))
        ):
            continue
        start = match.end()
        yield start
    if start < len(text):
        yield len(text)


def sentences(text: str) -> Iterator[str]:
    start = 0
    for end in sentence_ends(text):
        if sentence := text[start:end].strip():
            yield sentence
        start = end
