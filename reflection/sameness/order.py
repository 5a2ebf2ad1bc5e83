"""The changes of word order that leave the meaning alone. Any other may swap roles."""

from collections.abc import Iterator

import regex

from memories.dates.words import MONTH_NAMES, PART_OF_DAY, WEEKDAY_NAMES
from memories.text.vocabulary import BASE_FORMS

# The words whose order matters, and the phrases that may stand anywhere.
Form = tuple[str, frozenset[str]]

_WEEKDAY = "|".join(WEEKDAY_NAMES)
_MONTH = "|".join(MONTH_NAMES).lower()
_SPAN = rf"{_WEEKDAY}|day|week|weekend|month|year|summer|winter|{PART_OF_DAY}"
_TIME = regex.compile(
    rf"""(?<!\S)(?:
        (?:(?:every|each)\ (?P<each>{_SPAN})|on\ (?P<each>{_WEEKDAY})s
            |(?:on|at)\ (?:the\ )?(?P<each>weekend)s|in\ the\ (?P<each>morning|evening)s)
        |(?P<daily>daily$)|(?:last|next)\ (?:{_SPAN})|yesterday|today|tomorrow
        |on\ (?:{_WEEKDAY}|\d\d?\ (?:{_MONTH})(?:\ \d{{4}})?)|in\ the\ {PART_OF_DAY}
        |(?:in|since)\ (?:(?:{_MONTH})(?:\ \d{{4}})?|\d{{4}})|at\ \d\d?(?::\d\d)?[ap]m
    )(?!\S)(?!\ 's)""",
    regex.VERBOSE,
)
# In a text with one of these, a phrase belongs to its own part of it, and nothing may move.
_PARTS = regex.compile(
    r"(?<!\S)(?:and|but|or|because|if|when|while|that|who|which|then|than|until|before|after"
    r"|except|unless|not|never|said|says|told|[,;:(])(?!\S)"
)
_PREPOSITION = regex.compile(r" (?=(?:at|in|on|for|from|to|with|as) )")
_FRONTED = regex.compile(r"((?:at|in|on|for|with|when|during) [^,]+) , ([^,]+)")
_PASSIVE = regex.compile(r"(?P<done>.+) (?P<be>is|are|was|were) (?P<verb>\w+) by (?P<doer>.+)")
_DEADLINE = regex.compile(rf"\d|(?:{_WEEKDAY}|{_MONTH}|noon|midnight)\b")
_LIST = regex.compile(
    r"((?:likes|dislikes|speaks|plays|uses|knows|eats|drinks|allergic to|interested in) )"
    r"(\w+(?: , \w+)*(?: ,)? and \w+)$"
)
_AMOUNT = regex.compile(r"(has )(\d+ \w+) and (\d+ \w+)$")
_IS_ONE_THING = regex.compile(r"^my |^favorite | 's ")
# A subject may be given two places and keep its meaning. With more, one may describe another.
_MOST_PHRASES = 2


def without_times(plain: str) -> tuple[str, frozenset[str]]:
    """Also puts a phrase that opens the text at its end."""
    if fronted := _FRONTED.fullmatch(plain):
        plain = f"{fronted[2]} {fronted[1]}"
    rest = " ".join(_TIME.sub("", plain).split()).strip(" ,")
    times = [_time(match) for match in _TIME.finditer(plain)]
    openings = {each.split()[0] for each in times}
    if _PARTS.search(rest) or len(openings) < len(times) or (times[1:] and " to " in plain):
        return _TIME.sub(_time, plain), frozenset()
    return rest, frozenset(times)


def _time(match: regex.Match[str]) -> str:
    each = match["each"] or (match["daily"] and "day")
    return f"every {each}" if each else match[0]


def in_active_voice(text: str) -> Iterator[str]:
    """The text itself, and what it could be in the active voice."""
    yield text
    passive = _PASSIVE.fullmatch(text)
    if passive is None or _PARTS.search(text) or _DEADLINE.match(passive["doer"]):
        return
    doer, *phrases = _PREPOSITION.split(passive["doer"])
    verb = passive["verb"]
    if passive["be"] in ("was", "were"):
        base = BASE_FORMS.get(verb)
        verbs = [verb, *(form for form, of in BASE_FORMS.items() if of == base and form[-1] != "s")]
    else:
        verbs = [f"{stem}s" for stem in (BASE_FORMS.get(verb, verb), verb[:-1], verb[:-2])]
    for each in verbs:
        yield " ".join([doer, each, passive["done"], *phrases]).removeprefix("me ")


def forms(text: str, times: frozenset[str]) -> Iterator[Form]:
    text = _LIST.sub(lambda match: match[1] + _in_order(match[2]), text)
    text = _AMOUNT.sub(lambda match: match[1] + " and ".join(sorted(match.groups()[1:])), text)
    yield text, times
    if _PARTS.search(text):
        return
    head, *phrases = _PREPOSITION.split(text)
    if len({each.split()[0] for each in phrases}) == len(phrases) <= _MOST_PHRASES:
        yield head, times.union(phrases)
    if text.count(" is ") == 1:
        left, right = text.split(" is ")
        if _IS_ONE_THING.search(right):
            yield f"{right} is {left}", times


def _in_order(items: str) -> str:
    return " and ".join(sorted(regex.split(r" (?:, and|,|and) ", items)))
