"""What input is made of. The API, the console and the commands validate with the same types."""

from datetime import datetime
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails

from tenants import limits
from tenants.errors import Invalid
from tenants.models import Scope

T = TypeVar("T")

_NOT_UTF_8 = "Is not valid UTF-8, or holds a lone surrogate. Send whole characters in UTF-8."


def text_fault(text: str) -> str | None:
    """Why PostgreSQL could not store this text, if it could not."""
    if "\x00" in text:
        return "Contains a NUL character. Remove it."
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return _NOT_UTF_8
    return None


def _real_text(text: str) -> str:
    if fault := text_fault(text):
        raise ValueError(fault)
    # Zero-width characters are not white space to str.strip, yet show as nothing.
    if not text.translate(_INVISIBLE).strip():
        raise ValueError("Is blank. Give some text.")
    return text


_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff"))
RealText = AfterValidator(_real_text)


def _iso_time(value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, str):
        try:
            return datetime.fromisoformat(value.upper())
        except ValueError:
            pass
    raise ValueError("Is not a possible ISO 8601 time. Write it like 2026-05-24T13:30:00+02:00.")


def not_null(value: object) -> object:
    """For a field of a change that may be left out, and cannot be cleared."""
    if value is None:
        raise ValueError("Cannot be null. Leave it out to keep it as it is.")
    return value


Name = Annotated[str, StringConstraints(max_length=limits.NAME_CHARACTERS), RealText]
Identifier = Annotated[str, StringConstraints(max_length=limits.IDENTIFIER_CHARACTERS), RealText]
Time = Annotated[datetime, BeforeValidator(_iso_time)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class SubjectChoice(Input):
    """Names an end user, a user group, or nobody."""

    user_id: Identifier | None = None
    user_group: Identifier | None = None

    @field_validator("user_group")
    @classmethod
    def _at_most_one(cls, user_group: str | None, earlier: ValidationInfo) -> str | None:
        if user_group is not None and earlier.data.get("user_id") is not None:
            raise ValueError("Give user_id or user_group, not both.")
        return user_group


class SpaceChoice(Input):
    scope: Scope = Scope.PRIVATE
    group: Name | None = Field(None, description="A group of agents, with scope 'group'")


def explain(error: ErrorDetails) -> str:
    """One of pydantic's errors as a sentence with a remedy."""
    match error["type"]:
        case "extra_forbidden":
            return "Is not a known field. Remove it, or check its spelling in /v1/docs."
        case "missing":
            return "Is required. Add it."
        case "model_type" | "model_attributes_type" | "dict_type":
            return "Must be a JSON object."
        case "string_unicode":
            return _NOT_UTF_8
        case _:
            return error["msg"].removeprefix("Value error, ").rstrip(".") + "."


def checked(kind: type[T], value: object, *, field: str | None = None) -> T:
    """Validate a value that did not come through the API's schemas."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise Invalid(explain(error), field=field or ".".join(map(str, error["loc"]))) from None
