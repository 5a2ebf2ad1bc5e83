"""Adding messages, in two steps, since no transaction may stay open across a model call."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from memories import access, index
from memories.actions import curves, requests, sessions
from memories.actions.drafts import draft
from memories.encoding import Encoded, encode
from memories.inputs import NewMessages
from memories.models import Kind, Memory, Role
from tenants import audit
from tenants.access import about
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import item_of
from tenants.rls import tenant_transaction


@dataclass(frozen=True)
class Prepared:
    session_name: str
    to: access.Destination
    messages: list[Memory]
    encoded: list[Encoded]


@dataclass(frozen=True)
class Stored:
    ids: list[UUID]
    created: int
    subject_id: UUID | None
    job_id: UUID | None
    vectors_pending: bool


def prepare(new: NewMessages, *, actor: Actor) -> Prepared:
    to = access.destination(actor, new, new)
    messages: list[Memory] = []
    for number, each in enumerate(new.messages):
        with item_of("messages", number):
            message = draft(
                each.content,
                Kind.MESSAGE,
                space=to.space,
                occurred_at=each.occurred_at,
                actor=actor,
            )
        message.role, message.speaker = each.role, each.name or ""
        message.external_id, message.metadata = each.external_id, each.metadata
        message.extract = new.extract
        if message.role == Role.USER and not new.extract:
            curves.judge_message(message, messages[-1] if messages else None)
        messages.append(message)
    encoded = encode(
        actor.tenant.embedder,
        [message.content for message in messages],
        skip=_sent_before(messages, new.session_id, to, actor),
    )
    return Prepared(new.session_id, to, messages, encoded)


def _sent_before(
    messages: list[Memory], session_name: str, to: access.Destination, actor: Actor
) -> set[int]:
    """Many clients send the whole conversation on each turn, and need not wait for it twice."""
    if not any(message.external_id for message in messages):
        return set()
    session = access.sessions(actor).filter(about(to.subject), space=to.space.id, name=session_name)
    with tenant_transaction(actor.tenant.id):
        known = _ids_by_external_id(Q(session=session.values("id")[:1]), messages)
    return {number for number, message in enumerate(messages) if message.external_id in known}


def _ids_by_external_id(in_session: Q, messages: list[Memory]) -> dict[str | None, UUID]:
    wanted = [message.external_id for message in messages if message.external_id]
    stored = Memory.objects.filter(in_session, external_id__in=wanted)
    return dict(stored.values_list("external_id", "id"))


def store(prepared: Prepared, *, actor: Actor) -> Stored:
    """Append to the session. A message whose `external_id` is there already keeps its first id."""
    with tenant_transaction(actor.tenant.id):
        subject = subjects.ensure(prepared.to.subject, actor=actor)
        session = sessions.open_session(
            prepared.session_name,
            prepared.to.space.id,
            subject.id if subject else None,
            actor=actor,
        )
        known = _ids_by_external_id(Q(session=session.id), prepared.messages)
        ids, fresh, job_id = [], [], None
        for message, encoded in zip(prepared.messages, prepared.encoded, strict=True):
            external_id = message.external_id
            ids.append(known.setdefault(external_id, message.id) if external_id else message.id)
            if ids[-1] == message.id:
                fresh.append((message, encoded))
        if fresh:
            messages = [message for message, _ in fresh]
            sessions.append(session, messages)
            Memory.objects.bulk_create(messages)
            index.add(actor, fresh)
            audit.record(actor, "messages.added", session.id, ids=[each.id for each in messages])
            for job in requests.request_analysis(messages, actor=actor):
                job_id = job.id
    pending = not all(encoded.is_complete for _, encoded in fresh)
    return Stored(ids, len(fresh), session.subject_id, job_id, pending)
