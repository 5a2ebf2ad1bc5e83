"""Facts about a text that ranking uses, worked out once, when it is stored."""

import re
from enum import IntFlag


class Trait(IntFlag):
    """Stored with each part, so a flag's value may never change."""

    ENDS_ASKING = 1
    ASKS = 2
    TIME = 4
    FIRST_PERSON = 8
    MOSTLY_ASKS = 16
    NUMBER = 32
    NAME = 64
    YESTERDAY = 128
    LAST_WEEK = 256
    LAST_MONTH = 512
    AHEAD = 1024


_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_DAY = rf"(?:{_WEEKDAY}|mon|tues?|wed|thur?s?|fri|sat|sun)"
_MONTH = "january|february|march|april|june|july|august|september|october|november|december"
_UNIT = r"(?:minute|hour|day|night|week|weekend|month|year|decade)"
_PERIOD = rf"(?:{_UNIT}|{_DAY}|morning|afternoon|evening|spring|summer|autumn|fall|winter)"
_COUNT = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)"

_PATTERNS = {
    Trait.ENDS_ASKING: r"[?？؟]\W{0,8}$",
    Trait.ASKS: r"[?？؟]|^(?:wh(?:at|ere|o|y|ich)s?|hows?|(?:did|do|are|can|have) (?:you|u))\b",
    Trait.TIME: (
        rf"\b(?:yesterday|today|tonight|tomorrow|ago|recently|the other day|{_WEEKDAY}s?|{_MONTH}"
        rf"|(?:last|next|this|past|coming) {_PERIOD}|(?:{_COUNT}|few|couple of) {_UNIT}s?|in may"
        r"|(?:19|20)\d\d|\d\d?(?::\d\d| ?[ap]m|st|nd|rd|th))\b"
        r"|[昨今明去][天日年]|[上下先来來][周週月]|\d[年月日点時]"
    ),
    Trait.FIRST_PERSON: r"\b(?:i|im|ive|my|we|our)\b|[我私僕]",
    Trait.NUMBER: rf"\d|\b(?:{_COUNT}|once|twice|hundred|thousand)\b",
    Trait.NAME: r"(?-i:[a-z] [\"“]?[A-Z][A-Za-z])",
    Trait.YESTERDAY: r"\b(?:yesterday|last night)\b|昨[天日晚]",
    Trait.LAST_WEEK: (
        rf"\b(?:(?:last|past) (?:week|weekend|{_DAY})|(?:days|a week) ago|the other day)\b"
        r"|上周|先週"
    ),
    Trait.LAST_MONTH: r"\b(?:(?:last|past) month|(?:weeks|a month) ago)\b|上个月|先月",
    Trait.AHEAD: rf"\b(?:tomorrow|(?:next|coming) {_PERIOD})\b|明[天日]|下周|来週",
}
_SENTENCE = re.compile(r"\w[^.!?。！？؟\n]*[?？؟]?")
_TELLS = re.compile(r"(?:(?:as|since|so) )?(?:i|im|ive|my|we|our)\b", re.IGNORECASE)
_COMPILED = {trait: re.compile(pattern, re.IGNORECASE) for trait, pattern in _PATTERNS.items()}


def traits_of(text: str) -> int:
    traits = sum(trait for trait, pattern in _COMPILED.items() if pattern.search(text))
    return traits | (Trait.MOSTLY_ASKS.value if traits & Trait.ASKS and _mostly_asks(text) else 0)


def _mostly_asks(text: str) -> bool:
    """Whether questions fill most of a text that does not also tell of its speaker."""
    asking = 0
    for sentence in _SENTENCE.findall(text):
        if _TELLS.match(sentence):  # "I'm vegan, so what can I cook?"
            return False
        if _COMPILED[Trait.ASKS].search(sentence):
            asking += len(sentence)
    return asking > len(text) / 2
