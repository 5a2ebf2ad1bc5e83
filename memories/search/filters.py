"""The `filter` language, compiled to a condition on the `metadata` column.

Every condition is true or false, never null, so NOT means what it says. Keys and values travel
as parameters.
"""

import json
from dataclasses import dataclass, field
from typing import Any

from tenants import limits
from tenants.errors import Invalid

_COMPARISONS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_OPERATORS = ("eq", "ne", *_COMPARISONS, "in", "nin", "like", "ilike")


def compile_filter(conditions: dict[str, Any]) -> tuple[str, dict[str, object]]:
    compiler = _Compiler()
    return compiler.all_of(conditions, "filter", depth=1), compiler.parameters


@dataclass
class _Compiler:
    parameters: dict[str, object] = field(default_factory=dict)
    conditions: int = 0

    def bind(self, value: object, cast: str) -> str:
        name = f"filter{len(self.parameters)}"
        self.parameters[name] = value
        return f"%({name})s::{cast}"

    def bind_json(self, value: object) -> str:
        return self.bind(json.dumps(value), "jsonb")

    def count(self) -> None:
        self.conditions += 1
        if self.conditions > limits.FILTER_CONDITIONS:
            raise Invalid(f"Has over {limits.FILTER_CONDITIONS} conditions.", field="filter")

    def all_of(self, conditions: object, path: str, depth: int) -> str:
        if not isinstance(conditions, dict):
            raise Invalid('Must be an object, such as {"team": "red"}.', field=path)
        if depth > limits.FILTER_DEPTH:
            raise Invalid(f"Is nested over {limits.FILTER_DEPTH} levels deep.", field="filter")
        if not conditions:
            self.count()
            return "true"
        parts = [
            self.group(key, value, f"{path}.{key}", depth)
            if key in ("AND", "OR", "NOT")
            else self.key(key, value, f"{path}.{key[:60]}")
            for key, value in conditions.items()
        ]
        return f"({' AND '.join(parts)})"

    def group(self, word: str, members: object, path: str, depth: int) -> str:
        if word == "NOT" and isinstance(members, dict):
            return f"(NOT {self.all_of(members, path, depth + 1)})"
        if not isinstance(members, list) or not members:
            raise Invalid("Must be a list of one or more conditions.", field=path)
        parts = [self.all_of(each, f"{path}.{n}", depth + 1) for n, each in enumerate(members)]
        joined = f"({(' AND ' if word == 'AND' else ' OR ').join(parts)})"
        return f"(NOT {joined})" if word == "NOT" else joined

    def key(self, key: str, tests: object, path: str) -> str:
        stored = f"(metadata -> {self.bind(key, 'text')})"
        if "." in key:
            stored = f"coalesce({stored}, metadata #> {self.bind(key.split('.'), 'text[]')})"
        if not isinstance(tests, dict):
            tests = {"eq": tests}
        if not tests:
            raise Invalid(f"Needs an operator: {', '.join(_OPERATORS)}.", field=path)
        return " AND ".join(
            f"coalesce({self.test(stored, operator, value, f'{path}.{operator[:60]}')}, false)"
            for operator, value in tests.items()
        )

    def test(self, stored: str, operator: str, value: object, path: str) -> str:
        self.count()
        match operator:
            case "eq" | "ne":
                sign = "=" if operator == "eq" else "<>"
                return f"{_or_null(stored)} {sign} {self.bind_json(value)}"
            case "in" | "nin":
                if not isinstance(value, list) or len(value) > limits.FILTER_VALUES:
                    raise Invalid(f"Must be a list of up to {limits.FILTER_VALUES:,}.", field=path)
                # One value to send, and PostgreSQL hashes its items once for all rows.
                choices = f"SELECT jsonb_array_elements({self.bind_json(value)})"
                return f"{_or_null(stored)} {'IN' if operator == 'in' else 'NOT IN'} ({choices})"
            case "like" | "ilike":
                pattern = self.bind(_checked_pattern(value, path), "text")
                return f"{_text(stored)} {operator.upper()} {pattern}"
            case _ if operator in _COMPARISONS:
                return self.comparison(stored, _COMPARISONS[operator], value, path)
        raise Invalid(f"Is not an operator. Use one of: {', '.join(_OPERATORS)}.", field=path)

    def comparison(self, stored: str, sign: str, value: object, path: str) -> str:
        if isinstance(value, str):
            # By code point, so that the answer does not depend on the database's locale.
            return f'{_text(stored)} COLLATE "C" {sign} {self.bind(value, "text")}'
        if isinstance(value, int | float) and not isinstance(value, bool):
            number = self.bind_json(value)
            return f"jsonb_typeof({stored}) = 'number' AND {stored} {sign} {number}"
        raise Invalid("Must be a number or a string.", field=path)


def _or_null(stored: str) -> str:
    """A missing key counts as null."""
    return f"coalesce({stored}, 'null')"


def _text(stored: str) -> str:
    return f"(CASE WHEN jsonb_typeof({stored}) = 'string' THEN {stored} #>> '{{}}' END)"


def _checked_pattern(pattern: object, path: str) -> str:
    if not isinstance(pattern, str) or len(pattern) > limits.FILTER_PATTERN_CHARACTERS:
        raise Invalid(
            f"Must be a string of up to {limits.FILTER_PATTERN_CHARACTERS} characters.", field=path
        )
    if (len(pattern) - len(pattern.rstrip("\\"))) % 2:
        raise Invalid("Ends in a backslash that escapes nothing. Double it.", field=path)
    return pattern
