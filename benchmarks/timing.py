"""Timing calls, and comparing two ways of doing the same work."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

Work = TypeVar("Work")
Outcome = TypeVar("Outcome")


@dataclass
class Timings:
    seconds: list[float] = field(default_factory=list)

    def record(self, action: Callable[..., Outcome], *arguments: object) -> Outcome:
        start = time.perf_counter()
        outcome = action(*arguments)
        self.seconds.append(time.perf_counter() - start)
        return outcome

    def percentile_ms(self, percent: float) -> float:
        return 1000 * float(np.percentile(self.seconds, percent))

    def median_and_p95(self) -> list[str]:
        """In milliseconds, as cells of a table."""
        return [f"{self.percentile_ms(percent):.1f}" for percent in (50, 95)]


def interleave(
    items: Iterable[Work], first: Callable[[Work], object], second: Callable[[Work], object]
) -> tuple[Timings, Timings]:
    """Time both actions on each item, so that the machine's noise falls on both alike.

    They take turns at going first, since each leaves the processor's caches to the other.
    """
    of_first, of_second = Timings(), Timings()
    order = [(of_first, first), (of_second, second)]
    for item in items:
        for timings, action in order:
            timings.record(action, item)
        order.reverse()
    return of_first, of_second
