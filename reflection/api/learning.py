from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from memories import records
from memories.access import memory_for
from memories.records import MemoryRecord
from reflection.access import learning as access
from reflection.actions.feedback import NewFeedback, Receipt, give_feedback
from tenants import clock
from tenants.access import require
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, page_of
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["reflection"])

_STRONGEST_FIRST = ("-strength", "-id")


class AssociationRecord(BaseModel):
    memory: MemoryRecord = Field(description="The other end")
    strength: float = Field(description="0 to 1, as it stands now")
    co_recalls: int
    potentiated: bool = Field(description="It no longer fades")
    strengthened_at: datetime


@router.post("/feedback", response=Receipt, openapi_extra=WRITES_ONCE)
def add_feedback(request: Request, body: NewFeedback) -> HttpResponse:
    """Say whether the results of your search were helpful, unhelpful or wrong."""
    return write_once(request, lambda: answer(give_feedback(body, actor=request.auth), 200))


@router.get("/memories/{memory_id}/associations", response=Page[AssociationRecord])
def list_associations(request: Request, memory_id: UUID, query: Query[PageQuery]) -> HttpResponse:
    """The memories that get recalled with this one, by their strength when last recalled."""
    actor, now = request.auth, clock.now()
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        memory = memory_for(actor, memory_id, Permission.READ)
        page, cursor = page_of(access.associations(actor, memory), query, _STRONGEST_FIRST)
        rows = {row.second_id if row.first_id == memory.id else row.first_id: row for row in page}
        others = records.load(actor, list(rows))
    results = [
        AssociationRecord(
            memory=other,
            strength=round(rows[other.id].bond.strength_at(now), 4),
            co_recalls=rows[other.id].co_recalls,
            potentiated=rows[other.id].potentiated,
            strengthened_at=rows[other.id].strengthened_at,
        )
        for other in others
    ]
    return respond(Page(results=results, next=cursor))
