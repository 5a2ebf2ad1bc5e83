"""What writes do to a memory's forgetting curve. The caller holds the lock, and saves."""

from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from memories import retention
from memories.actions.drafts import DEFAULT_IMPORTANCE
from memories.extraction.contract import Statement
from memories.models import Kind, Memory, MemorySource, State
from tenants import clock
from tenants.errors import Conflict

FIELDS = ["state", "stability", "last_used_at", "use_count", "assess_at"]


def refuse_tombstone(memory: Memory) -> None:
    if memory.state == State.CLEARED:
        raise Conflict("This memory was cleared, and its text is gone. Add it as a new memory.")


def start_of(memory: Memory) -> float:
    return retention.initial_stability(
        memory.kind, memory.importance, recurs=bool(memory.recurrence)
    )


def use(memory: Memory, at: datetime, evidence: float) -> None:
    memory.stability = retention.after_use(
        memory.stability, at - memory.last_used_at, evidence=evidence, earlier_uses=memory.use_count
    )
    memory.use_count += 1
    restart(memory, at)


def restart(memory: Memory, at: datetime) -> None:
    memory.last_used_at = max(memory.last_used_at, at)
    memory.state, memory.assess_at = State.ACTIVE, clock.now()


def rebase(memory: Memory, old_start: float) -> None:
    """After a change of kind or importance. `old_start` is what `start_of` gave before it."""
    if (start := start_of(memory)) != old_start:
        memory.stability = retention.rebased(memory.stability, old=old_start, new=start)


def judge(memory: Memory, statements: Sequence[Statement]) -> None:
    """Where the caller left kind or importance at its default, the extractor's view sets S.

    A text lasts as long as the most lasting thing that it says.
    """
    judged = max(
        (
            retention.initial_stability(
                each.kind if memory.kind == Kind.FACT else memory.kind,
                each.importance if memory.importance == DEFAULT_IMPORTANCE else memory.importance,
                recurs=bool(each.recurrence),
            )
            for each in statements
        ),
        default=start_of(memory),
    )
    if memory.version == 1:
        # Read for the first time, so all that it has beyond its start came from use.
        start = retention.initial_stability(memory.kind, memory.importance)
        memory.stability = retention.bounded(judged * (memory.stability / start))
    else:
        memory.stability = max(judged, memory.stability) if memory.use_count else judged
    memory.assess_at = clock.now()


def release_sources(memory_ids: Collection[UUID]) -> None:
    """Before these go or change: a source that is kept only for their sake is due again."""
    sources = MemorySource.objects.filter(memory__in=memory_ids).values_list("source", flat=True)
    if source_ids := list(sources):
        Memory.objects.filter(id__in=source_ids, state=State.DECAYED).update(assess_at=clock.now())
