"""Destroying memories, and what was derived from them alone."""

from collections.abc import Collection
from uuid import UUID

from memories import access
from memories.actions import sessions
from memories.models import Memory, MemorySource
from tenants import audit, clock, jobs
from tenants.access import require
from tenants.actors import Actor
from tenants.models import Capability, Job, Permission
from tenants.rls import tenant_transaction

_ROWS_PER_TRANSACTION = 500


def delete_memory(memory_id: UUID, *, actor: Actor) -> None:
    require(actor, Capability.DELETE)
    with tenant_transaction(actor.tenant.id):
        memory = access.memory_for(actor, memory_id, Permission.DELETE, lock=True)
        destroy([memory.id], "memory.deleted", actor=actor)


def destroy(memory_ids: Collection[UUID], action: str, *, actor: Actor) -> None:
    """Delete with no check, for actions that have made theirs. Versions and vectors go too."""
    withdraw_derived(memory_ids, actor=actor)
    doomed = Memory.objects.filter(id__in=memory_ids)
    session_ids = set(doomed.values_list("session", flat=True))
    doomed.only("id").delete()
    sessions.tidy(session_ids)
    audit.record_each(actor, action, memory_ids)


def withdraw_derived(source_ids: Collection[UUID], *, actor: Actor) -> None:
    """Cut these memories' links to what was derived from them, and delete what has no other."""
    links = MemorySource.objects.filter(source__in=source_ids)
    derived = Memory.objects.filter(id__in=list(links.values_list("memory", flat=True)))
    # The lock keeps two sources that go at once from each counting on the other.
    if list(derived.order_by("id").select_for_update().values_list("id")):
        links.delete()
        if orphans := list(derived.filter(source_links=None).values_list("id", flat=True)):
            destroy(orphans, "memory.withdrawn", actor=actor)


def purge_expired(job: Job, actor: Actor) -> jobs.Payload:
    """Expired memories are hidden at once, and deleted here."""
    expired = Memory.objects.filter(tenant=actor.tenant.id, expires_at__lte=clock.now())
    count = 0
    while True:
        with tenant_transaction(actor.tenant.id):
            batch = list(expired.values_list("id", flat=True)[:_ROWS_PER_TRANSACTION])
            if not batch:
                return {"deleted": count}
            destroy(batch, "memory.expired", actor=actor)
        count += len(batch)
