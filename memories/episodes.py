"""Where one episode of a conversation ends and the next begins. Pure functions."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np

from memories.embedders import Vectors

PAUSE = timedelta(minutes=30)
MAX_TURNS = 80
# Turns compared on each side of a gap, which is also the shortest episode that a topic can make.
WINDOW = 4
# A topic has changed when the two sides are this much less like each other than each is like
# itself. One or two gaps in a hundred within a friendly chat score lower, and a switch from baking
# to wifi scored 0.14. A gentle drift is left alone.
TOPIC_CHANGE = 0.35


def split(times: Sequence[datetime], vectors: Vectors | None) -> list[range]:
    """Episodes, as ranges of turns. `vectors` has a unit row for each turn, if there are any."""
    pauses = [n for n in range(1, len(times)) if is_pause(times[n - 1], times[n])]
    starts: list[int] = []
    for start, stop in pairwise([0, *pauses, len(times)]):
        changes = [] if vectors is None else _topic_changes(vectors[start:stop])
        for first, last in pairwise([0, *changes, stop - start]):
            starts += range(start + first, start + last, MAX_TURNS)
    return [range(start, stop) for start, stop in pairwise([*starts, len(times)])]


def is_pause(earlier: datetime, later: datetime) -> bool:
    return abs(later - earlier) >= PAUSE


def _topic_changes(vectors: Vectors) -> list[int]:
    """The gaps across which talk holds together least, each a window away from a deeper one."""
    gaps = range(WINDOW, len(vectors) - WINDOW + 1)
    cohesion = {gap: _cohesion(vectors[gap - WINDOW : gap + WINDOW]) for gap in gaps}
    changes: list[int] = []
    for gap in sorted(gaps, key=cohesion.__getitem__):
        if cohesion[gap] < TOPIC_CHANGE and all(abs(gap - other) >= WINDOW for other in changes):
            changes.append(gap)
    return sorted(changes)


def _cohesion(around: Vectors) -> float:
    likeness = around @ around.T
    np.fill_diagonal(likeness, 0)
    across = float(likeness[:WINDOW, WINDOW:].mean())
    within = float(likeness[:WINDOW, :WINDOW].sum() + likeness[WINDOW:, WINDOW:].sum())
    within /= 2 * WINDOW * (WINDOW - 1)
    return across / within if within > 0 else 1.0
