"""Whether a sentence is English.

Statistical detectors guess wildly on three words, so this counts the words that English has.
"""

from itertools import pairwise

import regex

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import chatter, topics, word_set
from memories.text.scripts import Script, script_of
from memories.text.vocabulary import FOREIGN_STOP_WORDS

_WORD = regex.compile(r"(?<![\w@./-])\p{L}+(?![\w@/-]|\.\w)")
_HALLMARKS = word_set("and are at have i it my our she the they this with you your")
# A hallmark before an English word outweighs the dish or the tool that the sentence is about.
_HALLMARK_WEIGHT = 3
_INFORMAL = chatter.FILLERS | chatter.OPENERS | frozenset(topics.TOPICS)


def is_foreign(text: str, dictionary: Dictionary) -> bool:
    # Capitals mark names, which belong to no language.
    words = [
        word.lower()
        for index, word in enumerate(_WORD.findall(text))
        if index == 0 or word == "I" or not word[0].isupper()
    ]
    english = {
        word
        for word in words
        if word not in FOREIGN_STOP_WORDS and (word in _INFORMAL or dictionary.knows(word))
    }
    hallmarks = sum(first in _HALLMARKS and second in english for first, second in pairwise(words))
    if not text.isascii() and script_of(text) not in {Script.ENGLISH, Script.LATIN, Script.NONE}:
        return not hallmarks
    # Any language has words of one or two letters that happen to be English.
    in_favour = sum(len(word) > 2 and word in english for word in words)
    against = sum(word not in english for word in words)
    # With no accent or foreign function word, a few unknown words are jargon or typing errors.
    is_marked = any(word in FOREIGN_STOP_WORDS or not word.isascii() for word in words)
    return against >= (2 if is_marked else 3) and against > in_favour + _HALLMARK_WEIGHT * hallmarks
