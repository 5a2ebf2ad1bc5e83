"""The forgetting curve, R = e^(-t/S). It is computed when read, and never stored.

The numbers here are judgement, not a fit. They are set against the default policy, which clears a
memory after three times S and keeps for good one whose S is 450 days: unused talk and ordinary
events are gone within two years, and a job, a home or a relative never is.
"""

import math
from datetime import datetime, timedelta

LEAST_STABILITY = 1.0
MOST_STABILITY = 36_500.0
# Saying a thing again shows more than its turning up in results, and less than praise does.
REPEAT_EVIDENCE = 0.5

# Days in which an unused memory of middling importance falls to 1/e.
_BASE_STABILITY = {"message": 200.0, "event": 240.0, "foresight": 240.0, "evergreen": 3650.0}
_DEFAULT_STABILITY = 365.0
# Importance 1 multiplies stability by this, and importance 0 divides by it.
_IMPORTANCE_REACH = 4.0
# What happens "every Monday" will be true again, whether or not anyone asks.
_RECURRENCE_GAIN = 2.0
# A use this many days after the last earns 63% of the most that one can.
_SPACING_DAYS = 14.0
# What a first, sure use earns with no gap at all, since feedback follows its search at once.
_PROMPT_SHARE = 0.3


def initial_stability(kind: str, importance: float, *, recurs: bool = False) -> float:
    base = _BASE_STABILITY.get(kind, _DEFAULT_STABILITY) * (_RECURRENCE_GAIN if recurs else 1)
    return base * math.pow(_IMPORTANCE_REACH, 2 * importance - 1)


def bounded(stability: float) -> float:
    return min(max(stability, LEAST_STABILITY), MOST_STABILITY)


def rebased(stability: float, *, old: float, new: float) -> float:
    """After its initial stability has changed. What use has added stays in proportion."""
    scaled = stability * (new / old)
    # Whoever raises it overrules an extractor that took it for a trifle.
    return bounded(max(scaled, new) if new > old else scaled)


def after_use(stability: float, gap: timedelta, *, evidence: float, earlier_uses: int) -> float:
    """One use doubles it at most. Weak evidence in a burst adds next to nothing."""
    prompt = _PROMPT_SHARE * evidence**3 / math.sqrt(1 + earlier_uses)
    spaced = 1 - math.exp(-_days(gap) / _SPACING_DAYS)
    gain = evidence * (prompt + (1 - prompt) * spaced)
    return stability * (1 + gain * max(1 - stability / MOST_STABILITY, 0))


def retention(stability: float, last_used_at: datetime, now: datetime) -> float:
    return math.exp(-_days(now - last_used_at) / stability)


def _days(span: timedelta) -> float:
    return max(span / timedelta(days=1), 0.0)
