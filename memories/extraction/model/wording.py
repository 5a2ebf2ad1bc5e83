"""Whether the words of one text occur in another, allowing for inflection, in any script."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

import regex

from memories.dates.words import NUMBERS
from memories.text import Script, fold, query_terms, script_of
from memories.text.vocabulary import FOREIGN_STOP_WORDS, FUNCTION_CHARACTERS, STOP_WORDS

_UNSPACED = r"\p{Han}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Hiragana is left out: it is mostly grammar, and changes with the person and the politeness.
_TOKEN = regex.compile(
    rf"(?P<run>[{_UNSPACED}]+)|(?P<number>\d+(?:[.,]\d+)*)(?:st|nd|rd|th)?"
    rf"|[[\p{{L}}\p{{M}}]--[{_UNSPACED}\p{{Hiragana}}]]+(?:['’][a-z]{{1,2}}\b)?",
    regex.V1,
)
_GRAMMAR = regex.compile(f"[{''.join(FUNCTION_CHARACTERS)}没沒]")
_CLITIC = regex.compile(r"'(?:s|m|d|re|ve|ll)$|'")
_THOUSANDS = regex.compile(r"[.,](?=\d{3}\b)")
_NOT_A_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
# What a model makes of "User" when it writes in another language.
THE_USER = regex.compile(
    r"(?<!\p{Latin})(?:user(?:['’]s)?|usu[aá]ri[oa]|utilizador|utilisat(?:eur|rice)|utente"
    r"|(?:be)?nutzer(?:in)?|gebruiker)(?!\p{Latin})|пользовател\w{1,2}|사용자|用[户戶]|ユーザー?",
    regex.IGNORECASE,
)
# A shared start of this many letters may be one word in two forms: "vivo" and "vive".
_STEM_LETTERS = 3
_ENDING_LETTERS = 2


class Sort(Enum):
    PLAIN = auto()
    NAME = auto()
    NUMBER = auto()
    RUN = auto()  # of a script with neither spaces nor capitals, in which any part may be a name


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    sort: Sort


def words_of(text: str) -> list[Word]:
    """The words that carry meaning, folded, each once."""
    plain = THE_USER.sub(" ", unicodedata.normalize("NFKC", text))
    return list(dict.fromkeys(_words(plain, english=is_english(text))))


def _words(text: str, *, english: bool) -> Iterator[Word]:
    for match in _TOKEN.finditer(text):
        word = _CLITIC.sub("", fold(match[0]))
        if match["run"]:
            yield from (Word(part, Sort.RUN) for part in _GRAMMAR.split(word) if part)
        elif match["number"]:
            yield Word(_THOUSANDS.sub("", match["number"]), Sort.NUMBER)
        elif english and word in NUMBERS and word != "one":
            yield Word(str(NUMBERS[word]), Sort.NUMBER)
        elif word in STOP_WORDS or word in FOREIGN_STOP_WORDS or word == "never":
            continue
        elif match[0][0].isupper():
            yield Word(word, Sort.NAME)
        # With no list for a language, its shortest words are taken to be grammar.
        elif english or len(_letters(word)) > _STEM_LETTERS:
            yield Word(word, Sort.PLAIN)


def is_english(text: str) -> bool:
    """Latin letters are not enough: it needs one of English's own small words."""
    if script_of(text) is not Script.ENGLISH:
        return False
    words = set(_NOT_A_LETTER.split(fold(text)))
    return text.isascii() or any(len(word) > 2 and word in STOP_WORDS for word in words)


def squeezed(text: str) -> str:
    """Letters and digits alone, so that a quotation is not lost to a changed comma."""
    return _NOT_A_LETTER.sub("", fold(text))


class Vocabulary:
    """The words that a text can vouch for."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._folded = fold(text)

    def __contains__(self, word: Word) -> bool:
        if word.sort is Sort.RUN:
            return self._has_run(word.text)
        if word.sort is Sort.NUMBER:
            return word in self._numbers
        if not self._stems.isdisjoint(query_terms(word.text)):
            return True
        # English does not inflect names, and "Austria" must not pass for "Australia".
        if word.sort is Sort.NAME and self._is_english:
            return False
        letters = _letters(word.text)
        return any(
            letters.startswith(other[: min(len(letters), len(other)) - _ENDING_LETTERS])
            for other in self._by_start.get(letters[:_STEM_LETTERS], ())
        )

    def count(self, words: list[Word]) -> int:
        return sum(word in self for word in words)

    def _has_run(self, run: str) -> bool:
        """It has every character, and no two together are new: that would be another word."""
        if any(character not in self._folded for character in run):
            return False
        pairs = [False, *(first + second in self._folded for first, second in pairwise(run)), False]
        attested = [left or right for left, right in pairwise(pairs)]
        return all(first or second for first, second in pairwise(attested))

    @cached_property
    def _is_english(self) -> bool:
        return is_english(self._text)

    @cached_property
    def _spaced(self) -> set[str]:
        tokens = (match[0] for match in _TOKEN.finditer(self._folded) if not match.lastgroup)
        return {_CLITIC.sub("", token) for token in tokens}

    @cached_property
    def _stems(self) -> set[int]:
        return {key for word in self._spaced for key in query_terms(word)}

    @cached_property
    def _numbers(self) -> set[Word]:
        found = {word for word in _words(self._folded, english=True) if word.sort is Sort.NUMBER}
        return found | {Word("1", Sort.NUMBER)} if "one" in self._spaced else found

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for letters in map(_letters, self._spaced - STOP_WORDS):
            index.setdefault(letters[:_STEM_LETTERS], []).append(letters)
        return index


def _letters(word: str) -> str:
    """A Korean syllable is two or three letters."""
    return unicodedata.normalize("NFD", word)
