"""Which words English has, from the WordNet lists that come with spaCy's lemmatiser."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", "e"),
    ("ed", ""),
    ("ied", "y"),
    ("ing", "e"),
    ("ing", ""),
)


class Dictionary:
    """Takes words in lower case."""

    def __init__(
        self,
        lemmas: Mapping[str, Iterable[str]],
        irregular: Mapping[str, Mapping[str, Sequence[str]]],
        function_words: Iterable[str],
    ) -> None:
        self._verbs = frozenset(lemmas["verb"])
        self._adjectives = frozenset(lemmas["adj"])
        self._irregular_verbs = irregular["verb"]
        self._words = frozenset(function_words).union(*lemmas.values(), *irregular.values())

    def knows(self, word: str) -> bool:
        return word in self._words or any(stem in self._words for stem in _stems(word))

    def is_verb(self, word: str) -> bool:
        return word in self._verbs

    def is_adjective(self, word: str) -> bool:
        return word in self._adjectives

    def verb_behind(self, word: str) -> str | None:
        """The plain form, if the word can be an inflected verb."""
        if word in self._irregular_verbs:
            return self._irregular_verbs[word][0]
        return next((stem for stem in _stems(word) if stem in self._verbs), None)


def _stems(word: str) -> Iterator[str]:
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and len(word) > len(ending) + 1:
            yield word.removesuffix(ending) + replacement
