"""The way in to /api/: one spelling of each path, and answers that no cache keeps."""

from django.http import HttpRequest, HttpResponseBase
from django.urls import is_valid_path

from tenants.api.middleware import View, host_refusal, read_query_as_utf_8
from tenants.api.problems import problem_response

# Swagger UI styles its elements inline, and draws its icons from data addresses.
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; frame-ancestors 'none'"
)


def management_api(get_response: View) -> View:
    def dispatch(request: HttpRequest) -> HttpResponseBase:
        if not f"{request.path_info}/".startswith("/api/"):
            return get_response(request)
        response = _serve(request, get_response)
        response["Cache-Control"] = "no-store"
        response["Content-Security-Policy"] = _CONTENT_SECURITY_POLICY
        return response

    return dispatch


def _serve(request: HttpRequest, get_response: View) -> HttpResponseBase:
    if refusal := host_refusal(request):
        return refusal
    # Django would redirect to the slash, and most clients would then drop the body.
    request.path_info = request.path_info.removesuffix("/") + "/"
    if not is_valid_path(request.path_info):
        return problem_response(404, "There is no such route. See /api/docs/.")
    read_query_as_utf_8(request)
    return get_response(request)
