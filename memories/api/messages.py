from collections.abc import Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, Min, QuerySet, Sum
from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from memories import access
from memories.actions import messages
from memories.api.memories import memory_page
from memories.inputs import NewMessages
from memories.models import Kind, Memory, State
from memories.records import MemoryRecord
from tenants.access import about, require, space_for, subject_named
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, page_of
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.errors import NotFound
from tenants.idempotency import Answer
from tenants.inputs import Identifier, Name, SubjectChoice
from tenants.models import Capability, Permission, Scope
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["messages"])


class MessagesOut(BaseModel):
    ids: list[UUID] = Field(description="In the order given")
    job_id: UUID | None = Field(description="Succeeds once their facts can be read")
    created: int = Field(description="How many were new, by `external_id`")
    degraded: list[str] = Field(description="`vectors` if they are found by keyword only, for now")


class SessionQuery(SubjectChoice, PageQuery):
    pass


class TranscriptQuery(SessionQuery):
    scope: Scope | None = None
    group: Name | None = None


class SessionOut(BaseModel):
    session_id: str
    user_id: str | None
    user_group: str | None
    scope: Scope
    group: str | None
    message_count: int = 0
    token_count: int = 0
    summary: str | None = Field(description="Of its older turns, once it has passed the budget")
    first_message_at: datetime | None = None
    last_message_at: datetime | None = None
    created_at: datetime


def _turns(actor: Actor) -> QuerySet[Memory]:
    return access.memories(actor).filter(kind=Kind.MESSAGE).exclude(state=State.CLEARED)


@router.post("/messages", response={201: MessagesOut}, openapi_extra=WRITES_ONCE)
def add_messages(request: Request, body: NewMessages) -> HttpResponse:
    """Append messages to a session. They can be searched when this returns."""
    prepared = messages.prepare(body, actor=request.auth)

    def write() -> Answer:
        stored = messages.store(prepared, actor=request.auth)
        out = MessagesOut(
            ids=stored.ids,
            job_id=stored.job_id,
            created=stored.created,
            degraded=["vectors"] if stored.vectors_pending else [],
        )
        return answer(out, 201, about=[stored.subject_id])

    return write_once(request, write)


@router.get("/sessions", response=Page[SessionOut])
def list_sessions(request: Request, query: Query[SessionQuery]) -> HttpResponse:
    """The sessions of exactly this subject, newest first."""
    actor = request.auth
    require(actor, Capability.READ)
    subject = subject_named(actor, query)
    with tenant_transaction(actor.tenant.id):
        sessions, cursor = page_of(access.sessions(actor).filter(about(subject)), query)
        turns = _turns(actor).filter(session__in=sessions)
        totals: dict[UUID, Mapping[str, Any]] = {
            row["session"]: row
            for row in turns.values("session").annotate(
                message_count=Count("id"),
                token_count=Sum("tokens"),
                first_message_at=Min("occurred_at"),
                last_message_at=Max("occurred_at"),
            )
        }
        rolling = access.rolling_summaries(actor).filter(session__in=sessions)
        summaries = dict(rolling.values_list("session", "content"))
    results = [
        SessionOut(
            session_id=session.name,
            user_id=actor.pin.user_id if actor.pin else query.user_id,
            user_group=query.user_group,
            scope=actor.space(session.space_id).scope,
            group=actor.space(session.space_id).group,
            summary=summaries.get(session.id),
            created_at=session.created_at,
            **totals.get(session.id, {}),
        )
        for session in sessions
    ]
    return respond(Page(results=results, next=cursor))


@router.get("/sessions/{text:session_id}/messages", response=Page[MemoryRecord])
def list_session_messages(
    request: Request, session_id: Identifier, query: Query[TranscriptQuery]
) -> HttpResponse:
    """A session's messages in order. If several spaces use the name, `scope` picks one."""
    actor = request.auth
    require(actor, Capability.READ)
    sessions = access.sessions(actor).filter(about(subject_named(actor, query)), name=session_id)
    if query.scope or query.group:
        space = space_for(actor, query.scope or Scope.GROUP, query.group, Permission.READ)
        sessions = sessions.filter(space=space.id)
    with tenant_transaction(actor.tenant.id):
        session_ids = list(sessions.values_list("id", flat=True))
        if not session_ids:
            raise NotFound("There is no such session. Give the user_id that it was stored with.")
        rows = _turns(actor).filter(session__in=session_ids)
        return memory_page(actor, rows, query, order=("session_id", "position"))
