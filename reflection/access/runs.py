"""Runs and their schedules. A report counts what is in every space, about every end user."""

from uuid import UUID

from django.db.models import QuerySet
from django_celery_beat.models import PeriodicTask

from reflection.models import Run, RunKind
from tenants.access import one, require, require_unpinned
from tenants.actors import Actor
from tenants.models import Capability, Role


def may_read(actor: Actor) -> bool:
    return actor.role == Role.REVIEWER or (Capability.ADMIN in actor.capabilities and not actor.pin)


def require_controller(actor: Actor) -> None:
    require(actor, Capability.ADMIN)
    require_unpinned(actor)


def runs(actor: Actor) -> QuerySet[Run]:
    if not may_read(actor):
        require_controller(actor)
    return Run.objects.filter(tenant=actor.tenant.id)


def run_for(actor: Actor, run_id: UUID) -> Run:
    return one(runs(actor).filter(id=run_id), "There is no run with this id.")


def task_name(tenant_id: UUID, kind: RunKind) -> str:
    return f"{kind} {tenant_id}"


def periodic_task(actor: Actor, kind: RunKind) -> PeriodicTask | None:
    """Beat's table has no tenant column, so a tenant's row is found only by its name."""
    require_controller(actor)
    rows = PeriodicTask.objects.filter(name=task_name(actor.tenant.id, kind))
    return rows.select_related("interval", "crontab").first()
