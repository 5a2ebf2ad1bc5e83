"""Answers are serialised once, here. Returning a model to ninja would validate it again."""

import json
from collections.abc import Callable, Iterable
from uuid import UUID

from django.http import HttpResponse
from pydantic import BaseModel

from tenants import idempotency, limits
from tenants.api.auth import Request
from tenants.api.parsing import check_count
from tenants.errors import Invalid
from tenants.idempotency import Answer

_JSON = "application/json"


def respond(body: BaseModel, status: int = 200) -> HttpResponse:
    return HttpResponse(body.model_dump_json(), _JSON, status)


def no_content() -> HttpResponse:
    return HttpResponse(status=204)


def answer(body: BaseModel, status: int, *, about: Iterable[UUID | None] = ()) -> Answer:
    """`about` lists the subjects whose data is in the body."""
    return Answer(status, body.model_dump_json(), {each for each in about if each})


def write_once(
    request: Request, write: Callable[[], Answer], *, body: str | None = None
) -> HttpResponse:
    """Run a write, honouring Idempotency-Key. `write` may run in a transaction: call no model.

    `body` stands for a body that is not JSON, in telling one request from another.
    """
    key = _idempotency_key(request)
    if key is None:
        result = write()
    else:
        result = idempotency.once(request.auth, key, _spelled(request, body), write)
    response = HttpResponse(result.body, _JSON, result.status)
    if result.replayed:
        response["Idempotent-Replayed"] = "true"
    return response


def earlier_answer(request: Request) -> Answer | None:
    """What `write_once` would replay, for a route that must know before it calls a model."""
    key = _idempotency_key(request)
    return None if key is None else idempotency.earlier(request.auth, key, _spelled(request, None))


def _idempotency_key(request: Request) -> str | None:
    key: str | None = request.META.get("HTTP_IDEMPOTENCY_KEY")
    if key is not None and not 0 < len(key) <= limits.IDEMPOTENCY_KEY_CHARACTERS:
        raise Invalid(
            f"Must have 1 to {limits.IDEMPOTENCY_KEY_CHARACTERS} characters.",
            field="Idempotency-Key",
        )
    return key


def _spelled(request: Request, body: str | None) -> str:
    return f"{request.path} {body or _canonical(request.body)}"


def _canonical(body: bytes) -> str:
    """The order of fields and the spacing do not make it another request."""
    check_count(body.decode(errors="replace"))  # a route that takes no body has not parsed it
    try:
        return json.dumps(json.loads(body, strict=False), sort_keys=True)
    except (ValueError, RecursionError):  # it is empty, or the route takes none and ignores it
        return "null"
