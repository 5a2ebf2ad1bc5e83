from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from memories import records
from memories.access import memory_for
from memories.records import MemoryRecord
from reflection.access import conflicts as access
from reflection.access.conflicts import statings
from reflection.actions import consensus, decide
from reflection.decisions import Decision, Note
from reflection.models import Conflict, ConflictKind, EntryKind, Outcome, Status, Vote
from tenants.access import about, require, subject_named
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, page_of, paginate
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.errors import Invalid
from tenants.idempotency import Answer
from tenants.inputs import Input, SubjectChoice
from tenants.models import Capability, Permission, SubjectKind
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["reflection"])


class ConflictQuery(SubjectChoice, PageQuery):
    status: Status | None = None
    kind: ConflictKind | None = None
    all_users: bool = Field(False, description="Needs the admin capability")


class Remark(Input):
    note: Note = Field("", description="Why")


_NO_REMARK = Remark()


class ConflictOut(BaseModel):
    id: UUID
    status: Status
    memory_ids: list[UUID] = Field(description="The earlier and the later, or the one challenged")
    message_ids: list[UUID] = Field(description="The messages from which those were drawn")
    reason: str
    kind: ConflictKind
    rule: str | None
    user_id: str | None
    user_group: str | None
    suggested: Outcome | None
    awaits_look: bool = Field(description="Superseded by itself, and not confirmed or undone yet")
    outcome: Outcome | None
    decided_by: str | None
    decided_at: datetime | None
    note: str | None
    written_id: UUID | None = Field(description="The memory that a merge or a correction wrote")
    created_at: datetime


class EntryOut(BaseModel):
    kind: EntryKind
    author: str
    outcome: Outcome | None
    note: str | None = Field(description="That of a challenge is shown only to its author")
    created_at: datetime


class ConflictDetail(ConflictOut):
    memories: list[MemoryRecord]
    outcomes: list[Outcome] = Field(description="Those that may be chosen")
    history: list[EntryOut]


class VoteOut(BaseModel):
    agent: str
    confirms: bool
    created_at: datetime


def conflicts_out(conflicts: Sequence[Conflict]) -> list[ConflictOut]:
    sides = [side for conflict in conflicts for side in conflict.memory_ids]
    links = statings().filter(memory__in=sides).order_by("source")
    messages = defaultdict(list)
    for memory_id, message_id in links.values_list("memory", "source"):
        messages[memory_id].append(message_id)
    return [
        _one(each, [message for side in each.memory_ids for message in messages[side]])
        for each in conflicts
    ]


def _one(conflict: Conflict, message_ids: list[UUID]) -> ConflictOut:
    names = {conflict.subject.kind: conflict.subject.name} if conflict.subject else {}
    optional = ("rule", "suggested", "outcome", "decided_by", "note")
    return ConflictOut.model_validate(
        vars(conflict)
        | {name: getattr(conflict, name) or None for name in optional}
        | {
            "memory_ids": conflict.memory_ids,
            "message_ids": list(dict.fromkeys(message_ids)),
            "user_id": names.get(SubjectKind.USER),
            "user_group": names.get(SubjectKind.GROUP),
        }
    )


def conflict_detail(actor: Actor, conflict: Conflict) -> ConflictDetail:
    history = [
        EntryOut(
            kind=EntryKind(entry.kind),
            author=entry.author,
            outcome=Outcome(entry.outcome) if entry.outcome else None,
            note=(entry.note or None) if access.reads_note(actor, entry) else None,
            created_at=entry.created_at,
        )
        for entry in access.entries(actor, conflict)
    ]
    return ConflictDetail(
        **dict(conflicts_out([conflict])[0]),
        memories=records.load(actor, conflict.memory_ids),
        outcomes=list(conflict.outcomes),
        history=history,
    )


@router.get("/conflicts", response=Page[ConflictOut])
def list_conflicts(request: Request, query: Query[ConflictQuery]) -> HttpResponse:
    """The conflicts about exactly this subject whose every side you may read, newest first."""
    actor = request.auth
    require(actor, Capability.READ)
    rows = access.conflicts(actor).select_related("subject")
    rows = rows.filter(**query.model_dump(include={"status", "kind"}, exclude_none=True))
    if query.all_users:
        require(actor, Capability.ADMIN)
        if query.user_id is not None or query.user_group is not None:
            raise Invalid("Goes with no user_id or user_group. Remove one.", field="all_users")
    else:
        rows = rows.filter(about(subject_named(actor, query)))
    with tenant_transaction(actor.tenant.id):
        page, cursor = page_of(rows, query)
        return respond(Page(results=conflicts_out(page), next=cursor))


@router.get("/conflicts/{conflict_id}", response=ConflictDetail)
def get_conflict(request: Request, conflict_id: UUID) -> HttpResponse:
    actor = request.auth
    require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        return respond(conflict_detail(actor, access.conflict_for(actor, conflict_id)))


@router.post("/conflicts/{conflict_id}/resolve", response=ConflictDetail, openapi_extra=WRITES_ONCE)
def resolve_conflict(request: Request, conflict_id: UUID, body: Decision) -> HttpResponse:
    """Decide a conflict within one space that you may write to. It needs `admin`."""
    actor = request.auth
    encoded = decide.prepare(body, actor=actor)

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            conflict = decide.resolve(conflict_id, body, encoded=encoded, actor=actor)
            return answer(conflict_detail(actor, conflict), 200, about=[conflict.subject_id])

    return write_once(request, write)


@router.post("/conflicts/{conflict_id}/undo", response=ConflictDetail, openapi_extra=WRITES_ONCE)
def undo_conflict(request: Request, conflict_id: UUID, body: Remark = _NO_REMARK) -> HttpResponse:
    """Take back a decision or an automatic supersession. The conflict is then open."""
    actor = request.auth

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            conflict = decide.undo(conflict_id, note=body.note, actor=actor)
            return answer(conflict_detail(actor, conflict), 200, about=[conflict.subject_id])

    return write_once(request, write)


def _vote(request: Request, memory_id: UUID, *, confirms: bool, note: str = "") -> HttpResponse:
    actor = request.auth

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            memory = consensus.vote(memory_id, confirms=confirms, note=note, actor=actor)
            return answer(records.load(actor, [memory.id])[0], 200, about=[memory.subject_id])

    # A confirmation reads no body, so none makes a request differ from another.
    return write_once(request, write, body="null" if confirms else None)


@router.post("/memories/{memory_id}/confirm", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def confirm_memory(request: Request, memory_id: UUID) -> HttpResponse:
    """Vouch for a shared or group memory. Each agent but its author raises its `confidence`."""
    return _vote(request, memory_id, confirms=True)


@router.post("/memories/{memory_id}/dispute", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def dispute_memory(request: Request, memory_id: UUID, body: Remark = _NO_REMARK) -> HttpResponse:
    """Open a review of a shared or group memory, or join the one that is open."""
    return _vote(request, memory_id, confirms=False, note=body.note)


@router.get("/memories/{memory_id}/votes", response=Page[VoteOut])
def list_votes(request: Request, memory_id: UUID, query: Query[PageQuery]) -> HttpResponse:
    """Each agent's standing vote."""
    actor = request.auth
    require(actor, Capability.READ)

    def present(vote: Vote) -> VoteOut:
        return VoteOut(agent=vote.agent.name, confirms=vote.confirms, created_at=vote.created_at)

    with tenant_transaction(actor.tenant.id):
        votes = access.votes(actor, memory_for(actor, memory_id, Permission.READ))
        return respond(paginate(votes.select_related("agent"), query, present))
