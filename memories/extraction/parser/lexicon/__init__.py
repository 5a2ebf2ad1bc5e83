"""What words mean, as far as extraction needs to know. Entries are lemmas unless they say so."""

from collections.abc import Mapping
from typing import TypeVar

Meaning = TypeVar("Meaning")


def word_set(listing: str) -> frozenset[str]:
    """An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in listing.split())


def word_map(listings: Mapping[Meaning, str]) -> dict[str, Meaning]:
    return {word: meaning for meaning, listing in listings.items() for word in word_set(listing)}
