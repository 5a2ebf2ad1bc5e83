"""Counting words, in writing with spaces and without."""

from itertools import islice

import regex

_DENSE = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# A word of Chinese or Japanese has about two characters, and one of Thai about five.
_WORD = regex.compile(
    rf"(?:[{_DENSE}]{{1,2}}|[{_UNSPACED}]{{1,5}})[\p{{M}}\p{{P}}]{{0,4}}"
    rf"|[^\s\x1c-\x1f{_DENSE}{_UNSPACED}]{{1,80}}"
)


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def word_ends(text: str) -> list[int]:
    return [word.end() for word in _WORD.finditer(text)]


def clip(text: str, words: int) -> str:
    """The text, or its first words and an ellipsis."""
    found = list(islice(_WORD.finditer(text), words + 1))
    if len(found) <= words:
        return text
    kept = text[: found[words - 1].end()]
    # After a word of the greatest length the ellipsis would count as another.
    return marked if count_words(marked := kept + "…") <= words else kept
