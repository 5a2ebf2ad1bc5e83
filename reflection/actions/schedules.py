"""Each tenant's rows in Celery Beat's table."""

import json
from datetime import time
from uuid import UUID

from django_celery_beat.models import CrontabSchedule, IntervalSchedule, PeriodicTask

from reflection.access import runs as access
from reflection.models import RunKind
from reflection.schedules import MINUTES_A_DAY, Schedule
from tenants import audit, authentication, directory
from tenants.actors import Actor, TenantInfo
from tenants.rls import tenant_transaction

_TASK = "reflection.tasks.start"
# By interval, so that a machine which is off at night still reflects, and tenants spread out.
DEFAULTS = {
    RunKind.REFLECT: Schedule(every_minutes=MINUTES_A_DAY),
    RunKind.DECAY: Schedule(every_minutes=60),
}


def schedule_of(kind: RunKind, *, actor: Actor) -> Schedule:
    task = access.periodic_task(actor, kind)
    if task is None:
        return DEFAULTS[kind]
    if task.crontab:
        at = time(int(task.crontab.hour), int(task.crontab.minute))
        return Schedule(enabled=task.enabled, daily_at=at)
    return Schedule(enabled=task.enabled, every_minutes=task.interval.every)


def set_schedule(kind: RunKind, schedule: Schedule, *, actor: Actor) -> Schedule:
    access.require_controller(actor)
    with tenant_transaction(actor.tenant.id):
        PeriodicTask.objects.update_or_create(
            name=access.task_name(actor.tenant.id, kind),
            defaults=_columns(actor.tenant, kind, schedule),
        )
        audit.record(
            actor,
            "schedule.set",
            actor.tenant.id,
            kind=kind,
            enabled=schedule.enabled,
            every_minutes=schedule.every_minutes,
            daily_at=f"{schedule.daily_at:%H:%M}" if schedule.daily_at else None,
        )
    return schedule


def complete() -> None:
    """Give the default schedules to the tenants that have none, and drop those of no tenant."""
    scheduled = set(PeriodicTask.objects.filter(task=_TASK).values_list("name", flat=True))
    wanted: dict[str, tuple[UUID, RunKind]] = {
        access.task_name(tenant_id, kind): (tenant_id, kind)
        for tenant_id in directory.all_tenant_ids()
        for kind in RunKind
    }
    for name in wanted.keys() - scheduled:
        tenant_id, kind = wanted[name]
        columns = _columns(authentication.system(tenant_id).tenant, kind, DEFAULTS[kind])
        PeriodicTask.objects.get_or_create(name=name, defaults=columns)
    for task in PeriodicTask.objects.filter(name__in=scheduled - wanted.keys()):
        task.delete()


def on_tenant_deleted(tenant_id: UUID) -> None:
    names = [access.task_name(tenant_id, kind) for kind in RunKind]
    for task in PeriodicTask.objects.filter(name__in=names):
        task.delete()  # one by one, which is how Beat hears of it


def _columns(tenant: TenantInfo, kind: RunKind, schedule: Schedule) -> dict[str, object]:
    interval = crontab = None
    # Beat's tables have no unique constraint, so `get_or_create` could find two.
    if at := schedule.daily_at:
        when = {"hour": str(at.hour), "minute": str(at.minute), "timezone": tenant.zone}
        rows = CrontabSchedule.objects
        crontab = rows.filter(**when).first() or rows.create(**when)
    else:
        every = {"every": schedule.every_minutes, "period": IntervalSchedule.MINUTES}
        rows = IntervalSchedule.objects
        interval = rows.filter(**every).first() or rows.create(**every)
    minutes = schedule.every_minutes or MINUTES_A_DAY
    # A change of the clocks can bring two daily runs within one day.
    period_minutes = schedule.every_minutes or 60
    return {
        "task": _TASK,
        "args": json.dumps([str(tenant.id), kind.value, period_minutes]),
        "interval": interval,
        "crontab": crontab,
        "enabled": schedule.enabled,
        "expire_seconds": minutes * 60,
    }
