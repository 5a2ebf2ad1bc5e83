from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from reflection.access import consolidation as access
from reflection.models.consolidation import Consolidation, Ending, Writer
from tenants.access import about, subject_named
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import respond
from tenants.api.routing import ServiceRouter
from tenants.inputs import SubjectChoice
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["reflection"])


class ConsolidationQuery(SubjectChoice, PageQuery):
    accepted: bool | None = None


class ConsolidationOut(BaseModel):
    id: UUID
    source_ids: list[UUID]
    accepted: bool
    reason: str
    summary_id: UUID | None = Field(description="Null if it was dropped, or has ended")
    ending: Ending | None = Field(description="Why a summary that was accepted is gone")
    writer: Writer
    rpr: float | None = Field(
        description="The share of recorded queries that find it; null if none was replayed"
    )
    irs: float = Field(description="The share of its sources' statements that it keeps")
    ter: float = Field(description="Its sources' tokens over its own")
    source_tokens: int
    summary_tokens: int
    created_at: datetime


def consolidation_out(row: Consolidation) -> ConsolidationOut:
    fields = {name: getattr(row, name) for name in ConsolidationOut.model_fields}
    return ConsolidationOut(**fields | {"ending": row.ending or None})


@router.get("/consolidations", response=Page[ConsolidationOut])
def list_consolidations(request: Request, query: Query[ConsolidationQuery]) -> HttpResponse:
    """The clusters of one subject that were summarised, newest first, with their measures."""
    actor = request.auth
    rows = access.consolidations(actor).filter(about(subject_named(actor, query)))
    if query.accepted is not None:
        rows = rows.filter(accepted=query.accepted)
    with tenant_transaction(actor.tenant.id):
        return respond(paginate(rows, query, consolidation_out))
