"""Values that /v1 must refuse, and how to put one in the place of a good one."""

import copy
import json
import re

from tenants import limits
from tests.memorysite.good_bodies import CHAT, FAR, TIME

# As JSON text, since most of these have no Python value that would be written so.
UNSTORABLE = [rb'"a\u0000b"', rb'"a\ud800"', b'"a\xff"', b'"\xed\xa0\x80"', b"NaN", b"-1e999"]
BLANK = ["", " \t\n\u00a0", "\u200b"]
TOO_LONG = "x" * (limits.CONTENT_CHARACTERS + 1)
BAD_TEXT = [*BLANK, TOO_LONG, 7, True, ["a"]]
BAD_TIMES = ["2023-02-29", "2024-01-01T25:00", "0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00"]
BAD_BY_TYPE = {
    str: BAD_TEXT,
    bool: ["yes", 1],
    int: [0, -1, 1.5, "1", True],
    float: [-0.1, 1.1, "0.5", True, 10**400],
    list: ["a", {}, [None]],
    dict: ["a", []],
}
BAD_IN_URL = ["a%00b", "a%FF", "%ED%A0%80", "%20", "x" * 600]
# Whole bodies, each with the status that it gets.
BROKEN = {
    "cut off": (b'{"a": ', 400),
    "trailing text": (b"{} x", 400),
    "a form": (b"content=tea", 400),
    "binary": (b"\xff\xfe\x00", 400),
    "UTF-16": ("{}".encode("utf-16"), 400),
    "empty": (b"", 422),
    "null": (b"null", 422),
    "a list": (b"[]", 422),
    "endless nesting": (b"[" * 100_000, 422),
    "endless number": (b'{"a": ' + b"9" * 5000 + b"}", 422),
    "too many values": (b'{"a": [' + b"0," * limits.BODY_VALUES + b"0]}", 413),
    "too many bytes": (b" " * (limits.BODY_BYTES + 1), 413),
}
FREE_FORM = ("metadata", "filter")
OF_ANY_KEYS = (*FREE_FORM, "logit_bias")
UNCHECKED_TEXT = re.compile(r"stop\.0|messages\..*(content|text|id|function\.\w+)")


def dotted(path):
    return ".".join(map(str, path))


def bad_texts(route, path, good):
    """The JSON that must be refused in place of this good value."""
    bad = [] if set(path[:-1]) & set(FREE_FORM) else BAD_BY_TYPE[type(good)]
    if good in (TIME, FAR):
        bad = [*bad, *BAD_TIMES, "yesterday"]
    bad = [each for each in bad if not is_good_after_all(route, dotted(path), each)]
    return UNSTORABLE + [json.dumps(each).encode() for each in bad]


def is_good_after_all(route, field, value):
    if (route, field) == ("POST /documents", "content"):  # its limit is a document's
        return len(str(value)) > limits.CONTENT_CHARACTERS
    if field == "note" and route != "POST /feedback":  # blank is its default, and means none
        return value in BLANK
    if route == CHAT:
        return is_for_the_model_to_judge(field, value)
    return field.endswith(("_days", "_seconds")) and value == 0


def is_for_the_model_to_judge(field, value):
    """OpenAI's protocol leaves these open. Of all a chat's text, only new turns are stored."""
    if field == "messages.0.content" and isinstance(value, str):
        return value != TOO_LONG
    if value in (*BLANK, TOO_LONG):
        return bool(UNCHECKED_TEXT.fullmatch(field))
    return (field, repr(value)) in {
        *(("seed", "0"), ("seed", "-1"), ("temperature", "1.1"), ("stop", "'a'")),
        *(("logit_bias.7", "0"), ("logit_bias.7", "-1")),
    }


def places(value, path=()):
    """Each value inside a body, with its path."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, key), inner
            yield from places(inner, (*path, key))


def spoilt(body, path, text):
    body = parent = copy.deepcopy(body)
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1]] = "@"
    return json.dumps(body).encode().replace(b'"@"', text)
