"""Value assessment: what has proved its worth lasts longer, and what was no help fades sooner."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db.models import Q

from graph.models import Association
from graph.strength import Bond
from memories.models import Memory, State
from reflection import worth
from reflection.access.forgetting import policy
from reflection.actions import tally
from reflection.models import Step, StepKind, Valuation
from tenants import clock
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.rls import tenant_transaction

_BATCH = 200


def advance(actor: Actor) -> bool:
    """One batch of memories with news. Says whether there was any."""
    with tenant_transaction(actor.tenant.id):
        return policy(actor).learning and _assess(actor)


def _assess(actor: Actor) -> bool:
    waiting = Valuation.objects.filter(tenant=actor.tenant.id, has_news=True)
    about = dict(waiting.order_by("memory").values_list("memory", "memory__subject")[:_BATCH])
    if not about:
        return False
    standing = subjects.hold(set(about.values()))
    locked = Memory.objects.filter(id__in=about).order_by("id").select_for_update(no_key=True)
    memories = {memory.id: memory for memory in locked.defer("content")}
    # Read again, now that the locks have made a second worker wait.
    valuations = list(waiting.filter(memory__in=about))
    association = _association_totals(about)
    steps = []
    for valuation in valuations:
        memory = memories[valuation.memory_id]
        is_live = memory.subject_id in standing and memory.state != State.CLEARED
        if is_live and (step := _revalue(valuation, memory, association[memory.id])):
            steps.append(step)
    Valuation.objects.filter(memory__in=about).update(has_news=False, was_used=False)
    changed = {step.memory_id for step in steps}
    Memory.objects.bulk_update([memories[each] for each in changed], ["stability", "assess_at"])
    Step.objects.bulk_create(steps)
    reinforced = sum(step.after["level"] > step.before["level"] for step in steps)
    tally.add(actor, reinforced=reinforced, weakened=len(steps) - reinforced)
    return True


def _association_totals(memory_ids: Collection[UUID]) -> defaultdict[UUID, float]:
    now = clock.now()
    totals: defaultdict[UUID, float] = defaultdict(float)
    rows = Association.objects.filter(Q(first__in=memory_ids) | Q(second__in=memory_ids))
    columns = ("first", "second", "strength", "strengthened_at", "co_recalls", "potentiated")
    for first, second, *bond in rows.values_list(*columns):
        strength = Bond(*bond).strength_at(now)
        totals[first] += strength
        totals[second] += strength
    return totals


def _revalue(valuation: Valuation, memory: Memory, association: float) -> Step | None:
    record = worth.Record(valuation.appeared, valuation.helpful, valuation.unhelpful, association)
    was, level = valuation.level, worth.level(record)
    # Retention never rises without use.
    if level == was or (level > was and not valuation.was_used):
        return None
    before = memory.stability
    memory.stability = worth.restabilised(before, valuation.factor, was=was, now=level)
    memory.assess_at = clock.now()
    valuation.level = level
    valuation.factor *= memory.stability / before
    valuation.save(update_fields=["level", "factor"])
    if memory.stability == before:
        return None
    return Step(
        tenant_id=memory.tenant_id,
        memory=memory,
        kind=StepKind.VALUE,
        reason=f"{'Reinforced' if level > was else 'Weakened'}. {worth.reason(record)}",
        before={"stability": before, "level": was},
        after={"stability": memory.stability, "level": level},
    )


def undo(step: Step, memory: Memory, actor: Actor) -> None:
    """Use since then still counts. The level stays, so the same step is not taken again."""
    if memory.state == State.CLEARED:
        raise Conflict("This memory has been cleared since, so nothing can be undone.")
    before, after = step.before["stability"], step.after["stability"]
    memory.stability = before * (memory.stability / after)
    memory.assess_at = clock.now()
    memory.save(update_fields=["stability", "assess_at"])
    for valuation in Valuation.objects.filter(memory=memory):
        valuation.factor *= before / after
        valuation.save(update_fields=["factor"])
