"""Lists of patterns, each with what takes its place."""

from collections.abc import Callable, Iterable

import regex

Replacement = str | Callable[[regex.Match[str]], str]


class Rewriter:
    """Applies rules in order, to whole words of a text in which single spaces part them."""

    def __init__(self, rules: Iterable[tuple[str, Replacement]]) -> None:
        self._rules = [
            (regex.compile(rf"(?<!\S)(?:{pattern})(?!\S)"), replacement)
            for pattern, replacement in rules
        ]

    def __call__(self, text: str) -> str:
        for pattern, replacement in self._rules:
            if pattern.search(text):
                text = " ".join(pattern.sub(replacement, text).split())
        return text
