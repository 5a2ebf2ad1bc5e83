"""The broker's queues, and the kinds of job that each one wakes a worker for."""

from collections.abc import Collection

from celery import current_app
from django.conf import settings
from django.db.models import Q

# Every kind that `settings.JOB_QUEUES` does not place elsewhere, and Beat's own tasks.
QUICK = "quick"
PERIODIC = "periodic"
ALL: tuple[str, ...] = (QUICK, "models", "documents", PERIODIC)


def of(kind: str) -> str:
    return next((name for name, kinds in settings.JOB_QUEUES.items() if kind in kinds), QUICK)


def served_here() -> Collection[str]:
    """By this worker: those that its `--queues` names, or else all."""
    return tuple(current_app.amqp.queues.consume_from)


def holding(names: Collection[str]) -> Q:
    """The jobs of these queues."""
    placed = {kind: name for name, kinds in settings.JOB_QUEUES.items() for kind in kinds}
    if QUICK in names:
        return ~Q(kind__in=[kind for kind, name in placed.items() if name not in names])
    return Q(kind__in=[kind for kind, name in placed.items() if name in names])
