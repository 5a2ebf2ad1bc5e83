"""A text, and what stands around a place in it. Every look is bounded, so a scan stays linear."""

import string

from memories.dates.words import listed, pattern

# One character for one, unlike `str.lower`, so that offsets hold for the original.
_FOLD = str.maketrans(
    string.ascii_uppercase + "’‘–—‑\t\u00a0\u202f", string.ascii_lowercase + "''---   "
)
_LONGEST_WORD = 24
_LAST_WORD = pattern(r"([a-z0-9']+) $")
_NEXT_WORD = pattern(rf"(?: |(?='))([a-z0-9']{{1,{_LONGEST_WORD}}})")
# What may follow a whole phrase. Any other word could be a noun that the phrase only describes.
_FUNCTION_WORDS = frozenset(
    listed(
        "a after again already also and anyway around as at because before between but by for from"
        " he i i'd i'll i'm i've if in instead it it's my near next of on or our she since so that"
        " the then there they this though through till to too until we we'll we're we've when"
        " where which while with without you last please"
    )
)


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = text.translate(_FOLD)

    def word_before(self, position: int) -> str:
        """Empty unless one space is all that lies between."""
        found = _LAST_WORD.search(self.folded, max(0, position - _LONGEST_WORD), position)
        return found[1] if found and found.end() == position else ""

    def word_after(self, position: int) -> str:
        """Empty at punctuation. A possessive counts as the word "'s"."""
        found = _NEXT_WORD.match(self.folded, position)
        return found[1] if found else ""

    def phrase_ends_at(self, position: int) -> bool:
        word = self.word_after(position)
        return not word or word in _FUNCTION_WORDS

    def is_capitalised(self, position: int) -> bool:
        return self.text[position : position + 1].isupper()

    def is_name(self, position: int) -> bool:
        """Whether the word here has a capital that no start of a sentence explains."""
        return self.text[position : position + 2].istitle() and bool(self.word_before(position))

    def name_follows(self, position: int) -> bool:
        return not self.phrase_ends_at(position) and self.is_name(position + 1)
