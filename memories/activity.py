"""Counts over what an actor may read, by day. They are read inside a `tenant_transaction`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from memories import access
from memories.models import State
from tenants import sql
from tenants.actors import Actor
from tenants.oversight import reads_every_space

# Enough for a steady 95th percentile, and it bounds the cost of a busy day.
LATENCY_SAMPLE = 400

_HELD = """
    SELECT state, tier, width_bucket(created_at, %(midnights)s::timestamptz[]), count(*)
    FROM memories_memory WHERE {reach} GROUP BY 1, 2, 3
"""
_BY_AGENTS = "memories_recall WHERE tenant_id = %(tenant)s AND agent_id IS NOT NULL"
_SEARCHES = f"""
    SELECT width_bucket(created_at, %(begins)s::timestamptz[]), count(*)
    FROM {_BY_AGENTS} AND created_at >= %(since)s GROUP BY 1
"""
_LATENCY = f"""
    SELECT (
        SELECT percentile_cont(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY milliseconds) FROM (
            SELECT milliseconds FROM {_BY_AGENTS}
                AND created_at >= day.begins AND created_at < day.ends
            ORDER BY created_at DESC LIMIT %(sample)s
        ) AS latest
    )
    FROM unnest(%(begins)s::timestamptz[], %(ends)s::timestamptz[]) AS day (begins, ends)
    ORDER BY day.begins
"""
# Compiling these statements takes several times as long as running them.
_NO_JIT = "SELECT set_config('jit', 'off', true)"


@dataclass(frozen=True)
class Holdings:
    by_state: Counter[str]
    by_tier: Counter[str]
    # Of those that are still there.
    stored_by_day: list[int]


@dataclass(frozen=True)
class SearchDay:
    searches: int
    median_ms: float | None
    slow_ms: float | None  # the 95th percentile


def holdings(actor: Actor, midnights: Sequence[datetime]) -> Holdings:
    """All in one pass over the memories. Each of `midnights` begins a day, oldest first."""
    reach, parameters = access.reach_by_id(actor)
    sql.rows(_NO_JIT, [])
    found = Holdings(Counter(), Counter(), [0] * len(midnights))
    rows = sql.rows(_HELD.format(reach=reach), parameters | {"midnights": list(midnights)})
    for state, tier, day, count in rows:
        found.by_state[state] += count
        if state != State.CLEARED:
            found.by_tier[tier] += count
        if day:
            found.stored_by_day[day - 1] += count
    return found


def searches(actor: Actor, midnights: Sequence[datetime]) -> list[SearchDay] | None:
    """Agents' searches. None for someone who may not read them."""
    if not reads_every_space(actor):
        return None
    parameters = {
        "tenant": actor.tenant.id,
        "begins": list(midnights),
        "ends": [*midnights[1:], midnights[-1] + timedelta(days=1)],
        "since": midnights[0],
        "sample": LATENCY_SAMPLE,
    }
    sql.rows(_NO_JIT, [])
    counts = dict(sql.rows(_SEARCHES, parameters))
    return [
        SearchDay(counts.get(day, 0), *(latency or (None, None)))
        for day, (latency,) in enumerate(sql.rows(_LATENCY, parameters), start=1)
    ]
