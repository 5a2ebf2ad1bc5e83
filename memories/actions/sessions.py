from collections.abc import Iterable, Sequence
from uuid import UUID

from memories.models import Kind, Memory, Session
from tenants import clock, sql
from tenants.actors import Actor
from tenants.ids import new_id

# The update changes nothing, but locks the row: a session's writers take turns.
_OPEN = """
    INSERT INTO memories_session
        (id, tenant_id, created_at, space_id, subject_id, name, next_position, speakers)
    VALUES (%s, %s, %s, %s, %s, %s, 0, '{}')
    ON CONFLICT (space_id, subject_id, name)
    DO UPDATE SET next_position = memories_session.next_position
    RETURNING id, next_position, speakers
"""


def open_session(name: str, space_id: UUID, subject_id: UUID | None, *, actor: Actor) -> Session:
    """The session, made if it is new, and locked until the transaction ends."""
    [(session_id, next_position, speakers)] = sql.rows(
        _OPEN, [new_id(), actor.tenant.id, clock.now(), space_id, subject_id, name]
    )
    return Session(
        id=session_id, subject_id=subject_id, next_position=next_position, speakers=speakers
    )


def append(session: Session, messages: Sequence[Memory]) -> None:
    """Give messages the next places in a locked session. The caller saves them."""
    for position, message in enumerate(messages, session.next_position):
        message.session_id, message.position = session.id, position
        message.subject_id = session.subject_id
    session.next_position += len(messages)
    names = {message.speaker for message in messages if message.speaker}
    session.speakers = sorted(names.union(session.speakers))
    Session.objects.filter(id=session.id).update(
        next_position=session.next_position, speakers=session.speakers
    )


def tidy(session_ids: Iterable[UUID | None]) -> None:
    """After messages have left: forget speakers who are gone, and sessions that are empty."""
    sessions = Session.objects.filter(id__in=[each for each in session_ids if each])
    for session in sessions.order_by("id").select_for_update():
        names = set(
            session.memories.filter(kind=Kind.MESSAGE).values_list("speaker", flat=True).distinct()
        )
        if names:
            session.speakers = sorted(names - {""})
            session.save(update_fields=["speakers"])
        else:
            # What is left has sources elsewhere, or was corrected, and outlives the session.
            session.memories.update(session=None)
            session.delete()
