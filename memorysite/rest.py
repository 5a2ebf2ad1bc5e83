"""The management API at /api/, put together from the apps' routes."""

import json
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView

from graph.rest import editing
from memories.rest import documents, memories, model_settings, search, subjects
from memorysite.dashboard import statistics
from reflection.rest import bulk, conflicts, forgetting, merges, runs
from tenants.rest import activity, agents, entry, grants, keys, people, privacy, webhooks
from tenants.rest.views import url_patterns
from transfer.rest import exports, imports

ROUTES = [
    route
    for module in (
        *(entry, statistics, people, agents, grants, keys, model_settings, privacy, activity),
        *(memories, search, subjects, documents, editing),
        *(conflicts, bulk, merges, forgetting, runs),
        *(webhooks, imports, exports),
    )
    for route in module.routes
]
_ENDPOINTS = url_patterns(ROUTES)


@cache
def openapi_document() -> str:
    generator = SchemaGenerator(patterns=[path("api/", include(_ENDPOINTS))])  # type: ignore[no-untyped-call]
    return json.dumps(generator.get_schema(public=True))  # type: ignore[no-untyped-call]


@require_safe
def _schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(openapi_document(), "application/json")


urlpatterns = [
    *_ENDPOINTS,
    path("schema/", _schema),
    path("docs/", SpectacularSwaggerSplitView.as_view(url="/api/schema/")),
]
