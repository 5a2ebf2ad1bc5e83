from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, ConfigDict

from memories.access import memory_for
from reflection.access import steps as access
from reflection.actions import steps
from reflection.models import StepKind
from tenants.access import require
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["reflection"])


class StepOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    memory_id: UUID
    kind: StepKind
    reason: str
    created_at: datetime
    undone_at: datetime | None


@router.get("/memories/{memory_id}/steps", response=Page[StepOut])
def list_steps(request: Request, memory_id: UUID, query: Query[PageQuery]) -> HttpResponse:
    """What reflection has done to a memory, and why, newest first."""
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        memory = memory_for(actor, memory_id, Permission.READ)
        rows = access.steps(actor).filter(memory=memory)
        return respond(paginate(rows, query, StepOut.model_validate))


@router.post("/steps/{step_id}/undo", response=StepOut, openapi_extra=WRITES_ONCE)
def undo_step(request: Request, step_id: UUID) -> HttpResponse:
    """Put back what one step changed. Clearing cannot be undone."""

    def write() -> Answer:
        return answer(StepOut.model_validate(steps.undo_step(step_id, actor=request.auth)), 200)

    return write_once(request, write, body="null")
