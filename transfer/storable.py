"""A file may hold text that PostgreSQL cannot store. It is mended in a report, and else refused."""

from tenants import limits
from tenants.errors import Invalid
from tenants.inputs import text_fault


def storable(text: str) -> str:
    """A name or a message that came from a file, cut short and fit for the database."""
    text = text[: limits.IDENTIFIER_CHARACTERS].replace("\x00", "\\x00")
    return text.encode(errors="backslashreplace").decode()


def require_storable(value: object, *, field: str | None, depth: int = 0) -> None:
    """What /v1 refuses while it parses a body."""
    if isinstance(value, str):
        if fault := text_fault(value):
            raise Invalid(fault, field=field)
    elif isinstance(value, dict | list):
        if depth > limits.BODY_DEPTH:
            raise Invalid(f"Is nested more than {limits.BODY_DEPTH} levels deep.", field=field)
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            require_storable(each, field=field, depth=depth + 1)
