from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import Field

from graph import access, filters, records
from graph.actions import entities, merge, split
from graph.inputs import EntityChanges, Merge, NewEntity, Split, Text
from graph.models import Entity
from graph.records import EntityRecord
from memories.api.memories import memory_page
from memories.extraction.contract import EntityType
from memories.records import MemoryRecord
from tenants.access import require
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import NEWEST_FIRST, Page, PageQuery, page_of
from tenants.api.responses import answer, no_content, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import SubjectChoice
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["graph"])


class NameQuery(SubjectChoice, PageQuery):
    name: Text | None = Field(None, description="A part of its name, or of an alias")
    order: Literal["mentions", "newest"] = "mentions"


class EntityQuery(NameQuery):
    type: EntityType | None = Field(None, description="Any but `tag` unless given")


def _page(actor: Actor, query: NameQuery, entity_type: EntityType | None) -> HttpResponse:
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        rows = filters.entities(access.subgraphs_about(actor, query), query.name, entity_type)
        order: tuple[str, ...] = NEWEST_FIRST
        if query.order == "mentions":
            rows = rows.annotate(mention_count=access.mention_count(actor))
            order = ("-mention_count", *order)
        page, cursor = page_of(rows, query, order)
        results = records.entities(actor, [entity.id for entity in page])
    return respond(Page(results=results, next=cursor))


def entity_answer(actor: Actor, entity: Entity, status: int) -> Answer:
    return answer(records.entity(actor, entity.id), status, about=[entity.subgraph.subject_id])


@router.get("/entities", response=Page[EntityRecord])
def list_entities(request: Request, query: Query[EntityQuery]) -> HttpResponse:
    """The entities about exactly this subject. With none, those about nobody."""
    return _page(request.auth, query, query.type)


@router.get("/tags", response=Page[EntityRecord])
def list_tags(request: Request, query: Query[NameQuery]) -> HttpResponse:
    """The tags of the memories about exactly this subject. A tag is an entity."""
    return _page(request.auth, query, EntityType.TAG)


@router.post(
    "/entities", response={200: EntityRecord, 201: EntityRecord}, openapi_extra=WRITES_ONCE
)
def add_entity(request: Request, body: NewEntity) -> HttpResponse:
    """Make an entity that needs no mention. If one has this name, it becomes so, with 200."""

    def write() -> Answer:
        with tenant_transaction(request.auth.tenant.id):
            entity, is_new = entities.create_entity(body, actor=request.auth)
            return entity_answer(request.auth, entity, 201 if is_new else 200)

    return write_once(request, write)


@router.get("/entities/{entity_id}", response=EntityRecord)
def get_entity(request: Request, entity_id: UUID) -> HttpResponse:
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        entity = access.entity_for(actor, entity_id, Permission.READ)
        return respond(records.entity(actor, entity.id))


@router.patch("/entities/{entity_id}", response=EntityRecord)
def edit_entity(request: Request, entity_id: UUID, body: EntityChanges) -> HttpResponse:
    """Rename or retype an entity, or change its aliases. Extraction does not undo it."""
    actor = request.auth
    with tenant_transaction(actor.tenant.id):
        entity = entities.edit_entity(entity_id, body, actor=actor)
        return respond(records.entity(actor, entity.id))


@router.delete("/entities/{entity_id}", response={204: None})
def delete_entity(request: Request, entity_id: UUID) -> HttpResponse:
    """Delete an entity with its relations, and stop extracting it. Its memories stay."""
    entities.delete_entity(entity_id, actor=request.auth)
    return no_content()


@router.get("/entities/{entity_id}/memories", response=Page[MemoryRecord])
def entity_memories(request: Request, entity_id: UUID, query: Query[PageQuery]) -> HttpResponse:
    """The memories that mention an entity or have a tag, newest first."""
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        entity = access.entity_for(actor, entity_id, Permission.READ)
        return memory_page(actor, access.mentioning(actor, entity), query)


@router.post("/entities/{entity_id}/merge", response=EntityRecord, openapi_extra=WRITES_ONCE)
def merge_entity(request: Request, entity_id: UUID, body: Merge) -> HttpResponse:
    """Merge this entity into another of the same scope and subject, and give that one."""

    def write() -> Answer:
        with tenant_transaction(request.auth.tenant.id):
            kept = merge.merge_entity(entity_id, into=body.into, actor=request.auth)
            return entity_answer(request.auth, kept, 200)

    return write_once(request, write)


@router.post("/entities/{entity_id}/split", response={201: EntityRecord}, openapi_extra=WRITES_ONCE)
def split_entity(request: Request, entity_id: UUID, body: Split) -> HttpResponse:
    """Move some names, or the mentions in some memories, to a new entity, and give that one."""

    def write() -> Answer:
        with tenant_transaction(request.auth.tenant.id):
            new = split.split_entity(entity_id, body, actor=request.auth)
            return entity_answer(request.auth, new, 201)

    return write_once(request, write)
