"""A clause in a form that its wording does not change."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reflection.rules.lexicon import grammar
from reflection.rules.lexicon.synonyms import terms
from reflection.rules.tokens import Token, plain

_EMPTY_NOUNS = grammar.EMPTY - terms("run book show fix")
Determiner = Literal["", "a", "the", "my"]
Tense = Literal["past", "present", "intended"]


@dataclass(frozen=True, slots=True)
class Phrase:
    link: str  # the preposition before it, if any
    tokens: tuple[Token, ...]
    determiner: Determiner = ""
    owners: tuple[Token, ...] = ()

    @property
    def words(self) -> list[Token]:
        return [token for token in self.tokens if not token.value]

    @property
    def head(self) -> str:
        return next((token.term for token in reversed(self.tokens) if not token.value), "")

    @property
    def is_name(self) -> bool:
        return any(token.is_name for token in self.tokens)

    @property
    def is_self(self) -> bool:
        return len(self.tokens) == 1 and self.tokens[0].word in grammar.SELF

    @property
    def is_date(self) -> bool:
        return any(token.value and token.value.dimension == "date" for token in self.tokens)


def noun(word: str) -> Phrase:
    return Phrase("", (plain(word),))


def tokens_of(phrases: Iterable[Phrase]) -> Iterator[Token]:
    for phrase in phrases:
        yield from phrase.owners
        yield from phrase.tokens


def content(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(
        token.term
        for token in tokens
        if not token.value and (token.term not in _EMPTY_NOUNS or token.is_name)
    )


@dataclass(frozen=True)
class Frame:
    subject: tuple[Phrase, ...]  # empty for the person whom the memories are about
    verb: str  # a term; empty if any verb of having or doing would fit, as after "quit"
    rest: tuple[Phrase, ...]
    verb_word: str = ""
    negated: bool = False
    tense: Tense = "present"
    is_passive: bool = False
    # Those of grammar.CUES, and: changed, listed (one of several objects), implied (not stated),
    # alias (of "a son", who has a name), there (as in "there are"), perfect (as in "has paid"),
    # ongoing (as in "is paying").
    cues: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()  # "coffee" in "prefers tea to coffee"

    @cached_property
    def subject_words(self) -> frozenset[str]:
        return content(tokens_of(self.subject))

    @cached_property
    def words(self) -> frozenset[str]:
        """All that it is about, other than its values."""
        is_empty = self.verb in grammar.EMPTY or "changed" in self.cues or not self.verb
        verb = frozenset() if is_empty else {self.verb}
        return self.subject_words | content(tokens_of(self.rest)) | verb

    @cached_property
    def names(self) -> frozenset[str]:
        return content(token for token in tokens_of(self.subject + self.rest) if token.is_name)

    @property
    def tells_of_change(self) -> bool:
        return bool(self.cues & {"changed", "ended", "now"}) and not self.cues & {"also", "former"}
