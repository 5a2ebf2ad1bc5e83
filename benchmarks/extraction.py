"""Measure the facts, triples and dates that are extracted with no language model.

benchmarks/extraction_matching.py states what counts as right.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import extraction_matching as matching
from benchmarks import extraction_set
from benchmarks.extraction_matching import Marks
from benchmarks.extraction_set import DateLabel, FactLabel, Item, TripleLabel
from benchmarks.tables import percent, print_table
from memories import dates
from memories.dates.period import DateMention, Period
from memories.extraction import parser
from memories.extraction.contract import Extractor, Statement, Triple, Turn

FindDates = Callable[[str, datetime], Sequence[DateMention]]

_COLUMNS = ("Given", "Right", "Precision (%)", "Labelled", "Found", "Recall (%)")


@dataclass(frozen=True)
class Outcome:
    item: Item
    facts: Marks[Statement, FactLabel]
    triples: Marks[Triple, TripleLabel]
    dates: Marks[Period, DateLabel]


def examine(item: Item, extractor: Extractor, find: FindDates) -> Outcome:
    statements = extractor.extract([item.turn], earlier=item.earlier).statements
    distinct = dict.fromkeys(triple for each in statements for triple in each.triples)
    triples = [triple for triple in distinct if matching.is_counted(triple, item.triples)]
    periods = _periods(item.turn, statements, find)
    return Outcome(
        item,
        facts=matching.mark(
            statements, item.facts, partial(matching.statement_matches, dates=item.dates)
        ),
        triples=matching.mark(triples, item.triples, matching.triple_matches),
        dates=matching.mark(periods, item.dates, matching.period_matches),
    )


def _periods(turn: Turn, statements: Sequence[Statement], find: FindDates) -> list[Period]:
    """Those that the service stores: the statements' own, or else the first in the text."""
    if turn.role == "system":
        return []
    periods = list(dict.fromkeys(each.period for each in statements if each.period))
    return periods or [mention.period for mention in find(turn.text, turn.said_at)[:1]]


def cells(marks: Sequence[Marks[Any, Any]]) -> tuple[object, ...]:
    right, wrong = sum(len(each.right) for each in marks), sum(len(each.wrong) for each in marks)
    found, missed = sum(len(each.found) for each in marks), sum(len(each.missed) for each in marks)
    return (*_share(right, wrong), *_share(found, missed))


def plain_cells(marks: Sequence[Marks[Statement, FactLabel]]) -> tuple[object, ...]:
    found = sum(label.plain for each in marks for label in each.found)
    return _share(found, sum(label.plain for each in marks for label in each.missed))


def _share(good: int, bad: int) -> tuple[object, ...]:
    return good + bad, good, percent([True] * good + [False] * bad)


def print_figures(outcomes: Sequence[Outcome]) -> None:
    topics = {"all": list(outcomes)}
    for outcome in outcomes:
        topics.setdefault(outcome.item.topic, []).append(outcome)
    facts = {topic: [each.facts for each in group] for topic, group in topics.items()}
    print_table(
        "Facts",
        ("Topic", "Items", *_COLUMNS, "Plain", "Found", "Plain recall (%)"),
        [(topic, len(marks), *cells(marks), *plain_cells(marks)) for topic, marks in facts.items()],
    )
    _print_marks("Triples", topics, lambda each: each.triples)
    lookalikes = [outcome for outcome in outcomes if outcome.item.lookalikes]
    _print_marks("Dates", topics | {"any with a lookalike": lookalikes}, lambda each: each.dates)


def _print_marks(
    title: str, groups: Mapping[str, Sequence[Outcome]], part: Callable[[Outcome], Marks[Any, Any]]
) -> None:
    rows = [(name, *cells([part(each) for each in group])) for name, group in groups.items()]
    print_table(title, ("Topic", *_COLUMNS), rows)


def errors(outcome: Outcome) -> list[str]:
    facts, triples, periods = outcome.facts, outcome.triples, outcome.dates
    return [
        *(f"wrong fact: {'!' * each.negated}{each.text}" for each in facts.wrong),
        *(f"missed fact: {label.source}" for label in facts.missed),
        *(
            f"wrong triple: {'!' * each.negated}{each.subject.name}, "
            f"{each.relation} ({each.predicate}), {each.object.name}"
            for each in triples.wrong
        ),
        *(f"missed triple: {label.source}" for label in triples.missed),
        *(f"wrong date: {each.start.isoformat()}/{each.end.isoformat()}" for each in periods.wrong),
        *(f"missed date: {label.source}" for label in periods.missed),
    ]


def print_errors(outcomes: Sequence[Outcome]) -> None:
    print("\n## Errors\n")
    for outcome in outcomes:
        if lines := errors(outcome):
            turn = outcome.item.turn
            print(f"- {turn.text} ({turn.role}, {turn.said_at:%a %Y-%m-%d %H:%M})")
            print(*(f"  - {line}" for line in lines), sep="\n")


def main() -> None:
    command = argparse.ArgumentParser(prog="python -m benchmarks.extraction", description=__doc__)
    command.add_argument(
        "file",
        type=Path,
        nargs="?",
        default=extraction_set.SENTENCES,
        help="the held-out set by default",
    )
    command.add_argument(
        "--errors", action="store_true", help="list them; a set that is tuned on is not held out"
    )
    arguments = command.parse_args()
    try:
        items = extraction_set.load(arguments.file)
    except (OSError, ValueError) as error:
        command.error(str(error))
    parser.fetch(parser.DEFAULT_PARSER)
    extractor = parser.load(parser.DEFAULT_PARSER)
    print(f"# Extraction on {arguments.file.name} (model-labelled)\n")
    print(f"- Extractor: {extractor.name}")
    outcomes = [examine(item, extractor, dates.find) for item in items]
    print_figures(outcomes)
    if arguments.errors:
        print_errors(outcomes)


if __name__ == "__main__":
    main()
