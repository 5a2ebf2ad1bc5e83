"""Reading a request strictly, so that a fault is named where it is."""

import json
import math
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl

from django.http import HttpRequest
from ninja.parser import Parser

from tenants import limits
from tenants.errors import Invalid, Malformed, TooLarge
from tenants.inputs import text_fault

_TOO_DEEP = f"Is nested more than {limits.BODY_DEPTH} levels deep. Flatten it."
# A string, closed or not; or else what a value follows: a comma, or a bracket that is not empty.
_STRING_OR_LEAD = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(,|[\[{](?!\s*[\]}]))', re.DOTALL)


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        # Bad bytes pass as lone surrogates, so that the walk below can name their field.
        text = request.body.decode("utf-8-sig", "surrogateescape")
        check_count(text)
        try:
            body = json.loads(text, object_pairs_hook=_without_repeats, strict=False)
        except json.JSONDecodeError as error:
            raise Malformed(
                f"Is not valid JSON in UTF-8. {error.msg} at line {error.lineno}, "
                f"column {error.colno}.",
                field="body",
            ) from None
        except RecursionError:
            raise Invalid(_TOO_DEEP, field="body") from None
        except ValueError:
            raise Invalid("Holds a number with too many digits.", field="body") from None
        if not isinstance(body, dict):
            raise Invalid("Must be a JSON object.", field="body")
        _check_values(body)
        return body


def parse_json(text: str, *, field: str) -> Any:
    """A field of a form that holds JSON."""
    check_count(text)
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats, strict=False)
    except (ValueError, RecursionError):
        raise Invalid("Is not valid JSON. Write it as in a JSON body.", field=field) from None
    _check_values({field: value})
    return value


def check_count(text: str) -> None:
    """Before parsing: as objects, a body of brackets takes thirty times its size."""
    if sum(map(text.count, ",[{")) <= limits.BODY_VALUES:
        return
    # A value comes with two strings at most, so only what is not JSON is cut short.
    marks = islice(_STRING_OR_LEAD.finditer(text), 3 * (limits.BODY_VALUES + 1))
    if sum(mark[1] is not None for mark in marks) > limits.BODY_VALUES:
        raise TooLarge(f"Holds over {limits.BODY_VALUES:,} values. Split it.", field="body")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise Invalid("Is given twice in one object. Give it once.", field=field_name([name]))
    return fields


def _check_values(body: dict[str, Any]) -> None:
    """Refuse what JSON can spell but cannot be stored."""
    pending: list[tuple[tuple[str | int, ...], Any]] = [((), body)]
    while pending:
        path, container = pending.pop()
        if len(path) >= limits.BODY_DEPTH:
            raise Invalid(_TOO_DEEP, field=field_name(path[:3]))
        for key, value in container.items() if type(container) is dict else enumerate(container):
            if fault := _fault(key) or _fault(value):
                raise Invalid(fault, field=field_name((*path, key)))
            if isinstance(value, dict | list):
                pending.append(((*path, key), value))


def _fault(value: object) -> str | None:
    if isinstance(value, str):
        return text_fault(value)
    if isinstance(value, float) and not math.isfinite(value):
        return "Is NaN or infinite. Give a finite number."
    return None


def check_query_string(request: HttpRequest, known: Collection[str]) -> None:
    """Django mends bad bytes and ninja drops unknown names. Either would hide a mistake."""
    raw = request.META.get("QUERY_STRING", "").encode("latin-1").decode(errors="surrogateescape")
    seen = set()
    for name, value in parse_qsl(raw, keep_blank_values=True, errors="surrogateescape"):
        if name not in known:
            takes = ", ".join(sorted(known)) or "none"
            raise Invalid(
                f"Is not a known query parameter. This route takes: {takes}.",
                field=field_name([name]),
            )
        if fault := "Is given twice. Give it once." if name in seen else text_fault(value):
            raise Invalid(fault, field=name)
        seen.add(name)


def field_name(path: Collection[str | int]) -> str:
    """A path as `messages.2.content`, cut short and safe to send back."""
    return ".".join(
        str(step)[:60].encode(errors="backslashreplace").decode().replace("\x00", "\\x00")
        for step in path
    )
