"""One action on many conflicts. Each has its own transaction, so one refusal stops no other."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal
from uuid import UUID

from django.db import OperationalError
from pydantic import BaseModel, Field

from reflection.access import conflicts as access
from reflection.actions import decide
from reflection.api.conflicts import Remark
from reflection.decisions import Decision
from reflection.rest.conflicts import Assignment, Undoing
from tenants import limits
from tenants.actors import Actor
from tenants.errors import Invalid, Problem, Unavailable
from tenants.inputs import Input, checked
from tenants.rest.routing import Routes
from tenants.rls import tenant_transaction

routes = Routes("review", needs=access.require_reviewer, opens_own_transactions=True)


class _Selection(Input):
    ids: Annotated[list[UUID], Field(min_length=1, max_length=limits.RESULTS)]


class BulkDecision(Remark, _Selection):
    outcome: Literal["suggested", "keep_earlier", "keep_later", "keep_both", "keep", "retire"]


class BulkUndoing(Undoing, _Selection):
    pass


class BulkAssignment(Assignment, _Selection):
    pass


class Refusal(BaseModel):
    id: UUID
    status: int = Field(description="What the request for this one alone would have got")
    detail: str


class BulkResult(BaseModel):
    done: list[UUID] = []
    refused: list[Refusal] = []


def _each(ids: Iterable[UUID], act: Callable[[UUID], object]) -> BulkResult:
    result = BulkResult()
    for conflict_id in dict.fromkeys(ids):
        try:
            act(conflict_id)
        except Problem as problem:
            result.refused.append(
                Refusal(id=conflict_id, status=problem.status, detail=str(problem))
            )
        except OperationalError:
            detail = "The database could not do this just now. Try it again."
            result.refused.append(Refusal(id=conflict_id, status=Unavailable.status, detail=detail))
        else:
            result.done.append(conflict_id)
    return result


@routes.post("conflicts/resolve/")
def resolve_conflicts(actor: Actor, body: BulkDecision) -> BulkResult:
    """`suggested` gives each conflict its own suggestion."""

    def resolve(conflict_id: UUID) -> None:
        outcome: str = body.outcome
        if outcome == "suggested":
            with tenant_transaction(actor.tenant.id):
                outcome = access.conflict_for(actor, conflict_id).suggested
            if not outcome:
                raise Invalid("There is no suggestion to accept.", field="outcome")
        decision = checked(Decision, {"outcome": outcome, "note": body.note})
        decide.resolve(conflict_id, decision, actor=actor)

    return _each(body.ids, resolve)


@routes.post("conflicts/undo/")
def undo_decisions(actor: Actor, body: BulkUndoing) -> BulkResult:
    """Last first, since a later decision may rest on an earlier one."""
    seen_at = actor.tenant.instant(body.seen_at, field="seen_at")
    return _each(
        reversed(body.ids),
        lambda each: decide.undo(each, note=body.note, seen_at=seen_at, actor=actor),
    )


@routes.post("conflicts/assign/")
def assign_conflicts(actor: Actor, body: BulkAssignment) -> BulkResult:
    return _each(body.ids, lambda each: decide.assign(each, body.assignee, actor=actor))
