"""Serving routes through REST framework: the login, the tenant, the role, the input, the work."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from typing import Any, ClassVar

from django.http import HttpResponseBase, StreamingHttpResponse
from django.urls import URLPattern, path
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tenants.rest import parsing, problems
from tenants.rest.auth import BearerToken, ConsoleSession, IsSignedIn, visitor_of
from tenants.rest.routing import Route
from tenants.rest.schema import RouteSchema
from tenants.rls import tenant_transaction


class _AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return JSONRenderer(), JSONRenderer.media_type


class Endpoint(APIView):
    """The routes of one path, by method."""

    routes: ClassVar[Mapping[str, Route]]

    authentication_classes = [BearerToken, ConsoleSession]
    permission_classes = [IsSignedIn]
    parser_classes = [parsing.StrictJSON]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = _AlwaysJSON
    schema = RouteSchema()

    def serve(self, request: Request, slug: str = "", **ids: Any) -> HttpResponseBase:
        route = self.routes[request.method or ""]
        given, actor = {"request": request._request, **ids}, None
        if route.needs_login:
            given["visitor"] = visitor = visitor_of(request)
            if slug:
                actor = visitor.actor_in(slug, even_if_suspended=route.is_open_when_suspended)
                given["actor"] = actor
        if actor and route.needs:
            route.needs(actor)
        given["query"] = parsing.query(request, route.takes.get("query"))
        if route.own_body is None:
            given["body"] = parsing.body(request, route.takes.get("body"))
        is_enclosed = not route.opens_own_transactions
        with tenant_transaction(actor.tenant.id) if actor and is_enclosed else nullcontext():
            result = route.function(**{name: given[name] for name in route.takes})
        if isinstance(result, StreamingHttpResponse):
            return result
        return Response(result and result.model_dump(mode="json"), route.success)

    def handle_exception(self, exc: Exception) -> Any:
        return problems.respond_to(self.request, exc, allowed=self.allowed_methods)


def url_patterns(routes: Iterable[Route]) -> list[URLPattern]:
    by_path: dict[str, dict[str, Route]] = defaultdict(dict)
    for route in routes:
        by_path[route.path][route.method] = route
    return [path(each, _endpoint(methods).as_view()) for each, methods in by_path.items()]


def _endpoint(routes: dict[str, Route]) -> type[Endpoint]:
    methods = [method.lower() for method in routes]
    members: dict[str, Any] = {"routes": routes, "http_method_names": methods}
    if not any(route.needs_login for route in routes.values()):
        members |= {"authentication_classes": [], "permission_classes": []}
    return type("Endpoint", (Endpoint,), members | dict.fromkeys(methods, Endpoint.serve))
