"""Every failure under /api/ as the same problem details that /v1 gives."""

from collections.abc import Sequence

from django.http import HttpResponse
from rest_framework import exceptions
from rest_framework.request import Request

from tenants.api import problems
from tenants.api.problems import problem_response
from tenants.rest.parsing import InvalidFields


def respond_to(request: Request, error: Exception, *, allowed: Sequence[str]) -> HttpResponse:
    match error:
        case InvalidFields():
            return problems.faults_response(422, error.faults)
        case exceptions.NotAuthenticated():
            return problem_response(
                401,
                "Send 'Authorization: Bearer TOKEN' with an access token from POST /api/token/, "
                "or log in to the console.",
            )
        case exceptions.MethodNotAllowed():
            return problem_response(405, f"This route takes {', '.join(allowed)}.")
        case exceptions.UnsupportedMediaType():
            return problems.faults_response(415, [("Content-Type", "Must be application/json.")])
    return problems.respond_to(request._request, error)
