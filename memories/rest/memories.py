from uuid import UUID

from pydantic import Field

from memories import access, oversight
from memories.actions import delete, edit, reading, remember
from memories.api.memories import VersionOut, page_of_versions, version_out
from memories.inputs import MemoryChanges, NewMemory
from memories.models import Kind, State, Tier
from memories.records import MemoryRecord
from memories.rest.places import PlaceQuery, Target
from memories.rest.showing import note_shown, one_shown, page_shown
from tenants.access import require_manager
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery
from tenants.inputs import Identifier
from tenants.models import Permission
from tenants.rest.routing import Routes

routes = Routes("memories")


class MemoryQuery(PlaceQuery):
    kind: Kind | None = None
    state: State | None = Field(None, description="All but `cleared` unless given")
    tier: Tier | None = None
    pinned: bool | None = None
    disputed: bool | None = None
    session_id: Identifier | None = None
    contains: Identifier | None = Field(None, description="These exact words, in any case")


class Added(MemoryRecord):
    is_new: bool = Field(description="If false, it was there already")


@routes.get("memories/")
def list_memories(actor: Actor, query: MemoryQuery) -> Page[MemoryRecord]:
    exact = query.model_dump(include={"kind", "state", "tier", "pinned"}, exclude_none=True)
    rows = access.memories(actor).filter(query.place(actor), **exact)
    if query.state is None:
        rows = rows.exclude(state=State.CLEARED)
    if query.disputed is not None:
        narrow = rows.filter if query.disputed else rows.exclude
        rows = narrow(disputed_in__overlap=actor.space_ids(Permission.READ))
    if query.session_id:
        rows = rows.filter(session__name=query.session_id)
    if query.contains:
        rows = rows.filter(content__icontains=query.contains)
    return page_shown(actor, rows, query)


@routes.post("memories/", status=201, needs=require_manager, opens_own_transactions=True)
def add_memory(actor: Actor, query: Target, body: NewMemory) -> Added:
    stored = remember.remember_in(query.space(actor, body), body, actor=actor)
    return Added(**dict(one_shown(actor, stored.memory.id)), is_new=stored.is_new)


@routes.get("memories/<uuid:memory_id>/")
def get_memory(actor: Actor, memory_id: UUID) -> MemoryRecord:
    return one_shown(actor, memory_id)


@routes.patch("memories/<uuid:memory_id>/", needs=require_manager, opens_own_transactions=True)
def edit_memory(actor: Actor, memory_id: UUID, body: MemoryChanges) -> MemoryRecord:
    """Change it, pin it with `pinned`, or share it with `scope`. A stale `version` gets 409."""
    edited = edit.edit_memory(memory_id, body, actor=actor)
    note_shown(actor, [memory_id])
    return edited.record


@routes.delete("memories/<uuid:memory_id>/", needs=require_manager)
def delete_memory(actor: Actor, memory_id: UUID) -> None:
    """Destroy a memory, with its versions and what was derived from it alone."""
    delete.delete_memory(memory_id, actor=actor)


@routes.get("memories/<uuid:memory_id>/versions/")
def list_versions(actor: Actor, memory_id: UUID, query: PageQuery) -> Page[VersionOut]:
    """Oldest first, up to the current one."""
    memory = access.memory_for(actor, memory_id, Permission.READ)
    page, cursor = page_of_versions(actor, memory, query)
    reading.record_versions(memory, page, actor=actor)
    return Page(results=[version_out(each, actor) for each in page], next=cursor)


@routes.get("memories/<uuid:memory_id>/sources/")
def list_sources(actor: Actor, memory_id: UUID, query: PageQuery) -> Page[MemoryRecord]:
    memory = access.memory_for(actor, memory_id, Permission.READ)
    return page_shown(actor, oversight.sources(actor, memory), query)


@routes.get("memories/<uuid:memory_id>/derived/")
def list_derived(actor: Actor, memory_id: UUID, query: PageQuery) -> Page[MemoryRecord]:
    memory = access.memory_for(actor, memory_id, Permission.READ)
    return page_shown(actor, oversight.derived_from(actor, memory), query)
