"""A word without its inflection.

Snowball strips more than the rules can bear: it makes one word of "accountant" and "account".
"""

import re
from functools import lru_cache

from memories.extraction.parser.lexicon import word_map

IRREGULAR_PASTS = word_map(
    {
        "be": "was were been", "become": "became", "begin": "began begun", "bring": "brought",
        "break": "broke broken", "build": "built", "buy": "bought", "catch": "caught",
        "choose": "chose chosen", "come": "came", "do": "did", "draw": "drew drawn",
        "drink": "drank drunk", "drive": "drove driven", "eat": "ate eaten", "fall": "fell fallen",
        "feel": "felt", "find": "found", "fly": "flew flown", "forget": "forgot forgotten",
        "freeze": "froze", "get": "got gotten", "give": "gave given", "go": "went gone",
        "grow": "grew grown", "have": "had", "hear": "heard", "hold": "held", "keep": "kept",
        "know": "knew known", "lead": "led", "learn": "learnt", "leave": "left", "lose": "lost",
        "make": "made", "meet": "met", "pay": "paid", "ride": "rode ridden", "rise": "rose risen",
        "run": "ran", "say": "said", "see": "saw seen", "sell": "sold", "send": "sent",
        "sing": "sang sung", "sit": "sat", "sleep": "slept", "speak": "spoke spoken",
        "spend": "spent", "swim": "swam swum", "take": "took taken", "teach": "taught",
        "tell": "told", "think": "thought", "wake": "woke woken", "wear": "wore worn", "win": "won",
        "rewrite": "rewrote rewritten", "write": "wrote written",
    }
)  # fmt: skip
_IRREGULAR = IRREGULAR_PASTS | word_map(
    {
        "be": "am is are being", "do": "does doing", "go": "goes going", "have": "has",
        "child": "children", "foot": "feet", "person": "people", "agree": "agreed",
    }
)  # fmt: skip
# They only look inflected, or would meet another word if they were stemmed.
_UNINFLECTED = word_map(
    {
        "founded": "founded",
        "evening": "evening evenings", "news": "news", "wedding": "wedding weddings",
        "building": "building buildings", "meeting": "meeting meetings", "add": "added adding",
        "marketing": "marketing", "staging": "staging", "united": "united",
        "responsible": "responsible",
        "production": "production", "department": "department departments",
        "billing": "billing", "engineering": "engineering", "accounting": "accounting",
    }
)  # fmt: skip
_ENDING = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)")
# "Approval" is "approve", and "reproducible" is "reproduce".
_DERIVED = re.compile(r"(?<=.....)(?:(?<=[ts])ion|ment|ance|[ai]ble|(?<=[vws])al)$")
# Such a stem keeps its final e, which tells "wine" from "win".
_SHORT = re.compile(r"(?:[^aeiou]*|qu)[aeiouy][^aeiouwxy]")


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    if word in _UNINFLECTED:
        return _UNINFLECTED[word]
    word = _IRREGULAR.get(word, word)
    if len(word) <= 3 or not word.isalpha():
        return word
    if is_plural(word):
        word = word[:-1]
    if inflected := _ENDING.fullmatch(word):
        word = inflected[1]
        if word[-1] == word[-2:-1] and word[-1] not in "lszf":
            word = word[:-1]
        elif _SHORT.fullmatch(word):
            word += "e"
    word = _DERIVED.sub("", re.sub(r"(?<=...)our$", "or", word))
    if word.endswith("e") and len(word) > 3 and not _SHORT.fullmatch(word[:-1]):
        word = word[:-1]
    word = re.sub(r"(?<=...)i$", "y", re.sub(r"(?<=....l)l$", "", word))
    return re.sub(r"(?<=..[iy])z$", "s", word)


def is_plural(word: str) -> bool:
    """Or a verb in the third person, which looks the same."""
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def is_past(word: str) -> bool:
    is_regular = len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
    return is_regular or word in IRREGULAR_PASTS or word in {"born", "quit", "agreed"}
