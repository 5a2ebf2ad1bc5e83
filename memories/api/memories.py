from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from memories import access, records
from memories.actions import delete, edit, remember, versions
from memories.inputs import MemoryChanges, NewMemory, Version
from memories.models import Kind, Memory, MemoryVersion, State
from memories.records import MemoryRecord
from tenants import limits
from tenants.access import about, require, subject_named
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import NEWEST_FIRST, Page, PageQuery, page_of
from tenants.api.responses import answer, no_content, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import Identifier, Input, Name, SubjectChoice
from tenants.models import Capability, Permission, Scope
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["memories"])


class NewMemories(Input):
    memories: Annotated[list[NewMemory], Field(min_length=1, max_length=limits.BATCH)]


class BatchOut(BaseModel):
    results: list[MemoryRecord] = Field(description="In the order given")
    created: int = Field(description="How many were not duplicates")


class MemoryQuery(SubjectChoice, PageQuery):
    kind: Kind | None = None
    state: State | None = Field(None, description="All but `cleared` unless given")
    session_id: Identifier | None = None


class Move(Input):
    scope: Scope
    group: Name | None = None
    version: Version | None = None


class VersionOut(BaseModel):
    version: int
    content: str
    kind: Kind
    scope: Scope
    group: str | None
    tags: list[str]
    metadata: dict[str, Any]
    importance: float
    occurred_at: datetime
    expires_at: datetime | None
    pinned: bool
    author: str
    created_at: datetime


def version_out(version: MemoryVersion, actor: Actor) -> VersionOut:
    space = actor.space(version.space_id)
    fields = {"scope": space.scope, "group": space.group, "occurred_at": version.said_at}
    return VersionOut.model_validate(vars(version) | fields)


def page_of_versions(
    actor: Actor, memory: Memory, query: PageQuery
) -> tuple[list[MemoryVersion], str | None]:
    page, cursor = page_of(access.versions(actor, memory), query, ("version",))
    if memory.version == 1 or memory.state == State.CLEARED:
        return [versions.first(memory)], None
    return page, cursor


def memory_page(
    actor: Actor, rows: QuerySet[Memory], query: PageQuery, order: tuple[str, ...] = NEWEST_FIRST
) -> HttpResponse:
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        page, cursor = page_of(rows.only("session", "position", "chunk_number"), query, order)
        results = records.load(actor, [memory.id for memory in page])
    return respond(Page(results=results, next=cursor))


def _store(
    batch: Sequence[remember.Prepared], actor: Actor, field: str = ""
) -> tuple[list[remember.Stored], list[MemoryRecord]]:
    with tenant_transaction(actor.tenant.id):
        stored = remember.store(batch, actor=actor, field=field)
        shown = records.load(actor, [each.memory.id for each in stored])
    if Capability.READ not in actor.capabilities:
        # A duplicate must not show a key that cannot read what others attached to it.
        for record, sent in zip(shown, batch, strict=True):
            record.tags, record.metadata = sent.new.tags, sent.new.metadata
    return stored, shown


@router.post(
    "/memories", response={200: MemoryRecord, 201: MemoryRecord}, openapi_extra=WRITES_ONCE
)
def add_memory(request: Request, body: NewMemory) -> HttpResponse:
    """Store a memory. A duplicate gets 200 and the existing one, with new tags and metadata."""
    batch = remember.prepare([body], actor=request.auth)

    def write() -> Answer:
        [stored], [record] = _store(batch, request.auth)
        return answer(record, 201 if stored.is_new else 200, about=[stored.memory.subject_id])

    return write_once(request, write)


@router.post("/memories/batch", response={201: BatchOut}, openapi_extra=WRITES_ONCE)
def add_memories(request: Request, body: NewMemories) -> HttpResponse:
    """Store many memories: all of them, or none if one is refused."""
    batch = remember.prepare(body.memories, actor=request.auth, field="memories")

    def write() -> Answer:
        stored, shown = _store(batch, request.auth, "memories")
        out = BatchOut(results=shown, created=sum(each.is_new for each in stored))
        return answer(out, 201, about=[each.memory.subject_id for each in stored])

    return write_once(request, write)


@router.get("/memories", response=Page[MemoryRecord])
def list_memories(request: Request, query: Query[MemoryQuery]) -> HttpResponse:
    """The memories about exactly this subject, newest first. With none, those about nobody."""
    actor = request.auth
    rows = access.memories(actor).filter(about(subject_named(actor, query)))
    rows = rows.filter(**query.model_dump(include={"kind", "state"}, exclude_none=True))
    if query.state is None:
        rows = rows.exclude(state=State.CLEARED)
    if query.session_id:
        rows = rows.filter(session__name=query.session_id)
    return memory_page(actor, rows, query)


@router.get("/memories/{memory_id}", response=MemoryRecord)
def get_memory(request: Request, memory_id: UUID) -> HttpResponse:
    require(request.auth, Capability.READ)
    return respond(records.get(request.auth, memory_id))


@router.patch("/memories/{memory_id}", response=MemoryRecord)
def edit_memory(request: Request, memory_id: UUID, body: MemoryChanges) -> HttpResponse:
    """Change a memory. The old version is kept, and a stale `version` gets 409."""
    return respond(edit.edit_memory(memory_id, body, actor=request.auth).record)


@router.post("/memories/{memory_id}/move", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def move_memory(request: Request, memory_id: UUID, body: Move) -> HttpResponse:
    """Move a memory to another scope. It needs `share` where it is and `write` where it goes."""

    def write() -> Answer:
        edited = edit.edit_memory(memory_id, MemoryChanges(**dict(body)), actor=request.auth)
        return answer(edited.record, 200, about=[edited.memory.subject_id])

    return write_once(request, write)


@router.delete("/memories/{memory_id}", response={204: None})
def delete_memory(request: Request, memory_id: UUID) -> HttpResponse:
    """Destroy a memory, with its versions and what was derived from it alone."""
    delete.delete_memory(memory_id, actor=request.auth)
    return no_content()


@router.get("/memories/{memory_id}/history", response=Page[VersionOut])
def memory_history(request: Request, memory_id: UUID, query: Query[PageQuery]) -> HttpResponse:
    """A memory's versions, oldest first, up to the current one."""
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        memory = access.memory_for(actor, memory_id, Permission.READ)
        page, cursor = page_of_versions(actor, memory, query)
    return respond(Page(results=[version_out(each, actor) for each in page], next=cursor))
