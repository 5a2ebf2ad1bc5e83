"""Time reflection on tenants of several sizes, to see that it follows what has changed.

Each tenant is invented, and built in a throwaway PostgreSQL. Its first run reads every memory.
The next finds nothing changed. Each later one follows some new memories and as many searches,
spread over the users by their size. The new memories are already analysed, and no job has compared
them or learned from the searches, so a run does all of that work itself.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmarks import command_line, hardware
from benchmarks.in_process import private_database
from benchmarks.tables import print_table

if TYPE_CHECKING:
    from benchmarks.crowd import Crowd

SIZES = (10_000, 100_000)
CHANGES = (100, 1_000)
# New memories come a conversation at a time.
PER_VISIT = 10
COUNTS = ("checked", "flagged", "merged", "recalls", "assessed")


@dataclass(frozen=True)
class Timed:
    label: str
    seconds: float
    stages: dict[str, float]
    report: dict[str, float]


def _reflect(label: str, crowd: "Crowd") -> Timed:
    from reflection.actions.runs import run_now
    from reflection.models import RunKind

    start = time.perf_counter()
    run = run_now(RunKind.REFLECT, actor=crowd.operator)
    return Timed(label, time.perf_counter() - start, run.stage_seconds, run.report)


def _visit(crowd: "Crowd", changes: int) -> None:
    from memories.search import SearchRequest, search

    users = list(crowd.said)
    sizes = [len(crowd.said[user]) for user in users]
    visits = crowd.chance.choices(users, sizes, k=max(changes // PER_VISIT, 1))
    for user_id, times in Counter(visits).items():
        count = times * min(PER_VISIT, changes)
        crowd.add(user_id, count)
        for each in crowd.chance.choices(crowd.said[user_id], k=count):
            search(SearchRequest(query=each.question, user_id=user_id), actor=crowd.actor)


def measure(size: int, changes: Sequence[int], *, reflected: bool) -> Iterator[Timed]:
    from benchmarks.crowd import build, update_statistics

    start = time.perf_counter()
    crowd = build(f"crowd-{size}", size, reflected=reflected)
    seconds = time.perf_counter() - start
    print(f"\nBuilt {size:,} memories of {len(crowd.said)} users in {seconds:.0f} s.", flush=True)
    yield _reflect("first, already compared" if reflected else "first", crowd)
    update_statistics()
    yield _reflect("nothing changed", crowd)
    for count in changes:
        _visit(crowd, count)
        yield _reflect(f"{count:,} new", crowd)


def print_runs(size: int, runs: Sequence[Timed]) -> None:
    stages = list(runs[0].stages)
    print_table(
        f"Seconds at {size:,} memories",
        ("Run", "In all", *(stage.capitalize() for stage in stages)),
        [
            (
                run.label,
                *(f"{each:.3f}" for each in (run.seconds, *map(run.stages.__getitem__, stages))),
            )
            for run in runs
        ],
    )
    print_table(
        f"Reports at {size:,} memories",
        ("Run", *(name.capitalize() for name in COUNTS)),
        [(run.label, *(f"{run.report[name]:,}" for name in COUNTS)) for run in runs],
    )


def main() -> None:
    command = argparse.ArgumentParser(
        prog="python -m benchmarks.reflection_scale", description=__doc__
    )
    command.add_argument(
        "--sizes", type=command_line.positive, nargs="+", default=SIZES, metavar="N"
    )
    command.add_argument(
        "--changes",
        type=command_line.positive,
        nargs="+",
        default=CHANGES,
        metavar="N",
        help="new memories",
    )
    command.add_argument(
        "--reflected-above",
        type=command_line.positive,
        metavar="N",
        help="mark the bulk of a larger tenant as compared and deduplicated, to save time; new "
        "memories then meet it by their vectors alone",
    )
    arguments = command.parse_args()
    print(f"# Reflection's time\n\n- Embedder: fast\n- Hardware: {hardware.describe()}")
    with private_database():
        for size in dict.fromkeys(arguments.sizes):
            reflected = size > (arguments.reflected_above or size)
            print_runs(size, list(measure(size, arguments.changes, reflected=reflected)))


if __name__ == "__main__":
    main()
