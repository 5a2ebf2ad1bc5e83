"""Reading a query and a body into input types, as strictly as /v1 does."""

from collections.abc import Mapping
from typing import IO, Any

from pydantic import BaseModel, ValidationError, field_validator
from pydantic_core import ErrorDetails
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from tenants.api.parsing import StrictParser, check_query_string, field_name
from tenants.api.problems import MOST_FAULTS
from tenants.inputs import Input, explain, not_null


class InvalidFields(Exception):
    def __init__(self, faults: list[tuple[str, str]]) -> None:
        self.faults = faults


class Changes(Input):
    """Fields that are left out stay as they are."""

    _given = field_validator("*")(not_null)


class StrictJSON(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        assert parser_context is not None
        return StrictParser().parse_body(parser_context["request"]._request)


def query(request: Request, kind: type[BaseModel] | None) -> BaseModel:
    kind = kind or Input
    check_query_string(request._request, kind.model_fields)
    return _validated(kind, request.query_params.dict(), "query")


def body(request: Request, kind: type[BaseModel] | None) -> BaseModel:
    """No body counts as an empty object. A route that takes none still refuses any field."""
    return _validated(kind or Input, dict(request.data), "body")


def _validated(kind: type[BaseModel], given: dict[str, Any], source: str) -> BaseModel:
    try:
        return kind.model_validate(given)
    except ValidationError as failure:
        errors = failure.errors(include_input=False)[:MOST_FAULTS]
    raise InvalidFields([(field_name(each["loc"]) or source, _why(each)) for each in errors])


def _why(error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        return "Is not a known field. Remove it, or check its spelling in /api/docs/."
    return explain(error)
