"""What a person who stands in for an agent leaves behind: audit rows, and the turns of a chat."""

from collections.abc import Sequence
from uuid import UUID

from memories import access
from memories.actions import messages, reading
from memories.inputs import NewMessage, NewMessages
from memories.models import Role
from tenants import audit, limits
from tenants.actions import subjects
from tenants.inputs import checked
from tenants.rls import tenant_transaction
from tenants.stand_in import StandIn

# On every turn, so that what a trial left among an end user's memories can be found.
MARK = {"playground": True}


def record_recall(recall_id: UUID, shown: Sequence[UUID], *, actor: StandIn) -> None:
    with tenant_transaction(actor.tenant.id):
        audit.record(actor, "playground.searched", recall_id, agent=actor.agent_id)
        read = access.memories(actor).filter(id__in=shown).only("space")
        reading.record(list(read), actor=actor)


def store_question(turn: NewMessages, *, actor: StandIn) -> messages.Stored:
    prepared = messages.prepare(turn, actor=actor)
    with tenant_transaction(actor.tenant.id):
        stored = messages.store(prepared, actor=actor)
        audit.record(actor, "playground.chatted", stored.ids[0], agent=actor.agent_id)
    return stored


def store_reply(
    text: str, turn: NewMessages, subject_id: UUID | None, *, is_whole: bool, actor: StandIn
) -> messages.Stored | None:
    """Nothing is stored for an end user who was erased while the model wrote."""
    metadata = MARK if is_whole else MARK | {"incomplete": True}
    content = text.replace("\0", "")[: limits.CONTENT_CHARACTERS]
    reply = checked(NewMessage, {"role": Role.ASSISTANT, "content": content, "metadata": metadata})
    # Half a sentence may say the opposite of the whole, so no fact is drawn from it.
    changes = {"messages": [reply], "extract": is_whole}
    prepared = messages.prepare(turn.model_copy(update=changes), actor=actor)
    with tenant_transaction(actor.tenant.id):
        if subject_id not in subjects.hold([subject_id]):
            return None
        return messages.store(prepared, actor=actor)
