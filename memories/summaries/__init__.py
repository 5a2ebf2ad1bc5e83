"""Summaries of a bounded length, with a language model or without. No Django."""

from collections.abc import Sequence

from memories.chat import ChatModel
from memories.summaries import abstractive, extractive
from memories.summaries.length import count_words

__all__ = ["count_words", "summarise"]


def summarise(
    passages: Sequence[str], *, words: int, focus: str | None = None, model: ChatModel | None = None
) -> str:
    """At most `words` words, and empty only if every passage is blank.

    A passage of the form "Name: text" is a speaker's turn. With a model, call this outside any
    transaction: it raises what the model raises.
    """
    if words < 1:
        raise ValueError("A summary needs at least one word.")
    passages = [text for passage in passages if (text := passage.strip())]
    if not passages:
        return ""
    if model is None:
        return extractive.summarise(passages, words, focus)
    return abstractive.summarise(passages, words, focus, model)
