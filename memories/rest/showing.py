"""Memories as a person is shown them: every reading of a private one leaves an audit row."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import QuerySet

from memories import access, records
from memories.actions import reading
from memories.models import Memory
from memories.records import MemoryRecord
from tenants.actors import Actor
from tenants.api.paging import NEWEST_FIRST, Page, PageQuery, page_of
from tenants.models import Permission
from tenants.rls import tenant_transaction


def note_shown(actor: Actor, ids: Collection[UUID]) -> None:
    with tenant_transaction(actor.tenant.id):
        read = access.beside_results(actor).filter(id__in=ids).only("space")
        reading.record(list(read), actor=actor)


def shown(actor: Actor, ids: Sequence[UUID]) -> list[MemoryRecord]:
    note_shown(actor, ids)
    return records.load(actor, ids)


def one_shown(actor: Actor, memory_id: UUID) -> MemoryRecord:
    with tenant_transaction(actor.tenant.id):
        reading.record([access.memory_for(actor, memory_id, Permission.READ)], actor=actor)
        return records.get(actor, memory_id)


def page_shown(
    actor: Actor, rows: QuerySet[Memory], query: PageQuery, order: tuple[str, ...] = NEWEST_FIRST
) -> Page[MemoryRecord]:
    page, cursor = page_of(rows.only("space", "position", "chunk_number"), query, order)
    reading.record(page, actor=actor)
    return Page(results=records.load(actor, [memory.id for memory in page]), next=cursor)
