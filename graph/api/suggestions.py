from collections.abc import Callable
from datetime import datetime
from functools import partial
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from graph import access, records
from graph.actions import review
from graph.api.entities import entity_answer
from graph.models import Suggestion
from graph.records import EntityRecord
from tenants.access import require
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, page_of
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import SubjectChoice
from tenants.models import Capability
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["graph"])

# Accepting and rejecting read no body, so none makes a request differ from another.
_IGNORED = "null"


class SuggestionQuery(SubjectChoice, PageQuery):
    pass


class SuggestionOut(BaseModel):
    id: UUID
    entity: EntityRecord
    into: EntityRecord = Field(description="The one that stays if this is accepted")
    likeness: float
    created_at: datetime


class Rejected(BaseModel):
    entity_ids: list[UUID] = Field(description="The two that stay apart")


@router.get("/merge-suggestions", response=Page[SuggestionOut])
def list_suggestions(request: Request, query: Query[SuggestionQuery]) -> HttpResponse:
    """Pairs of entities about exactly this subject that may be one, newest first."""
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        page, cursor = page_of(access.suggestions(access.subgraphs_about(actor, query)), query)
        results = suggestions_out(page, partial(records.entities, actor))
    return respond(Page(results=results, next=cursor))


def suggestions_out(
    page: list[Suggestion], entities: Callable[[list[UUID]], list[EntityRecord]]
) -> list[SuggestionOut]:
    ids = {name.entity_id for each in page for name in (each.name, each.other)}
    shown = {entity.id: entity for entity in entities(list(ids))}
    return [
        SuggestionOut(
            id=each.id,
            entity=shown[each.name.entity_id],
            into=shown[each.other.entity_id],
            likeness=round(each.likeness, 2),
            created_at=each.created_at,
        )
        for each in page
        if each.name.entity_id in shown and each.other.entity_id in shown
    ]


@router.post(
    "/merge-suggestions/{suggestion_id}/accept", response=EntityRecord, openapi_extra=WRITES_ONCE
)
def accept_suggestion(request: Request, suggestion_id: UUID) -> HttpResponse:
    """Merge the two, and give the entity that stays."""

    def write() -> Answer:
        with tenant_transaction(request.auth.tenant.id):
            kept = review.accept(suggestion_id, actor=request.auth)
            return entity_answer(request.auth, kept, 200)

    return write_once(request, write, body=_IGNORED)


@router.post(
    "/merge-suggestions/{suggestion_id}/reject", response=Rejected, openapi_extra=WRITES_ONCE
)
def reject_suggestion(request: Request, suggestion_id: UUID) -> HttpResponse:
    """Keep the two apart. They are not offered again."""

    def write() -> Answer:
        pair = review.reject(suggestion_id, actor=request.auth)
        rejected = Rejected(entity_ids=[pair.name.entity_id, pair.other.entity_id])
        return answer(rejected, 200, about=[pair.subgraph.subject_id])

    return write_once(request, write, body=_IGNORED)
