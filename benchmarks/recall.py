"""Measure recall and speed on LoCoMo conversations, over HTTP, with the shipped defaults."""

import argparse
from collections.abc import Mapping, Sequence

from benchmarks import command_line, hardware, locomo, speed
from benchmarks.baseline import Baseline
from benchmarks.client import Options
from benchmarks.examiner import Examiner, Outcome
from benchmarks.locomo import Conversation
from benchmarks.service import running_service
from benchmarks.tables import percent, print_table
from memories import embedders
from memories.ranking import SIGNAL_NAMES

PLAIN_MODES = ("vector", "keyword", "rrf")

_FIGURES = ("Questions", "Turn recall@10", "Session any-hit@10", "Session recall@10")


def print_recall(examiner: Examiner) -> None:
    outcomes = examiner.outcomes(Options())
    by_category = [
        _row(category, [outcome for outcome in outcomes if outcome.category == category])
        for category in locomo.CATEGORIES.values()
    ]
    print_table("Recall", ("Category", *_FIGURES), [_row("all", outcomes), *by_category])
    plain = [_row(mode, examiner.outcomes(Options(mode=mode))) for mode in PLAIN_MODES]
    print_table("Modes", ("Mode", *_FIGURES), [_row("hybrid", outcomes), *plain])


def print_ablation(examiner: Examiner) -> None:
    whole = examiner.turn_recall(Options())
    recalls = {name: examiner.turn_recall(Options(without=(name,))) for name in SIGNAL_NAMES}
    rows = [
        (name, percent([recall]), f"{100 * (recall - whole):+.1f}")
        for name, recall in sorted(recalls.items(), key=lambda pair: pair[1])
    ]
    print_table("Ablation", ("Without", "Turn recall@10", "Change"), rows)


def print_latency(latencies: Mapping[str, speed.Latency]) -> None:
    rows = []
    for label, latency in latencies.items():
        for statistic, percentile in (("median", 50), ("p95", 95)):
            served = latency.service.percentile_ms(percentile)
            bare = latency.baseline.percentile_ms(percentile)
            cells = (
                f"{served:.2f}",
                f"{bare:.2f}",
                f"{served / bare:.2f}",
                f"{served - bare:+.2f}",
            )
            rows.append((f"{label}, {statistic}", *cells))
    header = ("Search", "Over HTTP (ms)", "Bare baseline (ms)", "Ratio", "Difference (ms)")
    print_table("Latency", header, rows)


def print_storing(stored: speed.Stored) -> None:
    count = len(stored.turn_of)
    served, alone = count / sum(stored.service.seconds), count / sum(stored.embedding.seconds)
    print_table(
        "Storing",
        ("Messages", "Over HTTP (a second)", "Embedding alone (a second)", "Share (%)"),
        [(count, f"{served:.0f}", f"{alone:.0f}", percent([served / alone]))],
    )


def _row(label: str, outcomes: Sequence[Outcome]) -> tuple[object, ...]:
    return (
        label,
        len(outcomes),
        percent(outcome.turn_recall for outcome in outcomes),
        percent(outcome.session_any_hit for outcome in outcomes),
        percent(outcome.session_recall for outcome in outcomes),
    )


def run(conversations: Sequence[Conversation], embedder_name: str, *, ablation: bool) -> None:
    embedders.fetch(embedder_name, progress=True)
    embedder = embedders.load(embedder_name)
    print("# Retrieval on LoCoMo (Maharana et al., ACL 2024)\n")
    print(f"- Embedder: {embedder_name}\n- Hardware: {hardware.describe()}", flush=True)
    with (
        running_service() as service,
        service.connect_as_owner() as connection,
        service.tenant("locomo", embedder_name) as client,
    ):
        baseline = Baseline(connection, embedder)
        speed.warm_up(client, embedder)
        stored = speed.store(conversations, client, embedder, baseline)
        print_storing(stored)
        examiner = Examiner(client, conversations, stored.turn_of)
        print_recall(examiner)
        if ablation:
            print_ablation(examiner)
        # Last, since a search that learns may change the ranking of those after it.
        print_latency(
            {
                "learn off": speed.latency(conversations, client, baseline, learn=False),
                "learn on": speed.latency(conversations, client, baseline, learn=True),
            }
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recall", description=__doc__)
    command_line.add_conversations(parser)
    command_line.add_embedder(parser)
    parser.add_argument("--skip-ablation", action="store_true", help="do not leave out each signal")
    arguments = parser.parse_args()
    run(arguments.conversations, arguments.embedder, ablation=not arguments.skip_ablation)


if __name__ == "__main__":
    main()
