"""Measuring every request, and serving /metrics."""

import logging
import time
from collections.abc import Iterator
from http import HTTPMethod, HTTPStatus
from secrets import compare_digest

from django import db
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tenants import jobs, metric_totals, metrics, projections, queues, tracing
from tenants.api.middleware import View
from tenants.api.problems import problem_response

logger = logging.getLogger("memorysite.requests")


_EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"
_METHODS = frozenset(HTTPMethod)
_PROJECTION_GAUGES = (
    ("up", "Whether a store is built, and answers.", "is_up"),
    ("lag_changes", "Changes that a store has yet to hear of.", "changes"),
    ("lag_seconds", "The age of the oldest of those.", "seconds"),
)


def measured(get_response: View) -> View:
    def measure(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        request_id = tracing.start_request(request.META.get("HTTP_X_REQUEST_ID", ""))
        response = get_response(request)
        response["X-Request-ID"] = request_id
        seconds, status = time.perf_counter() - started, response.status_code
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        method = request.method if request.method in _METHODS else "other"
        metrics.REQUESTS.labels(route, method, int(status)).inc()
        metrics.REQUEST_SECONDS.labels(route, method).observe(seconds)
        fields = {"method": method, "route": route, "status": int(status)}
        logger.info("Answered.", extra={"fields": fields | {"ms": round(seconds * 1000, 1)}})
        return response

    return measure


@never_cache
@require_safe
def serve_metrics(request: HttpRequest) -> HttpResponse:
    token: str = settings.CONFIG.metrics_token
    if not token:
        return problem_response(404, "Metrics are off. Set MEMORYSITE_METRICS_TOKEN.")
    scheme, _, offered = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not compare_digest(offered.strip().encode(), token.encode()):
        return problem_response(401, "Send MEMORYSITE_METRICS_TOKEN as 'Authorization: Bearer'.")
    try:
        metric_totals.flush()
        return HttpResponse(generate_latest(_Installation()), _EXPOSITION)
    except (db.OperationalError, db.InterfaceError):
        return problem_response(HTTPStatus.SERVICE_UNAVAILABLE, "The database is unavailable.")


class _Installation(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from metric_totals.families()
        depth = GaugeMetricFamily(
            "memorysite_jobs", "Jobs that have not succeeded.", labels=["queue", "status"]
        )
        age = GaugeMetricFamily(
            "memorysite_queue_age_seconds",
            "The longest wait of a job that is due.",
            labels=["queue"],
        )
        for queue in queues.ALL:
            backlog = jobs.backlog(queue)
            for status in ("queued", "running", "failed"):
                depth.add_metric([queue, status], getattr(backlog, status))
            age.add_metric([queue], backlog.oldest_queued_seconds or 0)
        yield from (depth, age)
        lags = {name: projections.lag(name) for name in projections.configured()}
        for metric, meaning, field in _PROJECTION_GAUGES:
            gauge = GaugeMetricFamily(f"memorysite_projection_{metric}", meaning, labels=["store"])
            for name, lag in lags.items():
                gauge.add_metric([name], getattr(lag, field))
            yield gauge
