"""Destroying memories, and what was derived from them alone."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from memories import access, hooks, index
from memories.actions import curves, requests, sessions
from memories.actions.derive import earliest_expiry
from memories.models import Kind, Memory, MemorySource, Session
from memories.models.memory import STATEMENT_KINDS
from tenants import audit, clock, jobs
from tenants.access import require
from tenants.actors import Actor
from tenants.errors import item_of
from tenants.models import Capability, Job, Permission
from tenants.rls import tenant_transaction

_ROWS_PER_TRANSACTION = 500


def delete_memory(memory_id: UUID, *, actor: Actor) -> None:
    require(actor, Capability.DELETE)
    with tenant_transaction(actor.tenant.id):
        memory = access.memory_for(actor, memory_id, Permission.DELETE, lock=True)
        destroy_as_asked([memory.id], actor=actor)


def delete_each(memory_ids: Sequence[UUID], *, actor: Actor) -> int:
    """All of them, or none if one is refused."""
    require(actor, Capability.DELETE)
    with tenant_transaction(actor.tenant.id):
        found = set(_locked(access.memories(actor, Permission.DELETE).filter(id__in=memory_ids)))
        for number, memory_id in enumerate(memory_ids):
            if memory_id not in found:
                with item_of("memories", number):
                    raise access.no_such_memory(Permission.DELETE)
        destroy_as_asked(found, actor=actor)
    return len(found)


def delete_among(rows: QuerySet[Memory], *, actor: Actor) -> int:
    """A batch at a time. `rows` come from `access`, with the permission to delete."""
    require(actor, Capability.DELETE)
    count = 0
    while True:
        with tenant_transaction(actor.tenant.id):
            batch = list(_locked(rows)[:_ROWS_PER_TRANSACTION])
            destroy_as_asked(batch, actor=actor)
        if not batch:
            return count
        count += len(batch)


def _locked(rows: QuerySet[Memory]) -> QuerySet[Memory, UUID]:
    held = rows.order_by("id").select_for_update(of=["self"], no_key=True)
    return held.values_list("id", flat=True)


def destroy_as_asked(memory_ids: Collection[UUID], *, actor: Actor) -> None:
    """With the copies that were split off from them, whose ids the caller was never given."""
    while memory_ids:
        destroy(memory_ids, "memory.deleted", actor=actor)
        memory_ids = list(_locked(Memory.objects.filter(split_from__in=memory_ids)))


def destroy(memory_ids: Collection[UUID], action: str, *, actor: Actor) -> None:
    """Delete with no check, for actions that have made theirs. Versions and vectors go too."""
    if not memory_ids:
        return
    withdraw_derived(memory_ids, actor=actor)
    hooks.withdrawn(memory_ids, actor)
    curves.release_sources(memory_ids)
    doomed = Memory.objects.filter(id__in=memory_ids)
    session_ids = set(doomed.filter(kind=Kind.MESSAGE).values_list("session", flat=True))
    doomed.only("id").delete()
    sessions.tidy(session_ids)
    audit.record_each(actor, action, memory_ids)


def withdraw_derived(source_ids: Collection[UUID], *, actor: Actor) -> None:
    """Cut these memories' links to what was derived from them, and delete what cannot stand."""
    links = MemorySource.objects.filter(source__in=source_ids)
    linked = Memory.objects.filter(id__in=list(links.values_list("memory", flat=True)))
    # The lock keeps two sources that go at once from each counting on the other.
    affected = list(linked.order_by("id").select_for_update())
    if not affected:
        return
    needed = set(links.filter(essential=True).values_list("memory", flat=True))
    links.delete()
    lost = []
    for memory in affected:
        sources = Memory.objects.filter(derived_links__memory=memory).order_by("id")
        left = [] if memory.derived and memory.id in needed else list(sources.defer("content"))
        if memory.derived and not left:
            lost.append(memory)
        else:
            _rest_on(memory, left)
    summarised = {memory.session_id for memory in lost if memory.kind not in STATEMENT_KINDS}
    for session in Session.objects.filter(id__in=[each for each in summarised if each]):
        requests.request_summaries(session, actor=actor)
    destroy([memory.id for memory in lost], "memory.withdrawn", actor=actor)


def _rest_on(memory: Memory, sources: list[Memory]) -> None:
    """Leave nothing in a memory that only a lost source gave it."""
    if memory.origin not in [source.id for source in sources]:
        memory.origin = sources[0].id if sources else None
    if memory.derived:
        memory.session_id = sources[0].session_id
        memory.said_at = min(source.said_at for source in sources)
        memory.valid_from = memory.occurred_at
        memory.repeated_at = max(source.occurred_at for source in sources)
        memory.expires_at = earliest_expiry([memory.expires_at, _expiry_by_sources(memory)])
    memory.save()
    index.refresh(memory)


def pass_on_expiry(source: Memory) -> None:
    """After a saved change of its expiry: what was derived from it lasts as long as it can."""
    derived = Memory.objects.filter(source_links__source=source, derived=True)
    for memory in derived.order_by("id").select_for_update(of=["self"], no_key=True):
        memory.expires_at = _expiry_by_sources(memory)
        memory.save(update_fields=["expires_at"])
        curves.release_sources([memory.id])
        index.refresh(memory)


def _expiry_by_sources(memory: Memory) -> datetime | None:
    """When the first source that it needs expires, or else the last that says it."""
    links = list(memory.source_links.values_list("essential", "source__expires_at"))
    expiries = [expires_at for _, expires_at in links]
    last = max(filter(None, expiries)) if all(expiries) else None
    return earliest_expiry([last, *(expires_at for essential, expires_at in links if essential)])


def purge_expired(job: Job, actor: Actor) -> jobs.Payload:
    """Expired memories are hidden at once, and deleted here."""
    expired = Memory.objects.filter(tenant=actor.tenant.id, expires_at__lte=clock.now())
    count = (job.result or {}).get("deleted", 0)
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    while True:
        with tenant_transaction(actor.tenant.id):
            batch = list(expired.values_list("id", flat=True)[:_ROWS_PER_TRANSACTION])
            if not batch:
                return {"deleted": count}
            destroy(batch, "memory.expired", actor=actor)
        count += len(batch)
        if time.monotonic() > turn_ends:
            raise jobs.Unfinished({"deleted": count})
