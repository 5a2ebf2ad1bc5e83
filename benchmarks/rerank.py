"""What a reranker adds. Each store is judged by weights that were fitted without it."""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median

import numpy as np

from benchmarks import command_line, figures, fit, labelled
from benchmarks.fit_cases import LOCOMO, Case, build_cases
from benchmarks.tables import percent, print_table
from memories import embedders, rerankers
from memories.ranking import Hit, second_opinion

WEIGHTS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1.0)
# So much that the first order counts for nothing.
ALONE = 1e6


@dataclass(frozen=True)
class Pool:
    case: Case
    ids: list[str]
    hits: list[Hit]
    log_odds: list[float]
    seconds: float

    def figures(self, weight: float) -> tuple[float, float]:
        hits = second_opinion.reorder(self.hits, self.log_odds, weight=weight)
        ranking, answers = [self.ids[hit.index] for hit in hits], self.case.answers
        return figures.turn_recall(ranking, answers), figures.reciprocal_rank(ranking, answers)


def read_pool(example: fit.Example, weights: fit.Weights, reranker: rerankers.Reranker) -> Pool:
    totals = example.totals(weights)
    best = np.argsort(-totals, kind="stable")[: second_opinion.POOL].tolist()
    by_id = {memory.id: memory for memory in example.case.store.memories}
    memories = [by_id[example.ids[row]] for row in best]
    texts = [second_opinion.passage(memory.content, memory.name) for memory in memories]
    started = time.perf_counter()
    log_odds = reranker.log_odds(example.case.question, texts, seconds=60)
    hits = [Hit(row, 0.0, total=float(totals[row])) for row in best]
    return Pool(example.case, example.ids, hits, log_odds, time.perf_counter() - started)


def best_weight(pools: Sequence[Pool]) -> float:
    return max(WEIGHTS, key=lambda weight: mean(sum(pool.figures(weight)) for pool in pools))


def report(pools: Sequence[Pool]) -> None:
    folds = {pool.case.fold for pool in pools}
    chosen = {fold: best_weight([p for p in pools if p.case.fold != fold]) for fold in folds}
    by_kind = defaultdict(list)
    for pool in pools:
        by_kind[pool.case.kind].append(pool)
    rows = []
    for kind, of_kind in by_kind.items():
        arms = [
            [pool.figures(chosen[pool.case.fold] if weight is None else weight) for pool in of_kind]
            for weight in (0, None, ALONE)
        ]
        cells = [percent(each[figure] for each in arm) for figure in (0, 1) for arm in arms]
        rows.append((kind, len(of_kind), *cells))
    header = ("Stores", "Questions", "Recall@10", "Reranked", "Alone", "MRR", "Reranked", "Alone")
    print_table("Reranking", header, rows)
    seconds = median(pool.seconds for pool in by_kind[LOCOMO])
    print(f"\nWEIGHT = {best_weight(pools)}. A LoCoMo question took {1000 * seconds:.0f} ms.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rerank", description=__doc__)
    command_line.add_conversations(parser, at_least=2)
    parser.add_argument("reranker", type=rerankers.canonical_name, help="as for the setting")
    arguments = parser.parse_args()
    for name in (embedders.DEFAULT_EMBEDDER, arguments.reranker):
        embedders.fetch(name, progress=True)
    embedder, reranker = (
        embedders.load(embedders.DEFAULT_EMBEDDER),
        rerankers.load(arguments.reranker),
    )
    stores = labelled.load(labelled.TUNING)
    cases = build_cases(arguments.conversations, stores, embedder)
    examples = [fit.measure(case) for case in cases]
    unmixed = {LOCOMO, *(store.kind for store in stores)}
    pools = []
    for fold in sorted({example.case.fold for example in examples}):
        weights = fit.fit_weights([each for each in examples if each.case.fold != fold])
        pools += [
            read_pool(each, weights, reranker)
            for each in examples
            if each.case.fold == fold and each.case.answers and each.case.kind in unmixed
        ]
    report(pools)


if __name__ == "__main__":
    main()
