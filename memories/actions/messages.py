"""Adding messages, in two steps, since no transaction may stay open across a model call."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from memories import access, bulk, index
from memories.actions import curves, requests, sessions
from memories.actions.drafts import draft
from memories.encoding import Encoded, encode
from memories.inputs import NewMessage, NewMessages
from memories.models import Kind, Memory, Role, Session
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


@dataclass(frozen=True)
class Appended:
    session: Session
    ids: list[UUID]
    fresh: list[tuple[Memory, Encoded]]


def draft_message(
    new: NewMessage, to: access.Destination, *, extract: bool, after: Memory | None, actor: Actor
) -> Memory:
    """`after` is the turn before it, if that is not saved yet either."""
    new = actor.tenant.redaction.of_input(new)
    message = draft(
        new.content, Kind.MESSAGE, space=to.space, occurred_at=new.occurred_at, actor=actor
    )
    message.role, message.speaker = new.role, new.name or ""
    message.external_id, message.metadata = new.external_id, new.metadata
    message.extract = extract
    if message.role == Role.USER and not extract:
        curves.judge_message(message, after)
    return message


def prepare(new: NewMessages, *, actor: Actor) -> Prepared:
    to = access.destination(actor, new, new)
    messages: list[Memory] = []
    for number, each in enumerate(new.messages):
        last = messages[-1] if messages else None
        with item_of("messages", number):
            messages.append(draft_message(each, to, extract=new.extract, after=last, actor=actor))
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
        known = {name for _, name in _known(Q(session=session.values("id")[:1]), messages)}
    return {number for number, message in enumerate(messages) if message.external_id in known}


def _known(in_sessions: Q, messages: list[Memory]) -> dict[tuple[UUID | None, str | None], UUID]:
    """The ids of those that are stored, by session and `external_id`."""
    wanted = [message.external_id for message in messages if message.external_id]
    stored = Memory.objects.filter(in_sessions, external_id__in=wanted)
    rows = stored.values_list("session", "external_id", "id")
    return {(session_id, name): memory_id for session_id, name, memory_id in rows}


def store(prepared: Prepared, *, actor: Actor) -> Stored:
    """Append to the session. A message whose `external_id` is there already keeps its first id."""
    with tenant_transaction(actor.tenant.id):
        [added] = append([prepared], actor=actor)
        messages = [message for message, _ in added.fresh]
        started = requests.request_analysis(messages, actor=actor)
    pending = not all(encoded.is_complete for _, encoded in added.fresh)
    job_id = started[-1].id if started else None
    return Stored(added.ids, len(messages), added.session.subject_id, job_id, pending)


def append(batches: Sequence[Prepared], *, actor: Actor) -> list[Appended]:
    """Write one batch for each session, in the open transaction. It asks for no analysis."""
    opened = _open_sessions(batches, actor)
    in_sessions = Q(session__in=[session.id for session in opened])
    known = _known(in_sessions, [message for batch in batches for message in batch.messages])
    outcomes = []
    for batch, session in zip(batches, opened, strict=True):
        added = Appended(session, [], [])
        for message, encoded in zip(batch.messages, batch.encoded, strict=True):
            key = (session.id, message.external_id)
            added.ids.append(known.setdefault(key, message.id) if key[1] else message.id)
            if added.ids[-1] == message.id:
                added.fresh.append((message, encoded))
        if added.fresh:
            sessions.append(session, [message for message, _ in added.fresh])
        outcomes.append(added)
    fresh = [entry for added in outcomes for entry in added.fresh]
    bulk.insert([message for message, _ in fresh])
    index.add(actor, fresh)
    for added in outcomes:
        if ids := [message.id for message, _ in added.fresh]:
            audit.record(actor, "messages.added", added.session.id, ids=ids)
    return outcomes


def _open_sessions(batches: Sequence[Prepared], actor: Actor) -> list[Session]:
    named = subjects.ensure_each((batch.to.subject for batch in batches), actor=actor)
    keys = []
    for batch in batches:
        subject = named[batch.to.subject]
        keys.append((batch.session_name, batch.to.space.id, subject.id if subject else None))
    # One order for all writers, so that two cannot wait for each other.
    opened = {key: sessions.open_session(*key, actor=actor) for key in sorted(keys, key=repr)}
    return [opened[key] for key in keys]
