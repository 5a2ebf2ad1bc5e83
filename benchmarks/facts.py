"""Measure ranking and calibration on small model-labelled stores of facts and chats, over HTTP."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks import command_line, figures, labelled
from benchmarks.client import Client, Message, Options
from benchmarks.labelled import Question, Store
from benchmarks.service import running_service
from benchmarks.tables import percent, print_table
from memories import embedders

MODES = ("hybrid", "vector", "keyword")
# The most that the API allows, so that every store is ranked whole.
TOP_K = 200
# What the API promises of `score`.
DIRECT_ANSWER_ABOVE = 0.5
UNRELATED_BELOW = 0.3
SIZES = {
    "1": range(1, 2),
    "2 to 5": range(2, 6),
    "6 to 19": range(6, 20),
    "20 or more": range(20, sys.maxsize),
}


@dataclass(frozen=True)
class Outcome:
    store: Store
    question: Question
    scores: Mapping[str, float]  # by the file's ids, best first

    @property
    def ranking(self) -> list[str]:
        return list(self.scores)


def add_store(client: Client, store: Store) -> dict[str, str]:
    """Store one user's memories, and return the file's id for each of the service's."""
    ids = [client.add_fact(store.name, fact.content) for fact in store.facts]
    for session in store.sessions:
        messages = [
            Message(turn.role, turn.name, turn.content, session.occurred_at)
            for turn in session.turns
        ]
        ids += client.add_messages(store.name, session.id, messages)
    return dict(zip(ids, store.memory_ids, strict=True))


def examine(client: Client, stores: Sequence[Store]) -> dict[str, list[Outcome]]:
    """Ask every question in every mode."""
    outcomes: dict[str, list[Outcome]] = {mode: [] for mode in MODES}
    for store in stores:
        label_of = add_store(client, store)
        for mode in MODES:
            for question in store.questions:
                results = client.search(store.name, question.text, Options(TOP_K, mode=mode))
                scores = {label_of[result.id]: result.score for result in results}
                outcomes[mode].append(Outcome(store, question, scores))
    return outcomes


def ranking_cells(outcomes: Sequence[Outcome]) -> tuple[object, ...]:
    marked = [(each.ranking, each.question.answers) for each in outcomes if each.question.answers]
    return (
        len(marked),
        percent(figures.top_one(*pair) for pair in marked),
        percent(figures.turn_recall(*pair, k=3) for pair in marked),
        percent(figures.reciprocal_rank(*pair) for pair in marked),
    )


def calibration_cells(outcomes: Sequence[Outcome]) -> tuple[object, ...]:
    """An answer that was not returned counts as scoring 0, and so does an empty result."""
    direct = [each.scores.get(answer, 0) for each in outcomes for answer in each.question.answers]
    best = [max(each.scores.values(), default=0) for each in outcomes if not each.question.answers]
    return (
        len(direct),
        percent(score > DIRECT_ANSWER_ABOVE for score in direct),
        len(best),
        percent(score < UNRELATED_BELOW for score in best),
    )


def print_ranking(outcomes: Mapping[str, Sequence[Outcome]]) -> None:
    by_mode = {mode: _by_kind(outcomes[mode]) for mode in MODES}
    rows = [
        (f"{kind}, {mode}", *ranking_cells(by_mode[mode][kind]))
        for kind in by_mode["hybrid"]
        for mode in MODES
    ]
    print_table("Ranking", ("Stores, mode", "Questions", "Top-1", "Recall@3", "MRR"), rows)


def print_calibration(outcomes: Sequence[Outcome]) -> None:
    by_size = {
        label: [each for each in outcomes if each.store.size in sizes]
        for label, sizes in SIZES.items()
    }
    columns = (
        "Direct answers",
        f"Above {DIRECT_ANSWER_ABOVE} (%)",
        "Unanswerable",
        f"Best below {UNRELATED_BELOW} (%)",
    )
    for name, groups in (("size", by_size), ("kind", _by_kind(outcomes))):
        rows = [(label, *calibration_cells(group)) for label, group in groups.items()]
        print_table(f"Calibration by {name}", (f"Store {name}", *columns), rows)


def _by_kind(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    groups = {"all": list(outcomes)}
    for outcome in outcomes:
        groups.setdefault(outcome.store.kind, []).append(outcome)
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.facts", description=__doc__)
    parser.add_argument(
        "file", type=Path, nargs="?", default=labelled.HELD_OUT, help="the held-out set by default"
    )
    command_line.add_embedder(parser)
    arguments = parser.parse_args()
    try:
        stores = labelled.load(arguments.file)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    embedder_name = arguments.embedder
    embedders.fetch(embedder_name, progress=True)
    print(f"# Retrieval on {arguments.file.name} (model-labelled)\n\n- Embedder: {embedder_name}")
    with running_service() as service, service.tenant("facts", embedder_name) as client:
        outcomes = examine(client, stores)
    print_ranking(outcomes)
    print_calibration(outcomes["hybrid"])


if __name__ == "__main__":
    main()
