"""The forgetting curve, R = e^(-t/S). It is computed when read, and never stored."""

import math
from datetime import datetime, timedelta

# Days in which an unused memory of middling importance falls to 1/e. Judgement, not a fit:
# talk goes stale within a season, and what is stated as a fact lasts about a year.
_BASE_STABILITY = {"message": 90.0, "event": 180.0, "foresight": 180.0, "evergreen": 3650.0}
_DEFAULT_STABILITY = 365.0
# Importance 1 multiplies stability by this, and importance 0 divides by it.
_IMPORTANCE_REACH = 4.0


def initial_stability(kind: str, importance: float) -> float:
    base = _BASE_STABILITY.get(kind, _DEFAULT_STABILITY)
    return base * math.pow(_IMPORTANCE_REACH, 2 * importance - 1)


def retention(stability: float, last_used_at: datetime, now: datetime) -> float:
    days = max((now - last_used_at) / timedelta(days=1), 0.0)
    return math.exp(-days / stability)
