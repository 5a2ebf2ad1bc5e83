"""When each memory fades, worked out for many at once. Runs and forecasts share it.

Times are Unix seconds, and infinity stands for never.
"""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

DAY = 86_400.0
# A change that lies further off than this is as good as never, and may not fit a timestamp.
HORIZON = 500 * 365 * DAY

# One record for each memory, with the fields of `access.forgetting.CURVE`.
Curves = NDArray[Any]
# One for each citation, with the fields of `access.forgetting.LINK`.
Links = NDArray[Any]
Times = NDArray[np.float64]
Levels = NDArray[np.intp]


class Stage(IntEnum):
    """A state, as a number that rises as it fades."""

    ACTIVE = 0
    DORMANT = 1
    DECAYED = 2
    CLEARED = 3


class Level(IntEnum):
    """A tier."""

    WORKING = 0
    SHORT_TERM = 1
    LONG_TERM = 2


class Shield(IntFlag):
    PINNED = 1
    DOCUMENT = 2
    PUBLIC = 4
    DISPUTED = 8
    # The service made it from other memories. It goes when one of them is cleared.
    SUMMARY = 16


STAYS_ACTIVE = Shield.PINNED | Shield.DOCUMENT | Shield.PUBLIC


class Rules(Protocol):
    decay: Any
    clearing: Any
    dormant_below: Any
    decayed_below: Any
    cleared_below: Any
    min_active_days: Any
    min_kept_days: Any
    long_term_days: Any


@dataclass(frozen=True)
class Timetable:
    """What becomes of each memory if it is not used again."""

    tier: Levels
    # The stage that it is in however young it is: it was put there by hand, or is a tombstone.
    floor: Levels
    dormant_at: Times
    decayed_at: Times
    cleared_at: Times

    def stages(self, moment: float) -> Levels:
        reached: Levels = np.maximum(self.floor, (self._changes() <= moment).sum(axis=0))
        return reached

    def next_change(self, moment: float) -> Times:
        is_ahead = np.arange(1, len(Stage))[:, None] > self.stages(moment)
        soonest: Times = np.where(is_ahead, self._changes(), np.inf).min(axis=0)
        return soonest

    def _changes(self) -> Times:
        return np.stack([self.dormant_at, self.decayed_at, self.cleared_at])


def timetable(curves: Curves, rules: Rules, needed_until: Times | None = None) -> Timetable:
    """`needed_until` says how long each is a source of something that lives."""
    stability = curves["stability"] * DAY
    # A plan is not stale before its date, however long ago it was made.
    topical_until = np.maximum(curves["last_used_at"], curves["event_end"])
    dormant_at = np.maximum(
        curves["last_used_at"] - stability * np.log(rules.dormant_below),
        topical_until + rules.min_active_days * DAY,
    )
    # Each stage lasts its full time, even if the one before it was prolonged.
    decayed_at = dormant_at + stability * np.log(rules.dormant_below / rules.decayed_below)
    cleared_at = np.maximum(
        decayed_at + stability * (np.log(rules.decayed_below) - np.log(rules.cleared_below)),
        topical_until + rules.min_kept_days * DAY,
    )
    if needed_until is not None:
        cleared_at = np.maximum(cleared_at, needed_until)

    tier = _tiers(curves, rules)
    stays_active = (curves["shields"] & STAYS_ACTIVE.value) != 0
    never_fades = stays_active | (not rules.decay)
    is_kept = (curves["shields"] != 0) | (tier == Level.LONG_TERM) | (not rules.clearing)
    # Whatever woke it has ended a ruling.
    floor = np.where(stays_active | (curves["stage"] == Stage.ACTIVE), 0, curves["ruled_stage"])
    return Timetable(
        tier=tier,
        floor=np.where(curves["stage"] == Stage.CLEARED, Stage.CLEARED, floor).astype(np.intp),
        dormant_at=_unless(never_fades, dormant_at),
        decayed_at=_unless(never_fades, decayed_at),
        cleared_at=_unless(never_fades | is_kept, cleared_at),
    )


def earned_tiers(curves: Curves, rules: Rules) -> Levels:
    return np.where(curves["stability"] >= rules.long_term_days, Level.LONG_TERM, Level.SHORT_TERM)


def _tiers(curves: Curves, rules: Rules) -> Levels:
    earned = earned_tiers(curves, rules)
    stays = (earned == curves["refused_tier"]) | (curves["stage"] == Stage.CLEARED)
    return np.where(stays, curves["tier"], earned).astype(np.intp)


def _unless(never: NDArray[np.bool_], times: Times) -> Times:
    # Whole seconds survive the trip to a timestamp and back, so what is due does change.
    return np.where(never, np.inf, np.ceil(times))


def needed_until(curves: Curves, links: Links) -> Times:
    """As things stand: a source is needed until the last memory that rests on it expires."""
    keeping = links[links["keeps"]]
    return _latest(len(curves), _places(curves, keeping["source"]), keeping["expires_at"])


def foresee(curves: Curves, links: Links, rules: Rules) -> tuple[Timetable, Times]:
    """The timetable, given that facts will be cleared in their turn, and when each row will go.

    A row goes when it expires, and a summary goes when any of its sources is cleared.
    """
    sources, citing = _places(curves, links["source"]), _places(curves, links["memory"])
    known = (sources >= 0) & (citing >= 0)
    keeps, follows = known & links["keeps"], known & ~links["keeps"]
    follows[follows] = (curves["shields"][citing[follows]] & Shield.SUMMARY.value) != 0

    table = timetable(curves, rules)
    # Each round passes the need on by one link, and chains are short.
    while True:
        ends = np.minimum(table.cleared_at, curves["expires_at"])[citing[keeps]]
        later = timetable(curves, rules, _latest(len(curves), sources[keeps], ends))
        if np.array_equal(later.cleared_at, table.cleared_at):
            break
        table = later
    gone_at = curves["expires_at"].astype(np.float64)
    np.minimum.at(gone_at, citing[follows], table.cleared_at[sources[follows]])
    return table, gone_at


def _places(curves: Curves, ids: NDArray[np.bytes_]) -> Levels:
    """Where each id is among the curves, or -1."""
    if not (len(curves) and len(ids)):
        return np.full(len(ids), -1)
    order = curves["id"].argsort()
    nearest = order[np.minimum(curves["id"][order].searchsorted(ids), len(order) - 1)]
    return np.where(curves["id"][nearest] == ids, nearest, -1)


def _latest(count: int, places: Levels, times: Times) -> Times:
    latest = np.full(count, -np.inf)
    np.maximum.at(latest, places[places >= 0], times[places >= 0])
    return latest
