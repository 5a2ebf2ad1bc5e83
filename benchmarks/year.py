"""Simulate a year of use on LoCoMo conversations, with each part of reflection on and off."""

import argparse
import math
import multiprocessing
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

import django

from benchmarks import command_line, hardware, year_models
from benchmarks.in_process import private_database
from benchmarks.locomo import Conversation
from benchmarks.tables import percent, print_table
from benchmarks.year_figures import ARMS, LONG_ARMS, Figures, pooled
from benchmarks.year_plan import LATER_YEARS
from memories import embedders

MOST_REDUNDANCY = 8.0
MOST_LOST_UNASKED = 1.0
_STATES = ("active", "dormant", "decayed", "cleared")
_STORED = ("rows", "bytes", "tokens")
_COUNTS = ("recalls", "potentiated", "reinforced", "weakened", "merged", "superseded", "flagged")

ByArm = Mapping[str, Figures]


def _simulate(task: tuple[Conversation, str, int]) -> list[Figures]:
    # Its models can be imported only once Django is set up.
    from benchmarks.year_run import simulate

    return simulate(*task)


def measure(
    conversations: Sequence[Conversation], arms: Sequence[str], *, seed: int, processes: int
) -> dict[str, list[Figures]]:
    """For each arm, its figures after the year, and after the later years if it has them."""
    tasks = [(conversation, arm, seed) for conversation in conversations for arm in arms]
    spawn = multiprocessing.get_context("spawn")
    with private_database(), ProcessPoolExecutor(processes, spawn, django.setup) as pool:
        # A conversation's arms stay in one process, which remembers what the models said.
        results = list(pool.map(_simulate, tasks, chunksize=math.ceil(len(tasks) / processes)))
    return {
        arm: [pooled(parts) for parts in zip(*results[number :: len(arms)], strict=True)]
        for number, arm in enumerate(arms)
    }


def _share(part: int, whole: int) -> str:
    return percent([part / whole] if whole else [])


def print_year(year: ByArm) -> None:
    print_table(
        "Turn recall@10 after the year",
        ("Arm", "Asked", "Unasked", "Context (tokens)"),
        [
            (arm, percent(each.asked), percent(each.unasked), f"{fmean(each.context_tokens):.0f}")
            for arm, each in year.items()
        ],
    )
    print_table(
        "Redundancy",
        ("Arm", "Live facts", "As reported (%)", "Facts in a planted pair (%)", "Pairs left (%)"),
        [
            (
                arm,
                each.live_facts,
                percent([each.redundancy]),
                _share(each.doubled, each.live_facts),
                _share(each.left.total(), each.planted.total()),
            )
            for arm, each in year.items()
        ],
    )
    arm, first = next(iter(year.items()))
    print_table(
        f"Facts written again ({arm})",
        ("How", "Written", "Still live beside the original"),
        [(rule, count, first.left[rule]) for rule, count in first.planted.most_common()],
    )
    print_table(
        "What reflection did",
        ("Arm", *(name.capitalize() for name in _COUNTS)),
        [(arm, *(each.done[name] for name in _COUNTS)) for arm, each in year.items()],
    )
    print_table(
        "Consolidation (RPR, IRS and TER are means over the accepted)",
        ("Arm", "Clusters", "Accepted (%)", "RPR (%)", "IRS (%)", "TER"),
        [_consolidation(arm, each) for arm, each in year.items()],
    )


def _consolidation(arm: str, figures: Figures) -> tuple[object, ...]:
    accepted = [cluster for cluster in figures.clusters if cluster.accepted]
    return (
        arm,
        len(figures.clusters),
        _share(len(accepted), len(figures.clusters)),
        percent(cluster.rpr for cluster in accepted if cluster.rpr is not None),
        percent(cluster.irs for cluster in accepted),
        f"{fmean(cluster.ter for cluster in accepted):.2f}" if accepted else "-",
    )


def print_decay(figures: Mapping[str, Sequence[Figures]]) -> None:
    rows = [
        (
            f"{arm}, year {number}",
            *(each.states[state] for state in _STATES),
            *(each.stored[name] for name in _STORED),
            percent(each.asked),
            percent(each.unasked),
        )
        for period, number in enumerate((1, 1 + LATER_YEARS))
        for arm in figures
        for each in figures[arm][period : period + 1]
    ]
    states = (state.capitalize() for state in _STATES)
    header = ("Arm", *states, "Search rows", "Bytes", "Tokens", "Asked", "Unasked")
    print_table("Memories by state", header, rows)
    if set(LONG_ARMS) <= figures.keys():
        periods = zip((1, 1 + LATER_YEARS), *(figures[arm] for arm in LONG_ARMS), strict=True)
        print_table(
            "What decay costs, in points of recall, and saves",
            ("Year", "Asked", "Unasked", "Search rows (%)", "Bytes (%)", "Tokens (%)"),
            [
                (
                    number,
                    f"{_points(on.asked, off.asked):+.1f}",
                    f"{_points(on.unasked, off.unasked):+.1f}",
                    *(_share(off.stored[n] - on.stored[n], off.stored[n]) for n in _STORED),
                )
                for number, on, off in periods
            ],
        )


def _points(recalls: Sequence[float], baseline: Sequence[float]) -> float:
    return 100 * (fmean(recalls) - fmean(baseline))


def targets(year: ByArm) -> Iterator[tuple[str, float, bool]]:
    """Each that these arms can show, with its figure and whether it is met."""
    if on := year.get("all"):
        for measured, figure in (
            ("as reported", 100 * on.redundancy),
            ("by planted pairs", 100 * on.doubled / max(on.live_facts, 1)),
        ):
            yield (
                f"Redundancy below {MOST_REDUNDANCY:g}%, {measured}",
                figure,
                figure < MOST_REDUNDANCY,
            )
    if not (off := year.get("none")):
        return
    if on:
        change = _points(on.asked, off.asked)
        yield "Asked recall does not fall", change, change >= 0
    if lasting := year.get("no-decay"):
        change = _points(lasting.unasked, off.unasked)
        target = f"Unasked recall falls by {MOST_LOST_UNASKED:g} point at most, with decay off"
        yield target, change, change >= -MOST_LOST_UNASKED


def run(conversations: Sequence[Conversation], arguments: argparse.Namespace) -> None:
    year_models.fetch()
    print("# A simulated year on LoCoMo (Maharana et al., ACL 2024)\n")
    print(
        f"- Embedder: {embedders.DEFAULT_EMBEDDER}\n- Hardware: {hardware.describe()}", flush=True
    )
    started, arms = time.monotonic(), [arm for arm in ARMS if arm in arguments.arms]
    figures = measure(conversations, arms, seed=arguments.seed, processes=arguments.processes)
    year = {arm: periods[0] for arm, periods in figures.items()}
    first = year[arms[0]]
    print(f"- Questions: {len(first.asked)} asked in the year, {len(first.unasked)} never asked")
    print(f"- Seed {arguments.seed}; took {time.monotonic() - started:.0f} s")
    print_year(year)
    print_decay(figures)
    rows = [(name, f"{figure:.2f}", "yes" if met else "no") for name, figure, met in targets(year)]
    print_table("Targets", ("Target", "Measured", "Met"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.year", description=__doc__)
    command_line.add_conversations(parser)
    parser.add_argument(
        "--conversations",
        dest="first",
        type=command_line.positive,
        metavar="N",
        help="only the first N",
    )
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--processes", type=command_line.positive, default=2, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    run(arguments.conversations[: arguments.first], arguments)


if __name__ == "__main__":
    main()
