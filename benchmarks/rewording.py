"""Saying a statement again in other words. The rules are general, and know no data set."""

import random
import re
from collections.abc import Callable

_SYNONYMS = [
    ("likes", "enjoys"),
    ("loves", "adores"),
    ("wants", "wishes"),
    ("thinks", "believes"),
    ("bought", "purchased"),
    ("started", "began"),
    ("tries", "attempts"),
    ("helps", "assists"),
    ("shows", "demonstrates"),
    ("kids", "children"),
    ("photo", "picture"),
    ("movie", "film"),
    ("movies", "films"),
    ("shop", "store"),
    ("big", "large"),
    ("small", "little"),
    ("happy", "glad"),
    ("grateful", "thankful"),
    ("difficult", "tough"),
    ("excited", "thrilled"),
]
_SYNONYM = dict(_SYNONYMS) | {other: one for one, other in _SYNONYMS}
_NAME = r"(?!(?:The|An|This|That|These|Those|Some|Their)\b)[A-Z][a-z]+"


def _synonym(text: str) -> str:
    return re.sub(rf"\b({'|'.join(_SYNONYM)})\b", lambda word: _SYNONYM[word[0]], text, count=1)


def _contraction(text: str) -> str:
    shorter = re.sub(r"\b(is|are|was|does|do|did|has|have) not\b", r"\1n't", text, count=1)
    return shorter if shorter != text else re.sub(rf"^({_NAME}) is\b", r"\1's", text)


def _filler(text: str) -> str:
    plainer = re.sub(r"\b(really|very|also|just|actually) ", "", text, count=1)
    if plainer != text:
        return plainer
    return re.sub(rf"^({_NAME}(?: is| was)?) (?=[a-z])", r"\1 actually ", text)


def _framing(text: str) -> str:
    return f"Note that {text}" if re.match(_NAME, text) else text


def _possessive(text: str) -> str:
    return re.sub(rf"^({_NAME})'s ((?:[a-z]+ ){{1,2}}?)(is|are|was)\b", r"The \2of \1 \3", text)


def _fronting(text: str) -> str:
    """A closing phrase moves to the front: With friends, Ana plays chess."""
    phrase = r"(?:with|during|after|through|because of|since)(?: [\w']+){1,4}"
    if found := re.fullmatch(rf"((?:\S+ ){{2,}}\S+) ({phrase})(\.?)", text):
        return f"{found[2][0].upper()}{found[2][1:]}, {found[1]}{found[3]}"
    return text


RULES: dict[str, Callable[[str], str]] = {
    "synonym": _synonym,
    "contraction": _contraction,
    "filler": _filler,
    "framing": _framing,
    "possessive": _possessive,
    "fronting": _fronting,
}


def reword(text: str, chance: random.Random) -> tuple[str, str] | None:
    """The name of one of the rules that change the text, and what it makes of it."""
    options = [(name, new) for name, rule in RULES.items() if (new := rule(text)) != text]
    return chance.choice(options) if options else None
