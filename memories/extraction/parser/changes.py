"""Keeping the word that says whether a statement replaces an earlier one, or adds to it."""

import re

from memories.extraction.parser.lexicon import word_set
from memories.extraction.parser.tree import Word

# "Now," with a comma is a pause.
_FRONTED = re.compile(
    r"(?i)(?:^|(?<=, )|(?<=\bbut )|(?<=\band ))"
    r"(?:now|(?:these days|nowadays|from now on|going forward|as of now),?) "
    r"(?P<clause>(?:i|we|my|our|the) .{1,200}?)(?=[,;.!?]+(?: |$)| (?:and|but|so|because) |$)"
)
_TRAILING = re.compile(r"(?i),? (?:these days|from now on|going forward)(?=[,;.!?]|$)")
_REPLACING = word_set("instead now nowadays")
_ADDING = word_set("also too")
# Most people have one job and one home, so a second reads as a contradiction unless it is marked.
_USUALLY_SINGLE = word_set("drive live work")


def with_plain_cue(sentence: str) -> str:
    """With "now" at the end of its clause, in place of the phrases that mean the same."""
    return _TRAILING.sub(" now", _FRONTED.sub(r"\g<clause> now", sentence))


def cue(verb: Word) -> Word | None:
    """The word to end the clause with, once its padding is pruned."""
    if not verb.is_present:
        return None
    adverbs = {
        word.lower
        for head, word in verb.links()
        if word.role == "advmod" and not word.children and (head is verb or not head.is_verb)
    }
    if adverbs & _ADDING:
        return Word("too", "too", "RB", "advmod") if verb.lemma in _USUALLY_SINGLE else None
    return Word("now", "now", "RB", "advmod") if adverbs & _REPLACING else None
