"""From what a cell or a JSON field holds to the type that a memory's field has.

Each function raises ValueError with a sentence that can follow the column's name.
"""

import ast
import json
import math
import re
import unicodedata
import warnings
from typing import Any

from transfer.formats import limits

TOO_DEEP = f"is nested more than {limits.NESTING} levels deep. Flatten it."
_NOTHING = {"", "-", "–", "—", "\\n", "#n/a", "n/a", "na", "nan", "nat", "nil", "none", "null"}
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "x", "on", "✓", "✔"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "off"], False),
    # As spreadsheets in other languages save them.
    **dict.fromkeys(["wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], True),
    **dict.fromkeys(["falsch", "faux", "falso", "onwaar"], False),
}
_NUMBER = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?)\s*(%?)", re.I)
_BETWEEN_TAGS = re.compile(r"[,;|\n]|\s(?=#)")
_QUOTED_LIST = re.compile(r"""\s*\[\s*["']""")
_BRACKETED = re.compile(r"\s*(?:\[[^\[\]]*\]|\{[^{}:]*\})\s*")
_LONGEST_LITERAL = 64_000


def shown(value: object) -> str:
    """Enough of a value to find it by, in characters that can be stored and printed."""
    text = "".join(each if each.isprintable() else " " for each in str(value)[:41])
    return f"'{text[:40]}…'" if len(text) > 40 else f"'{text}'"


def without_cut_quotations(text: str) -> str:
    """Of those that `shown` makes. The start of a secret does not have a secret's shape."""
    return re.sub(r"'.{40}…'", "'…'", text)


def is_nothing(value: object) -> bool:
    """A spelling of "no value", for the fields in which it cannot be meant as text."""
    return isinstance(value, str) and len(value) < 8 and value.strip().lower() in _NOTHING


def text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError(f"holds {shown(value)}, which is not text. Give a string.")
    return str(value).removesuffix(".0")


def word(value: object) -> str:
    return unicodedata.normalize("NFKC", text(value)).strip().lower()


def content(value: object) -> str:
    """Chat APIs give a message as a list of parts."""
    if not isinstance(value, list):
        return text(value)
    parts = (part.get("text") if isinstance(part, dict) else part for part in value)
    return "\n\n".join(part for part in parts if isinstance(part, str))


def fraction(value: object) -> float:
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", str(value)).strip())
    number = float(found[1].replace(",", ".")) / (100 if found[2] else 1) if found else math.nan
    if not 0 <= number <= 1:
        raise ValueError(f"holds {shown(value)}. Give a number from 0 to 1, such as 0.8.")
    return number


def truth(value: object) -> bool:
    try:
        return _TRUTHS[str(value).strip().lower()]
    except KeyError:
        raise ValueError(f"holds {shown(value)}. Give true or false.") from None


def tags(value: object) -> list[str]:
    if isinstance(value, str) and not _QUOTED_LIST.match(value):
        bare = value.strip()[1:-1] if _BRACKETED.fullmatch(value) else value
        names = (name.strip().strip('"').removeprefix("#") for name in _BETWEEN_TAGS.split(bare))
        return list(dict.fromkeys(filter(None, names)))
    listed = _structure(value)
    if listed is None:
        raise ValueError(f"holds {shown(value)}. Give a JSON array, or names between commas.")
    items = listed if isinstance(listed, list) else [listed]
    return list(dict.fromkeys(text(item) for item in items if item not in (None, "")))


def metadata(value: object) -> dict[str, Any]:
    found = _structure(value)
    if not isinstance(found, dict):
        raise ValueError(f'holds {shown(value)}. Give a JSON object, such as {{"team": "red"}}.')
    return dict(found)


def _structure(value: object) -> object:
    """JSON, or the Python literal that pandas writes in its place. None if it is neither."""
    if not isinstance(value, str):
        return value
    try:
        return parse_json(value)
    except json.JSONDecodeError:
        if len(value) > _LONGEST_LITERAL:
            return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse_json(json.dumps(ast.literal_eval(value.strip())))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None


def _whole_number(digits: str) -> int | str:
    try:
        return int(digits)
    except ValueError:  # more digits than Python converts
        return digits


# Python writes NaN where a table had an empty cell.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, parse_int=_whole_number, strict=False)


def parse_json(source: str) -> Any:
    try:
        value = _DECODER.decode(source)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    if source.count("{") + source.count("[") > limits.NESTING:
        check_nesting(value)
    return value


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(limits.NESTING):
        inner = (each.values() if isinstance(each, dict) else each for each in _containers(level))
        if not (level := [item for items in inner for item in items]):
            return
    if _containers(level):
        raise ValueError(TOO_DEEP)


def _containers(level: list[Any]) -> list[Any]:
    return [each for each in level if isinstance(each, dict | list)]
