from datetime import timedelta
from uuid import UUID

from celery import shared_task

from reflection.actions import learn, runs, schedules
from reflection.models import RunKind
from tenants import directory


@shared_task
def start(tenant_id: str, kind: str, period_minutes: int) -> None:
    runs.start_scheduled(UUID(tenant_id), RunKind(kind), timedelta(minutes=period_minutes))


@shared_task
def complete_schedules() -> None:
    schedules.complete()


@shared_task
def catch_up_on_learning() -> None:
    for tenant_id in directory.all_tenant_ids():
        learn.request_if_needed(tenant_id)
