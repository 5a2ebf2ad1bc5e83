"""Putting memories in the tier and state that their curves call for, and undoing that."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import numpy as np

from memories import index
from memories.actions import curves as memory_curves
from memories.models import Memory, State, Tier
from reflection import fading
from reflection.access import forgetting as access
from reflection.actions import clear, rulings, tally
from reflection.actions.policy import lock_policy
from reflection.fading import DAY, HORIZON, Curves, Level, Stage, Timetable
from reflection.models import Policy, Step, StepKind
from tenants import audit, clock, sql
from tenants.access import within_reach
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.rls import tenant_transaction

# Larger batches were no quicker, and keep a writer waiting longer for its row.
BATCH = 500

_LOCK = """
    SELECT m.id FROM unnest(%s::uuid[]) AS wanted (id),
        LATERAL (SELECT id FROM memories_memory WHERE id = wanted.id FOR NO KEY UPDATE) AS m
"""
_SAVE = """
    UPDATE memories_memory AS m
    SET state = new.state, tier = new.tier, assess_at = to_timestamp(nullif(new.due, 'infinity'))
    FROM unnest(%s::uuid[], %s::text[], %s::text[], %s::float8[]) AS new (id, state, tier, due)
    WHERE m.id = new.id
"""
_COUNTED_AS = {Stage.ACTIVE: "woken", Stage.DORMANT: "dormant", Stage.DECAYED: "decayed"}


def advance(actor: Actor) -> bool:
    """Assess one batch: of what is due, or else of what a new policy has not reached yet."""
    with tenant_transaction(actor.tenant.id):
        policy = lock_policy(actor)
        rows = Memory.objects.filter(within_reach(actor)).values_list("id", "subject")
        batch = list(rows.filter(assess_at__lte=clock.now()).order_by("assess_at")[:BATCH])
        if not batch and policy.applied_up_to:
            batch = list(rows.filter(id__gt=policy.applied_up_to).order_by("id")[:BATCH])
            policy.applied_up_to = batch[-1][0] if batch else None
            policy.save(update_fields=["applied_up_to"])
        if not batch:
            return False
        standing = subjects.hold({subject_id for _, subject_id in batch})
        wanted = sorted(memory_id for memory_id, subject_id in batch if subject_id in standing)
        if locked := [memory_id for (memory_id,) in sql.rows(_LOCK, [wanted])]:
            _assess(locked, policy, actor)
    return True


def _assess(ids: Sequence[UUID], policy: Policy, actor: Actor) -> None:
    now = clock.now().timestamp()
    curves = access.curves_by_id(actor, ids)
    table = fading.timetable(curves, policy, fading.needed_until(curves, access.links_from(ids)))
    stages, due = table.stages(now), table.next_change(now)
    due[due > now + HORIZON] = np.inf
    ids = [access.id_of(each) for each in curves["id"].tolist()]
    rulings.drop_lapsed(ids, curves, table, policy)

    has_moved = stages != curves["stage"]
    differs = has_moved | (table.tier != curves["tier"]) | (due != curves["assess_at"])
    # The state of what is to be cleared changes with its text, below.
    kept_stages = np.where(stages == Stage.CLEARED, curves["stage"], stages)
    sql.rows(
        _SAVE,
        [
            [ids[place] for place in differs.nonzero()[0]],
            np.take(State.values, kept_stages[differs]).tolist(),
            np.take(Tier.values, table.tier[differs]).tolist(),
            due[differs].tolist(),
        ],
    )
    counts = Counter(assessed=len(ids))
    steps = []
    for counted_as, step in _steps(ids, curves, table, policy, now):
        step.tenant_id = actor.tenant.id
        steps.append(step)
        counts[counted_as] += 1
    Step.objects.bulk_create(steps)
    for stage in Stage:
        moved = [ids[place] for place in (has_moved & (stages == stage)).nonzero()[0]]
        if moved and stage == Stage.CLEARED:
            clear.clear(moved, actor=actor)
        elif moved:
            index.refresh_state(moved, State[stage.name])
    tally.add(actor, **counts)
    audit.record(actor, "memories.assessed", None, **counts)


def _steps(
    ids: Sequence[UUID], curves: Curves, table: Timetable, policy: Policy, now: float
) -> Iterator[tuple[str, Step]]:
    """Each change, and the count that it adds to. Becoming short-term at first decides nothing."""
    is_placed = (curves["tier"] == Level.WORKING) & (table.tier == Level.SHORT_TERM)
    for place in ((table.tier != curves["tier"]) & ~is_placed).nonzero()[0]:
        curve, is_up = curves[place], table.tier[place] == Level.LONG_TERM
        step = Step(
            memory_id=ids[place],
            kind=StepKind.TIER,
            reason=f"Its stability is {curve['stability']:,.0f} days, and long-term takes "
            f"{policy.long_term_days:,}.",
            before={"tier": Tier.values[curve["tier"]]},
            after={"tier": Tier.values[table.tier[place]]},
        )
        yield "promoted" if is_up else "demoted", step
    stages = table.stages(now)
    for place in (stages != curves["stage"]).nonzero()[0]:
        curve, stage = curves[place], Stage(stages[place])
        step = Step(
            memory_id=ids[place],
            kind=StepKind.STATE,
            reason=_reason(curve, stage, policy, now),
            before={"state": State.values[curve["stage"]]},
            after={"state": State.values[stage]},
        )
        yield _COUNTED_AS.get(stage, "cleared"), step


def _reason(curve: Any, stage: Stage, policy: Policy, now: float) -> str:
    if curve["shields"] & fading.STAYS_ACTIVE.value:
        return "Pinned memories, documents and public memories stay active."
    if not policy.decay:
        return "The policy has turned decay off."
    days = max(now - curve["last_used_at"], 0) / DAY
    retention = math.exp(-days / curve["stability"])
    found = f"Its retention is {retention:.3f} after {days:,.0f} days without use"
    if stage < curve["stage"]:
        return f"{found}, and the policy no longer has it {State.values[curve['stage']]}."
    threshold = (policy.dormant_below, policy.decayed_below, policy.cleared_below)[stage - 1]
    return f"{found}, which is below {threshold:g}."


def undo(step: Step, memory: Memory, actor: Actor) -> None:
    """Put the locked memory back, in such a way that the next run leaves it there."""
    memory_curves.refuse_tombstone(memory)
    name = "tier" if step.kind == StepKind.TIER else "state"
    is_used_since = memory.use_count != step.after.get("use_count", memory.use_count)
    if getattr(memory, name) != step.after[name] or is_used_since:
        raise Conflict("The memory has changed since this step, so it is too late to undo it.")
    if step.kind == StepKind.TIER:
        memory.tier = step.before["tier"]
        rulings.refuse_tier(memory, step.after["tier"])
    else:
        _undo_state(step, memory, actor)
    memory.assess_at = clock.now()
    memory.save(update_fields=[*memory_curves.FIELDS, "tier"])


def _undo_state(step: Step, memory: Memory, actor: Actor) -> None:
    state, policy = State(step.before["state"]), access.policy(actor)
    stage, curve = Stage[state.name], access.curves_by_id(actor, [memory.id]).copy()
    if stage != Stage.ACTIVE and curve["shields"][0] & fading.STAYS_ACTIVE.value:
        raise Conflict("It is pinned, public or part of a document now, and so stays active.")
    if "use_count" in step.before:
        # What the use added goes too, but not what value assessment or an edit did since.
        memory.stability = step.before["stability"] * (memory.stability / step.after["stability"])
        memory.last_used_at = datetime.fromisoformat(step.before["last_used_at"])
        memory.use_count = step.before["use_count"]
    curve["stability"], curve["last_used_at"] = memory.stability, memory.last_used_at.timestamp()
    curve["ruled_stage"] = Stage.ACTIVE
    needed_until = fading.needed_until(curve, access.links_from([memory.id]))
    [by_curve] = fading.timetable(curve, policy, needed_until).stages(clock.now().timestamp())
    if by_curve > stage:
        memory.last_used_at = clock.now() - _time_to_reach(stage, curve, policy)
    memory.state = state
    rulings.hold_state(memory, state if by_curve < stage else None)
    index.refresh_state([memory.id], state)


def _time_to_reach(stage: Stage, curve: Curves, policy: Policy) -> timedelta:
    """With its clock set to this, a memory has the whole of that stage before it."""
    fresh = curve.copy()
    fresh["last_used_at"], fresh["event_end"] = 0, -np.inf
    table = fading.timetable(fresh, policy)
    # One more second, since changes are put off to the next whole one.
    starts = (0, table.dormant_at[0] + 1, table.decayed_at[0] + 1)
    return timedelta(seconds=float(starts[stage]))
