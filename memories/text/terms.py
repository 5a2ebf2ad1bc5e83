"""Turning text into the terms that keyword search matches."""

import unicodedata
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
import Stemmer

from memories.text.vocabulary import (
    ASKING_WORDS,
    BASE_FORMS,
    FOREIGN_STOP_WORDS,
    FUNCTION_CHARACTERS,
    STOP_WORDS,
)

# How much a term counts in a query, where a plain word counts 1. Judgements, not fits.
IDENTIFIER = 3.0
IDEOGRAPH = 0.6
MINOR = 0.3
GRAMMAR = 0.05

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]][[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]*+"
_TOKEN = regex.compile(
    rf"(?P<run>[{UNSPACED}]++)|{_WORD}(?:(?:[-.@+/:']|_++){_WORD})*+(?:\+\+|\#)?|\p{{So}}",
    regex.V1,
)
_JOINER = regex.compile(r"[-.@+/:_]+")
_CLITIC = regex.compile(r"'(?:s|m|d|re|ve|ll)$")
_VERSION = regex.compile(r"v?(\d+(?:\.\d+)+)")
_CODE = regex.compile(r"[a-z]+\d[a-z\d]+|\d{5,}|\d+[a-z]+\d[a-z\d]*")
_PHRASE = regex.compile(r"(?:\d{1,2}-)?\p{L}+(?:[-/]\p{L}+)*")  # "check-in", "5-star"
_GRAPHEME = regex.compile(r"\X")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
# Marks are optional in these scripts, and on one Russian letter.
# In Indic, Thai and Japanese writing they change the word.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}\u0435])\p{Mn}+")
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\ufe0f]")
_STEMMERS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic"}
_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}
)


class Term(NamedTuple):
    key: int
    weight: float = 1.0


def fold(text: str) -> str:
    """Remove the differences of case, width and accent."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed)).translate(_UNDECOMPOSED)


def speaker_key(name: str | None) -> int:
    """A stable signed 32-bit key for a speaker's name; 0 for none."""
    folded = " ".join(fold(name or "").split())
    return (_key(folded) - 2**31 or 1) if folded else 0


def terms_of(text: str) -> list[Term]:
    """A text's terms, in order and with repeats."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    terms: list[Term] = []
    stopped: list[Term] = []
    for match in _TOKEN.finditer(text):
        token = match.group()
        if match.lastgroup == "run":
            terms.extend(_run_terms(token))
        elif found := _token_terms(token):
            terms.extend(found)
        else:
            word = _key(_plain(token))
            stopped.append(Term(word))
            if _is_name(token, before=text[max(match.start() - 3, 0) : match.start()]):
                terms.append(Term(word, MINOR))
    # "The Who" or "to be or not to be" has nothing else to be found by.
    return terms if any(term.weight > MINOR for term in terms) else terms + stopped


def query_terms(text: str) -> dict[int, float]:
    """A query's distinct terms, each with how much it counts."""
    weights: dict[int, float] = {}
    for key, weight in terms_of(text):
        weights[key] = max(weight, weights.get(key, 0.0))
    return weights


def _key(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))


def _plain(token: str) -> str:
    return _CLITIC.sub("", fold(token)).replace("'", "")


def _is_name(stop_word: str, *, before: str) -> bool:
    """Whether a capital marks a stop word as a name: "the US", "my brother Will"."""
    if not stop_word[0].isupper() or len(_plain(stop_word)) == 1:
        return False
    return stop_word.isupper() or stop_word == "Will" or before.rstrip(" \"'(,")[-1:].isalnum()


@lru_cache(maxsize=20_000)
def _token_terms(token: str) -> tuple[Term, ...]:
    word = _plain(token)
    if version := _VERSION.fullmatch(word):
        return (Term(_key(version[1]), IDENTIFIER),)
    pieces = _JOINER.split(word.removesuffix("++"))
    if len(pieces) == 1:
        return () if word in STOP_WORDS else (_word_term(word),)
    parts = [_word_term(piece) for piece in pieces if piece and piece not in STOP_WORDS]
    # Without its joiners, so that "e-mail" meets "email" and "AB-12" meets "AB12".
    whole = _word_term("".join(pieces))
    if _PHRASE.fullmatch(word):
        return (Term(whole.key, MINOR), *parts)
    return (Term(whole.key, IDENTIFIER), *(Term(part.key, MINOR) for part in parts))


def _word_term(word: str) -> Term:
    if not word.isalpha():
        return Term(_key(word), IDENTIFIER if _CODE.fullmatch(word) else 1.0)
    # A stemmer may not be shared between threads, and making one is cheap.
    stem = Stemmer.Stemmer(_language(word), 0).stemWord(BASE_FORMS.get(word, word))
    if word in FOREIGN_STOP_WORDS:  # kept, since in English text it is likely part of a name
        return Term(_key(stem), GRAMMAR)
    return Term(_key(stem), MINOR if BASE_FORMS.get(word, word) in ASKING_WORDS else 1.0)


def _language(word: str) -> str:
    """A short text seldom shows its language, but a word shows its script."""
    script = unicodedata.name(word[0], "").partition(" ")[0]
    return _STEMMERS.get(script, "english")


def _run_terms(run: str) -> Iterator[Term]:
    """Writing without spaces is matched by pairs of characters, and by single ideographs."""
    characters = _GRAPHEME.findall(run)
    for character in characters:
        if len(characters) == 1 or _SYLLABLE.match(character):
            yield Term(_key(character), GRAMMAR if _is_grammar(character) else IDEOGRAPH)
    for first, second in pairwise(characters):
        grammar = _is_grammar(first) or _is_grammar(second)
        yield Term(_key(first + second), GRAMMAR if grammar else 1.0)


def _is_grammar(character: str) -> bool:
    return character in FUNCTION_CHARACTERS or bool(_HIRAGANA.match(character))
