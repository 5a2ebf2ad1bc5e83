from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import Field

from graph import access, filters, records
from graph.actions import relations
from graph.inputs import NewRelation, RelationChanges
from graph.records import RelationRecord
from memories.extraction.contract import RelationType
from tenants.access import require
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, page_of
from tenants.api.responses import answer, no_content, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import SubjectChoice, Time
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["graph"])


class RelationQuery(SubjectChoice, PageQuery):
    type: RelationType | None = None
    entity: UUID | None = Field(None, description="At either end")
    as_of: Time | None = Field(None, description="What held at this time")
    history: bool = Field(False, description="What held at any time")


@router.get("/relations", response=Page[RelationRecord])
def list_relations(request: Request, query: Query[RelationQuery]) -> HttpResponse:
    """The relations about exactly this subject that hold now, newest first."""
    actor = request.auth
    require(actor, Capability.READ)
    when = filters.times(actor, query.as_of, history=query.history)
    with tenant_transaction(actor.tenant.id):
        within = access.subgraphs_about(actor, query)
        rows = filters.relations(within, when, query.type, query.entity)
        page, cursor = page_of(rows.only("id"), query)
        results = records.relations([relation.id for relation in page])
    return respond(Page(results=results, next=cursor))


@router.post(
    "/relations", response={200: RelationRecord, 201: RelationRecord}, openapi_extra=WRITES_ONCE
)
def add_relation(request: Request, body: NewRelation) -> HttpResponse:
    """Make a relation that needs no support. If it exists, it becomes so, with 200."""

    def write() -> Answer:
        with tenant_transaction(request.auth.tenant.id):
            relation, is_new = relations.create_relation(body, actor=request.auth)
            about = [relation.subgraph.subject_id]
            return answer(records.relation(relation.id), 201 if is_new else 200, about=about)

    return write_once(request, write)


@router.get("/relations/{relation_id}", response=RelationRecord)
def get_relation(request: Request, relation_id: UUID) -> HttpResponse:
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        relation = access.relation_for(actor, relation_id, Permission.READ)
        return respond(records.relation(relation.id))


@router.patch("/relations/{relation_id}", response=RelationRecord)
def edit_relation(request: Request, relation_id: UUID, body: RelationChanges) -> HttpResponse:
    """Change a relation. Extraction does not undo it."""
    with tenant_transaction(request.auth.tenant.id):
        relation = relations.edit_relation(relation_id, body, actor=request.auth)
        return respond(records.relation(relation.id))


@router.delete("/relations/{relation_id}", response={204: None})
def delete_relation(request: Request, relation_id: UUID) -> HttpResponse:
    """Delete a relation, and stop extracting it. Its memories stay."""
    relations.delete_relation(relation_id, actor=request.auth)
    return no_content()
