"""A text as words, known phrases and values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reflection.rules import values
from reflection.rules.lexicon import attributes, grammar, kinds, places
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import stem
from reflection.rules.lexicon.synonyms import DENIALS, SYNONYMS, terms
from reflection.rules.values import Value

POSSESSIVE = "'s"
_LONGEST_PHRASE = 4
_EXPANSIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in (
        (r"[’‘]", "'"),
        (r"\s+", " "),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|would|should|could|must)n'?t\b", r"\1 not"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(it|he|she|that|there)'s\b", r"\1 is"),
        (r"(?<=s)'(?= )", "'s"),
        (r"\b(dr|mr|mrs|ms|st|no|inc|prof)\.(?= )", r"\1"),
        (r" [-–—] |—", " , "),
        (r"\b(\w+)[- ]free\b(?<!is free)(?<!are free)(?<!the free)(?<!a free)", r"\1-free"),
        (r"\bnon-(?=smok|drink|vegetarian|vegan|swim)", "not "),
        (r"\bonly child\b", "without siblings"),
        (r"\b(?:childless|child-free)\b", "without children"),
    )
]
_WORD = re.compile(r"'s\b|#?\w+(?:[-./_]\w+)*[+#]*|[,.;:!?&=/]")
_WRITTEN_PHRASES = frozenset(
    each
    for each in (*STATES, *grammar.CUES, *grammar.FILLERS, *grammar.PREPOSITIONS)
    if " " in each
)
_TERM_PHRASES = frozenset(
    each
    for listing in (
        *(SYNONYMS, SYNONYMS.values(), places.PLACES, kinds.CONTENTS, kinds.OF_THINGS),
        *(kinds.OF_PEOPLE, grammar.PARTING, grammar.CHANGING, grammar.EMPTY, attributes.BY_NOUN),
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
    stems = " ".join(map(stem, word.split()))
    return Token(word, SYNONYMS.get(stems, stems), denies=stems in DENIALS)


def tokenise(text: str) -> list[Token]:
    for pattern, full in _EXPANSIONS:
        text = pattern.sub(full, text)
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
            parts = tuple((str(n), part) for n, part in enumerate(word.split(".")))
            return Token(word, word, value=Value("version", facets=parts))
        is_label = before.term in _NUMBERED and not before.word.endswith(("s", "ed"))
        if is_label and value.dimension == "number":
            return Token(word, f"{value.span[0]:.0f}" if value.span else word, is_name=True)
    if word == "one" and before and before.word in {"no", "the", "this", "that", "new"}:
        return plain(word)
    return Token(word, word, value=value)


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
        if is_capital or token.term in places.PLACES or re.search(r"\d(?!fa)", token.word):
            token = replace(token, is_name=True)
        yield token
        at += length
