"""The way in for API keys. It passes the console's middleware by: they need no session or CSRF."""

import json
from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, resolve

from tenants import metering
from tenants.api.auth import Request
from tenants.api.problems import problem_response

View = Callable[[HttpRequest], HttpResponseBase]

_ROOTS = ("/v1/", "/mem0/")
_ONLY_CHAT = "Of OpenAI's API only POST /v1/chat/completions is served. It takes any model name."
# What other programs' clients ask for when they are pointed here.
_INSTEAD = {
    "/v1/ping/": "Mem0's API is under /mem0. Add that to the client's host.",
    **dict.fromkeys(("/v1/models", "/v1/responses", "/v1/embeddings"), _ONLY_CHAT),
}


def service_api(get_response: View) -> View:
    def dispatch(request: HttpRequest) -> HttpResponseBase:
        return _serve(request) if request.path_info.startswith(_ROOTS) else get_response(request)

    return dispatch


def host_refusal(request: HttpRequest) -> HttpResponse | None:
    try:
        request.get_host()
    except DisallowedHost:
        return problem_response(400, "The Host header is not in MEMORYSITE_ALLOWED_HOSTS.")
    return None


def read_query_as_utf_8(request: HttpRequest) -> None:
    """Django would read it in the charset of the Content-Type header."""
    if request.encoding:
        request.encoding = "utf-8"


def _serve(request: HttpRequest) -> HttpResponseBase:
    if refusal := host_refusal(request):
        return refusal
    try:
        request.resolver_match = route = resolve(request.path_info)
    except Resolver404:
        instead = _INSTEAD.get(request.path_info)
        return _not_served(instead) if instead else _no_route()
    if route.url_name == "api-root":  # ninja's stand-in, which only raises
        return _no_route()
    read_query_as_utf_8(request)
    response: HttpResponseBase = route.func(request, *route.args, **route.kwargs)
    if route.url_name in settings.SEARCH_ROUTES and response.status_code == HTTPStatus.OK:
        metering.count(cast(Request, request).auth.tenant, "searches")
    if allowed := response.get("Allow"):
        response = problem_response(405, f"This route takes {allowed}.")
        response["Allow"] = allowed
    if isinstance(response, HttpResponse) and response.content:  # a stream has no length yet
        response["Content-Length"] = len(response.content)
    return response


def _not_served(detail: str) -> HttpResponse:
    response = problem_response(404, detail)
    # OpenAI's clients show only this member.
    response.content = json.dumps(json.loads(response.content) | {"error": {"message": detail}})
    return response


def _no_route() -> HttpResponse:
    return problem_response(404, "There is no such route. See /v1/docs; none ends in a slash.")
