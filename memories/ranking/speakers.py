"""Which of the known speakers a query names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from memories.text import fold, speaker_key
from memories.text.terms import UNSPACED
from memories.text.vocabulary import STOP_WORDS

_WORD = regex.compile(r"([\p{L}\p{N}][\p{L}\p{N}\p{M}]*)(?:['’]s\b)?")
_UNSPACED_NAME = regex.compile(rf"[{UNSPACED}]{{2,}}")
_DETERMINERS = frozenset({"a", "an", "the", "my", "our", "your", "his", "her", "their"})
# "Kat" may be Katherine; two letters could be anyone.
SHORTEST_NICKNAME = 3


@dataclass(frozen=True, slots=True)
class Mention:
    speaker: int
    start: int
    end: int


def mentions_in(text: str, speakers: Sequence[str]) -> list[Mention]:
    """Each place where a speaker is named, in order: in full, by one name, or by its start."""
    if not speakers:
        return []
    names = [(_key(name), _words(name)) for name in speakers]
    uncased = text[1:].islower()
    mentions = []
    previous = ""
    for match in _WORD.finditer(text):
        word = fold(match[1])
        capital = match[1][0].isupper()
        if word in STOP_WORDS:  # "Will" is a name, unless it opens the question
            may_be_name = capital and match.start() > 0
        else:  # "my bill" is not Bill
            may_be_name = capital or (uncased and previous not in _DETERMINERS)
        if may_be_name:
            nickname = capital and match.start() > 0 and word not in STOP_WORDS
            mentions += [Mention(key, *match.span()) for key in _named(word, names, nickname)]
        previous = word
    if not text.isascii():
        for name in filter(_UNSPACED_NAME.fullmatch, speakers):
            if (start := text.find(name)) >= 0:
                mentions.append(Mention(_key(name), start, start + len(name)))
    return sorted(mentions, key=lambda mention: mention.start)


def _named(word: str, names: list[tuple[int, tuple[str, ...]]], nickname: bool) -> list[int]:
    keys = {key for key, words in names if word in words}
    if not keys and nickname and len(word) >= SHORTEST_NICKNAME:
        keys = {key for key, words in names if words and words[0].startswith(word)}
    return sorted(keys)


_key = lru_cache(maxsize=4096)(speaker_key)


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word for word in _WORD.findall(fold(name)) if len(word) > 1 and word != "the")
