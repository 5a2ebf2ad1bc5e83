"""Every failure under /v1 as RFC 9457 problem details."""

import json
import logging
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

import psycopg.errors
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from tenants import limits, outages
from tenants.api.parsing import field_name
from tenants.errors import Conflict, Malformed, Problem, TooLarge, Unauthenticated
from tenants.inputs import explain

logger = logging.getLogger(__name__)

CONTENT_TYPE = "application/problem+json"
MOST_FAULTS = 10
_RACES = (psycopg.errors.ForeignKeyViolation, psycopg.errors.DeadlockDetected)


class ProblemOut(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[dict[str, str]] = Field([], description="The `field` and `detail` of each fault.")
    quota: str | None = Field(None, description="The quota that was passed. Otherwise absent.")


def respond_to(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, ValidationError):
        details: list[Any] = error.errors[:MOST_FAULTS]
        return faults_response(422, [(_located(each), explain(each)) for each in details])
    problem = _as_problem(error)
    if problem is None:
        logger.error("A request failed.", exc_info=error, extra={"request": request})
        return problem_response(500, "The service failed. Its log has the cause.")
    faults = [(problem.field, problem.detail)] if problem.field else []
    response = problem_response(problem.status, str(problem), faults, quota=problem.quota)
    if problem.retry_after:
        response["Retry-After"] = problem.retry_after
    return response


def _located(error: dict[str, Any]) -> str:
    source, *path = error["loc"]
    # For a body, ninja puts the name of the view's argument before the field.
    return field_name(path[1:] if source == "body" else path[-1:]) or source


def _as_problem(error: BaseException) -> Problem | None:
    match error:
        case Problem():
            return error
        case AuthenticationError():
            return Unauthenticated("Send an API key in the header 'Authorization: Bearer KEY'.")
        case HttpError() if error.__cause__:
            return _as_problem(error.__cause__)
        case RequestDataTooBig():
            return TooLarge(f"Is over {limits.BODY_BYTES:,} bytes. Split it.", field="body")
        case TooManyFieldsSent():
            return Malformed("Has too many parameters.", field="query")
        case UnreadablePostError():
            return Malformed("Was cut off. Send it again.", field="body")
        case DatabaseError() if isinstance(error.__cause__, _RACES):
            return Conflict("Another request changed the same data. Nothing was stored: try again.")
    return outages.refusal(error)


def faults_response(status: int, faults: Sequence[tuple[str, str]]) -> HttpResponse:
    return problem_response(status, " ".join(f"{field}: {why}" for field, why in faults), faults)


def problem_response(
    status: int, detail: str, faults: Sequence[tuple[str, str]] = (), *, quota: str | None = None
) -> HttpResponse:
    problem = ProblemOut(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=detail,
        errors=[{"field": field, "detail": why} for field, why in faults],
        quota=quota,
    )
    response = HttpResponse(json.dumps(problem.model_dump(exclude_none=True)), CONTENT_TYPE, status)
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        response["Retry-After"] = "1"
    return response
