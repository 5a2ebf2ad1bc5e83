"""Crediting memories with their use in searches, in a way that feedback can take back."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from uuid import UUID

from graph.actions import supports
from memories.models import Memory
from reflection.actions import use
from reflection.lessons import Credit, Mark
from reflection.models import Valuation
from tenants import clock
from tenants.actors import Actor

_COUNTED = {Mark.APPEARED: "appeared", Mark.HELPFUL: "helpful", Mark.UNHELPFUL: "unhelpful"}


@dataclass(frozen=True, slots=True)
class Change:
    """A search's credit to a locked memory, which `apply` fills in, and the one it replaces."""

    memory: Memory
    at: datetime
    credit: Credit
    replaces: Credit | None


def apply(changes: Sequence[Change], *, actor: Actor) -> None:
    by_memory = defaultdict(list)
    for change in changes:
        by_memory[change.memory.id].append(change)
    # Each memory once in a round, so that what each use gave can be seen.
    for one_each in zip_longest(*by_memory.values()):
        _round([change for change in one_each if change], actor)
    revised = {change.memory.id: change.memory for change in changes if change.replaces}
    for memory in revised.values():
        memory.assess_at = clock.now()
    fields = ["stability", "last_used_at", "use_count", "assess_at"]
    Memory.objects.bulk_update(revised.values(), fields)
    _count(changes, actor)
    evidence = {key: sum(map(_added_evidence, each)) for key, each in by_memory.items()}
    supports.follow_use(evidence, actor=actor)


def _added_evidence(change: Change) -> float:
    return change.credit.mark.evidence - (change.replaces.mark.evidence if change.replaces else 0)


def _round(changes: Sequence[Change], actor: Actor) -> None:
    later_uses = [_take_back(change) for change in changes]
    uses = [change for change in changes if change.credit.mark.evidence]
    before = [copy(change.memory) for change in uses]
    use.record([(each.memory, each.at, each.credit.mark.evidence) for each in uses], actor=actor)
    for change, was in zip(uses, before, strict=True):
        if change.memory.use_count > was.use_count:
            change.credit.gain = change.memory.stability / was.stability
            change.credit.used_before = was.last_used_at
            change.credit.use_count = change.memory.use_count
    for change, later_use in zip(changes, later_uses, strict=True):
        if later_use:
            change.memory.last_used_at, change.credit.use_count = later_use, None


def _take_back(change: Change) -> datetime | None:
    """Put the memory as it was before this search, and give any later use, which must stand."""
    memory, given = change.memory, change.replaces
    if given is None or given.used_before is None:
        return None
    was_last = memory.use_count == given.use_count and memory.last_used_at <= change.at
    later_use = None if was_last else memory.last_used_at
    memory.stability /= given.gain
    memory.use_count = max(memory.use_count - 1, 0)
    memory.last_used_at = given.used_before
    return later_use


def _count(changes: Sequence[Change], actor: Actor) -> None:
    counts: defaultdict[UUID, Counter[Mark]] = defaultdict(Counter)
    for change in changes:
        counts[change.memory.id][change.credit.mark] += 1
        if change.replaces:
            counts[change.memory.id][change.replaces.mark] -= 1
    used = {change.memory.id for change in changes if _added_evidence(change) > 0}
    rows = {row.memory_id: row for row in Valuation.objects.filter(memory__in=counts)}
    for memory_id, counted in counts.items():
        row = rows.setdefault(memory_id, Valuation(tenant_id=actor.tenant.id, memory_id=memory_id))
        for mark, field in _COUNTED.items():
            setattr(row, field, getattr(row, field) + counted[mark])
        row.has_news = True
        row.was_used |= memory_id in used
    Valuation.objects.bulk_create(
        rows.values(),
        update_conflicts=True,
        unique_fields=["memory"],
        update_fields=[*_COUNTED.values(), "has_news", "was_used"],
    )
