"""Storing what was derived from memories, beside them and no more widely than they are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from memories import index
from memories.actions import curves
from memories.actions.drafts import draft
from memories.actions.remember import insert_or_find
from memories.encoding import Encoded
from memories.models import Kind, Memory, MemorySource
from memories.retention import REPEAT_EVIDENCE
from tenants import audit, clock
from tenants.actions import subjects
from tenants.actors import Actor


@dataclass(frozen=True)
class Derived:
    memory: Memory
    sources: Sequence[Memory]
    encoded: Encoded


def draft_from(
    sources: Sequence[Memory],
    content: str,
    kind: Kind,
    *,
    importance: float | None = None,
    actor: Actor,
) -> Memory:
    """A memory that is not saved yet, in its sources' space, about their subject."""
    last = sources[-1]
    memory = draft(
        content,
        kind,
        space=actor.space(last.space_id),
        occurred_at=last.said_at,
        importance=importance,
        actor=actor,
    )
    memory.subject_id, memory.agent_id = last.subject_id, last.agent_id
    memory.session_id, memory.origin = last.session_id, last.id
    memory.expires_at = earliest_expiry(source.expires_at for source in sources)
    memory.derived = memory.from_conversation = True
    memory.analysed_at = memory.created_at
    memory.fingerprint = memory.current_fingerprint()
    return memory


def earliest_expiry(expiries: Iterable[datetime | None]) -> datetime | None:
    return min(filter(None, expiries), default=None)


def lock_unchanged(memories: Sequence[Memory]) -> dict[UUID, Memory]:
    """Lock those that still stand as a job read them, and whose subject is not being erased."""
    standing = subjects.hold({memory.subject_id for memory in memories})
    read = {memory.id: _basis(memory) for memory in memories if memory.subject_id in standing}
    locked = Memory.objects.filter(id__in=read).order_by("id").select_for_update(no_key=True)
    return {memory.id: memory for memory in locked if _basis(memory) == read[memory.id]}


def _basis(memory: Memory) -> tuple[object, ...]:
    return memory.content, memory.space_id, memory.said_at, memory.utc_offset, memory.expires_at


def store(batch: Sequence[Derived], *, actor: Actor) -> None:
    """With the sources locked. What is said again gains a source, and is not stored twice."""
    if not batch:
        return
    stored = insert_or_find([each.memory for each in batch])
    fresh = [each for each, outcome in zip(batch, stored, strict=True) if outcome.is_new]
    index.add(actor, [(each.memory, each.encoded) for each in fresh])
    audit.record_each(actor, "memory.derived", [each.memory.id for each in fresh])
    links = []
    for each, outcome in zip(batch, stored, strict=True):
        # A statement that is already there does not depend on these turns.
        essential = outcome.is_new and (len(each.sources) > 1 or not each.memory.fingerprint)
        links += links_to(outcome.memory, each.sources, essential=essential)
        if not outcome.is_new:
            _said_again(outcome.memory, each.memory, actor)
    MemorySource.objects.bulk_create(links, ignore_conflicts=True)


def links_to(memory: Memory, sources: Iterable[Memory], *, essential: bool) -> list[MemorySource]:
    return [
        MemorySource(
            tenant_id=memory.tenant_id, memory=memory, source_id=source.id, essential=essential
        )
        for source in sources
    ]


def _said_again(memory: Memory, again: Memory, actor: Actor) -> None:
    memory.origin = memory.origin or again.origin
    memory.repeated_at = max(memory.last_said_at, again.occurred_at)
    curves.use(memory, clock.now(), REPEAT_EVIDENCE)
    if memory.derived:
        memory.stretch_over(again)
        memory.said_at = min(memory.said_at, again.said_at)
    memory.save()
    index.refresh(memory)
    audit.record(actor, "memory.repeated", memory.id)
