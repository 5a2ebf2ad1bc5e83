from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from graph.models import Association
from memories import access
from memories.models import Kind, Memory, MemorySource, Recall, State
from memories.models.memory import STATEMENT_KINDS
from tenants.access import not_being_erased, one
from tenants.actors import Actor


def own_recalls(actor: Actor) -> QuerySet[Recall]:
    """The searches that this agent made, within the key's pin."""
    if actor.agent_id is None:
        return Recall.objects.none()
    rows = Recall.objects.filter(not_being_erased(), tenant=actor.tenant.id, agent=actor.agent_id)
    return rows.filter(subject=actor.pin.subject_id) if actor.pin else rows


def own_recall(actor: Actor, recall_id: UUID, *, lock: bool = False) -> Recall:
    rows = own_recalls(actor).filter(id=recall_id)
    if lock:
        rows = rows.select_for_update(of=["self"], no_key=True)
    return one(rows, "You have made no search with this id.", field="recall_id")


def results(actor: Actor, memory_ids: Collection[UUID]) -> QuerySet[Memory]:
    """Those of a search's results that the actor may still read."""
    rows = access.beside_results(actor).filter(not_being_erased(), id__in=memory_ids)
    return rows.exclude(state=State.CLEARED)


def facts_shown_with(
    actor: Actor, memory_ids: Collection[UUID], *, live: bool = True
) -> dict[UUID, list[UUID]]:
    """The facts of each message among these. A search with `as_of` shows past ones too."""
    links = MemorySource.objects.filter(source__in=memory_ids, source__kind=Kind.MESSAGE)
    linked = list(links.values_list("source", "memory"))
    facts = results(actor, {fact_id for _, fact_id in linked}).filter(kind__in=STATEMENT_KINDS)
    shown = set((access.holding(facts, None) if live else facts).values_list("id", flat=True))
    by_message = defaultdict(list)
    for message_id, fact_id in linked:
        if fact_id in shown:
            by_message[message_id].append(fact_id)
    return dict(by_message)


def associations(actor: Actor, memory: Memory) -> QuerySet[Association]:
    """Of a memory that the actor may read: those whose other end they may read too."""
    readable = access.memories(actor)
    return Association.objects.filter(
        Q(Exists(readable.filter(id=OuterRef("second"))), first=memory)
        | Q(Exists(readable.filter(id=OuterRef("first"))), second=memory)
    )
