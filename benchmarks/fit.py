"""Fit the ranking weights and the score's calibration, and cross-validate them.

    python -m benchmarks.fit LOCOMO.json

Prints the numbers for memories/ranking/weights.py. Every figure is for questions whose
conversation or store was left out of the fit. It needs no database.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchmarks import command_line, figures, labelled
from benchmarks.fit_cases import LOCOMO, Case, build_cases
from memories import embedders
from memories.ranking import score
from memories.ranking.scene import Scene
from memories.ranking.signals import SIGNALS
from memories.ranking.weights import CHOSEN_WEIGHTS

Array = NDArray[np.float64]
Weights = dict[str, float]

FITTED = [name for name in SIGNALS if name not in CHOSEN_WEIGHTS]
WITHOUT_VECTORS = ["base", "coverage", "crowd"]
# Small beside a thousand questions: it only steadies the signals that few of them use.
RANKING_RIDGE = 1.0
ODDS_RIDGE = 0.05
NEWTON_STEPS = 30


@dataclass(frozen=True)
class Example:
    """A case, measured. Rows are its store's memories."""

    case: Case
    scene: Scene
    ids: list[str]
    signals: Array  # a column for each fitted signal
    chosen: Array  # the weighted sum of the other signals
    answers: NDArray[np.bool_]

    def totals(self, weights: Weights) -> Array:
        totals: Array = self.chosen + self.signals @ np.array([weights[name] for name in FITTED])
        return totals

    def ranking(self, totals: Array) -> list[str]:
        return [self.ids[row] for row in np.argsort(-totals, kind="stable")]


def measure(case: Case) -> Example:
    scene = Scene(*case.store.prepare(case.question), case.store.embedder.scale)
    values = {
        name: np.zeros(len(scene)) if (found := signal(scene)) is None else found.astype(float)
        for name, signal in SIGNALS.items()
    }
    ids = [case.store.memories[key].id for key in scene.candidates.memory[scene.entries]]
    return Example(
        case,
        scene,
        ids,
        signals=np.column_stack([values[name] for name in FITTED]),
        chosen=np.sum([weight * values[name] for name, weight in CHOSEN_WEIGHTS.items()], axis=0),
        answers=np.array([memory_id in case.answers for memory_id in ids]),
    )


def minimise(
    objective: Callable[[Array], tuple[float, Array, Array]], size: int, ridge: float
) -> Array:
    """Newton's method, halving a step that overshoots. `objective` gives loss, slope, curvature."""
    point: Array = np.zeros(size)
    best, step, lowest = point, point, np.inf
    for _ in range(NEWTON_STEPS):
        loss, slope, curvature = objective(point)
        loss += ridge / 2 * float(point @ point)
        if loss <= lowest:
            best, lowest = point, loss
            step = np.linalg.inv(curvature + ridge * np.eye(size)) @ (slope + ridge * point)
        else:
            step = step / 2
        if np.abs(step).max() < 1e-3:
            break
        point = best - step
    return best


def fit_weights(examples: Sequence[Example]) -> Weights:
    """Listwise: make the answers likely under a softmax over each question's whole store."""

    def objective(weights: Array) -> tuple[float, Array, Array]:
        loss, slope, curvature = 0.0, np.zeros(len(FITTED)), np.zeros((len(FITTED),) * 2)
        for example in examples:
            if example.answers.any():
                totals = example.chosen + example.signals @ weights
                log_chances = totals - np.logaddexp.reduce(totals)
                chances = np.exp(log_chances)
                expected = chances @ example.signals
                loss -= log_chances[example.answers].mean()
                slope += expected - example.signals[example.answers].mean(axis=0)
                curvature += (example.signals.T * chances) @ example.signals
                curvature -= np.outer(expected, expected)
        return loss, slope, curvature

    return _named(FITTED, minimise(objective, len(FITTED), RANKING_RIDGE))


def fit_odds(examples: Sequence[Example], weights: Weights, names: Sequence[str]) -> Weights:
    """Logistic: each question's best-placed answer, against the first result where there is none.

    Answers and non-answers weigh the same, and so do small stores and large ones.
    """
    rows = np.array([_evidence(example, weights, names) for example in examples])
    labels = np.array([example.answers.any() for example in examples])
    groups = 2 * labels + [len(example.ids) > 100 for example in examples]
    shares = len(examples) / 4 / np.bincount(groups)[groups]

    def objective(odds: Array) -> tuple[float, Array, Array]:
        logits = rows @ odds
        chances = np.exp(-np.logaddexp(0, -logits))
        return (
            float(shares @ (np.logaddexp(0, logits) - labels * logits)),
            (shares * (chances - labels)) @ rows,
            (rows.T * shares * chances * (1 - chances)) @ rows,
        )

    return _named(names, minimise(objective, len(names), ODDS_RIDGE))


def _evidence(example: Example, weights: Weights, names: Sequence[str]) -> list[float]:
    row = _judged_row(example, example.totals(weights))
    measured = score.evidence(example.scene)
    return [float(np.broadcast_to(measured[name], len(example.ids))[row]) for name in names]


def _judged_row(example: Example, totals: Array) -> int:
    return int(np.argmax(np.where(example.answers | ~example.answers.any(), totals, -np.inf)))


def _named(names: Sequence[str], values: Array) -> Weights:
    return {name: round(float(value), 2) for name, value in zip(names, values, strict=True)}


def fit(examples: Sequence[Example]) -> tuple[Weights, score.Calibration]:
    weights = fit_weights(examples)
    understood = [example for example in examples if example.scene.range.trust == 1]
    # An answer that shares no word with its question is never returned without vectors.
    matchable = [
        example
        for example in examples
        if not example.answers.any() or _evidence(example, weights, ["coverage"]) != [0]
    ]
    return weights, score.Calibration(
        with_vectors=fit_odds(understood, weights, list(score.evidence(examples[0].scene))),
        without_vectors=fit_odds(matchable, weights, WITHOUT_VECTORS),
    )


def judge(example: Example, weights: Weights, calibration: score.Calibration) -> dict[str, float]:
    """One question's figures."""
    scene, answers, totals = example.scene, example.case.answers, example.totals(weights)
    order = np.argsort(-totals, kind="stable")
    odds = score.log_odds(scene, calibration) - score.lag_penalty(totals)
    scores = score.scores(odds[order])
    if not answers:
        return {"unanswerable below 0.3": float(scores[0] < 0.3)}
    ranking = example.ranking(totals)
    cosines = scene.candidates.cosine[scene.entries].astype(float)
    matches = example.ranking(scene.bm25.astype(float))[: np.count_nonzero(scene.bm25)]
    result = {
        "MRR": figures.reciprocal_rank(ranking, answers),
        "MRR, vectors alone": figures.reciprocal_rank(example.ranking(cosines), answers),
        "MRR, keywords alone": figures.reciprocal_rank(matches, answers),
        "answer above 0.5": float(scores[example.answers[order].argmax()] > 0.5),
    }
    if example.case.kind == LOCOMO:
        sessions = {memory.id: str(memory.session) for memory in example.case.store.memories}
        result["turn recall@10"] = figures.turn_recall(ranking, answers)
        result["session recall@10"] = figures.session_recall(ranking[:200], answers, sessions)
    return result


def cross_validate(examples: Sequence[Example]) -> dict[str, dict[str, list[float]]]:
    results: dict[str, dict[str, list[float]]] = {}
    for fold in sorted({example.case.fold for example in examples}):
        fitted = fit([example for example in examples if example.case.fold != fold])
        for example in examples:
            if example.case.fold == fold:
                for figure, value in judge(example, *fitted).items():
                    results.setdefault(example.case.kind, {}).setdefault(figure, []).append(value)
    return results


def _print_numbers(title: str, numbers: Mapping[str, float]) -> None:
    print(f"{title} = {{")
    for name, value in numbers.items():
        print(f'    "{name}": {value},')
    print("}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit and cross-validate the ranking weights.")
    command_line.add_conversations(parser, at_least=2)
    command_line.add_embedder(parser)
    arguments = parser.parse_args()
    embedders.fetch(arguments.embedder, progress=True)
    embedder = embedders.load(arguments.embedder)
    cases = build_cases(arguments.conversations, labelled.load(labelled.TUNING), embedder)
    examples = [measure(case) for case in cases]

    for kind, results in cross_validate(examples).items():
        print(kind)
        for figure, values in results.items():
            print(f"  {figure:24} {100 * np.mean(values):5.1f}  of {len(values)}")
    weights, calibration = fit(examples)
    _print_numbers("FITTED_WEIGHTS", weights)
    _print_numbers("ODDS_WITH_VECTORS", calibration.with_vectors)
    _print_numbers("ODDS_WITHOUT_VECTORS", calibration.without_vectors)


if __name__ == "__main__":
    main()
