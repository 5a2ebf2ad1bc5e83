"""A text as words, known phrases and values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reflection.rules import values
from reflection.rules.lexicon import attributes, grammar, idioms, kinds, places
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import stem
from reflection.rules.lexicon.synonyms import SYNONYMS, denies, term, terms
from reflection.rules.values import Value

POSSESSIVE = "'s"
_VALUE = "(value)"  # so that the month of May is not taken for a verb
_LONGEST_PHRASE = 4
_MANNER = re.compile(r"[a-z]{3,}(?:[deghklnrstu]ly|[ai]bly)")
_CODE = re.compile(r"\d+[a-z]|[a-z]\d+")
_WORD = re.compile(r"'s\b|#?\w+(?:[-./_]\w+)*[+#]*|[,.;:!?&=/]")
_WRITTEN_PHRASES = frozenset(
    each
    for each in (*STATES, *grammar.CUES, *grammar.FILLERS, *grammar.PREPOSITIONS)
    if " " in each
)
_TERM_PHRASES = frozenset(
    each
    for listing in (
        *(SYNONYMS, SYNONYMS.values(), places.PLACES, kinds.CONTENTS, kinds.KINDS, kinds.OF_THINGS),
        *(kinds.OF_PEOPLE, grammar.PARTING, grammar.CHANGING, grammar.EMPTY, attributes.BY_NOUN),
        grammar.CHOOSING,
    )
    for each in listing
    if " " in each
)
_NUMBERED = terms("""
    ticket order invoice issue bug case sprint phase step milestone build release pr request node
    server incident account project store branch unit chapter episode season round week day number
    option plan batch shipment flight contract task story team warehouse line lane cluster claim
""")


@dataclass(frozen=True, slots=True)
class Token:
    word: str  # as written, in lower case
    term: str
    is_name: bool = False
    denies: bool = False  # "hates" is the term "like", denied
    value: Value | None = None


def plain(word: str) -> Token:
    return Token(word, term(word), denies=denies(word))


def tokenise(text: str) -> list[Token]:
    text = idioms.spelt_out(text)
    tokens: list[Token] = []
    reached = 0
    for start, end, value in values.find(text):
        tokens += _words(text[reached:start], opens=not tokens)
        tokens.append(_valued(text[start:end].lower(), value, tokens[-1] if tokens else None))
        reached = end
    return tokens + list(_words(text[reached:], opens=not tokens))


def _valued(word: str, value: Value, before: Token | None) -> Token:
    """A bare number takes its meaning from the noun before it."""
    if before and value.dimension in {"number", "phone number"} and not value.facets[1:]:
        if before.term in attributes.VERSIONED and word[0].isdigit():
            return Token(_VALUE, word, value=values.version(word))
        is_label = before.term in _NUMBERED and not before.word.endswith(("s", "ed"))
        if is_label and value.dimension == "number":
            return Token(word, f"{value.span[0]:.0f}" if value.span else word, is_name=True)
    if word == "one" and before and before.word in {"no", "the", "this", "that", "new"}:
        return plain(word)
    return Token(_VALUE, word, value=value)


def _is_manner(token: Token) -> bool:
    """ "Intensely" and "actively" do not change what is claimed."""
    is_known = token.word in STATES or token.word in grammar.CUES or token.term != stem(token.word)
    return bool(_MANNER.fullmatch(token.word)) and not is_known


def _words(text: str, *, opens: bool) -> Iterator[Token]:
    written = _WORD.findall(text)
    lower = [word.lower().lstrip("#") for word in written]
    stems = [stem(word) for word in lower]
    at = 0
    while at < len(written):
        length = next(
            (
                n
                for n in range(min(_LONGEST_PHRASE, len(written) - at), 1, -1)
                if " ".join(lower[at : at + n]) in _WRITTEN_PHRASES
                or " ".join(stems[at : at + n]) in _TERM_PHRASES
            ),
            1,
        )
        token = plain(" ".join(lower[at : at + length]))
        is_first = opens if at == 0 else lower[at - 1] in ".!?"
        is_capital = written[at][0].isupper() and not is_first and token.word != "i"
        if at and lower[at - 1] in attributes.NUMBERED_PLACES and _CODE.fullmatch(token.word):
            token = replace(token, value=Value(lower[at - 1], facets=(("text", token.word),)))
        elif is_capital or token.term in places.PLACES or re.search(r"\d(?!fa)", token.word):
            token = replace(token, is_name=True)
        if token.is_name or not _is_manner(token):
            yield token
        at += length
