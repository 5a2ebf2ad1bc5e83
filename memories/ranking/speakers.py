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
    mentions = []
    for match in _WORD.finditer(text):
        word = fold(match[1])
        capital = match[1][0].isupper() and match.start() > 0
        if word in STOP_WORDS and not capital:
            continue
        keys = {key for key, words in names if word in words}
        if not keys and capital and len(word) >= SHORTEST_NICKNAME and word not in STOP_WORDS:
            keys = {key for key, words in names if words and words[0].startswith(word)}
        mentions += [Mention(key, *match.span()) for key in sorted(keys)]
    if not text.isascii():
        for name in filter(_UNSPACED_NAME.fullmatch, speakers):
            if (start := text.find(name)) >= 0:
                mentions.append(Mention(_key(name), start, start + len(name)))
    return sorted(mentions, key=lambda mention: mention.start)


_key = lru_cache(maxsize=4096)(speaker_key)


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word for word in _WORD.findall(fold(name)) if len(word) > 1 and word != "the")
