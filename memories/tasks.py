from celery import shared_task

from memories.actions import embed, shelve
from tenants import directory


@shared_task
def catch_up_on_vectors() -> None:
    for tenant_id in directory.all_tenant_ids():
        embed.request_if_needed(tenant_id)
        shelve.request_if_needed(tenant_id)
