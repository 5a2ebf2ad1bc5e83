from uuid import UUID

from pydantic import BaseModel, Field

from memories.rest.places import SubjectQuery
from memories.rest.showing import note_shown
from reflection.access import conflicts as access
from reflection.actions import decide
from reflection.api.conflicts import (
    ConflictDetail,
    ConflictOut,
    Remark,
    conflict_detail,
    conflicts_out,
)
from reflection.decisions import Decision, Note
from reflection.models import ConflictKind, Status
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, page_of, paginate
from tenants.inputs import Input, Time
from tenants.rest.people import PersonOut
from tenants.rest.routing import Routes
from tenants.rls import tenant_transaction

routes = Routes("review", needs=access.require_reviewer)


class ConflictQuery(SubjectQuery):
    waiting: bool = Field(False, description="Only the queue: open, or awaiting a look")
    status: Status | None = None
    kind: ConflictKind | None = None
    assignee_id: UUID | None = None
    unassigned: bool = False


class Undoing(Remark):
    seen_at: Time | None = Field(None, description="A decision made after this time stands")


class Assignment(Input):
    assignee: UUID | None = Field(description="The id of one of /reviewers/, or null for nobody")


class NewNote(Input):
    note: Note


class _Assigned(BaseModel):
    assignee_id: UUID | None


class ConflictItem(_Assigned, ConflictOut):
    pass


class ConflictInFull(_Assigned, ConflictDetail):
    pass


@routes.get("conflicts/")
def list_conflicts(actor: Actor, query: ConflictQuery) -> Page[ConflictItem]:
    exact = query.model_dump(include={"status", "kind", "assignee_id"}, exclude_none=True)
    rows = access.queue(actor) if query.waiting else access.conflicts(actor)
    rows = rows.filter(query.about(actor), **exact).select_related("subject")
    page, cursor = page_of(rows.filter(assignee=None) if query.unassigned else rows, query)
    results = [
        ConflictItem(**dict(out), assignee_id=conflict.assignee_id)
        for conflict, out in zip(page, conflicts_out(page), strict=True)
    ]
    return Page(results=results, next=cursor)


@routes.get("conflicts/<uuid:conflict_id>/")
def get_conflict(actor: Actor, conflict_id: UUID) -> ConflictInFull:
    """With its memories, the outcomes that may be chosen, and its history and notes."""
    with tenant_transaction(actor.tenant.id):
        conflict = access.conflict_for(actor, conflict_id)
        note_shown(actor, conflict.memory_ids)
        return ConflictInFull(
            **dict(conflict_detail(actor, conflict)), assignee_id=conflict.assignee_id
        )


@routes.post("conflicts/<uuid:conflict_id>/resolve/", opens_own_transactions=True)
def resolve_conflict(actor: Actor, conflict_id: UUID, body: Decision) -> ConflictInFull:
    """One that is decided already gets 409, which says by whom."""
    return get_conflict(actor, decide.resolve(conflict_id, body, actor=actor).id)


@routes.post("conflicts/<uuid:conflict_id>/undo/", opens_own_transactions=True)
def undo_decision(actor: Actor, conflict_id: UUID, body: Undoing) -> ConflictInFull:
    """Take back a decision or an automatic supersession. The conflict is then open."""
    seen_at = actor.tenant.instant(body.seen_at, field="seen_at")
    decide.undo(conflict_id, note=body.note, seen_at=seen_at, actor=actor)
    return get_conflict(actor, conflict_id)


@routes.post("conflicts/<uuid:conflict_id>/assign/")
def assign_conflict(actor: Actor, conflict_id: UUID, body: Assignment) -> ConflictInFull:
    return get_conflict(actor, decide.assign(conflict_id, body.assignee, actor=actor).id)


@routes.post("conflicts/<uuid:conflict_id>/notes/", status=201)
def add_note(actor: Actor, conflict_id: UUID, body: NewNote) -> ConflictInFull:
    """Agents never see it."""
    decide.add_note(conflict_id, body.note, actor=actor)
    return get_conflict(actor, conflict_id)


@routes.get("reviewers/")
def list_reviewers(actor: Actor, query: PageQuery) -> Page[PersonOut]:
    """Those to whom a conflict can be assigned."""
    return paginate(access.reviewers(actor).select_related("person"), query, PersonOut.of)
