"""Measure how many contradictions the service raises with no language model, and how many falsely.

Each pair belongs to a user of its own. It counts as raised if that user has any conflict, whether
it waits for a person or was superseded by itself.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from benchmarks import command_line
from benchmarks.client import Client, Message
from benchmarks.service import Service, running_service, wait_for_jobs
from benchmarks.tables import percent, print_table
from memories.embedders import DEFAULT_EMBEDDER

HELD_OUT = Path(__file__).parent / "data" / "conflicts_held_out.json"
TUNING = HELD_OUT.with_name("conflicts_tuning.json")
SLUG = "conflicts"
EARLIER = datetime(2025, 2, 3, 10, tzinfo=UTC)
LATER = EARLIER + timedelta(weeks=3)

_COLUMNS = ("Conflicting", "Caught", "Caught (%)", "Compatible", "Raised", "Falsely raised (%)")


class Pair(BaseModel):
    topic: Literal["personal", "support", "project"]
    label: Literal["conflict", "compatible"]
    case: str
    form: Literal["memory", "message"]
    earlier: str
    later: str


class Pairs(BaseModel):
    about: str
    pairs: list[Pair]


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    raised: bool
    superseded: bool


def load(path: Path) -> list[Pair]:
    return Pairs.model_validate_json(path.read_bytes()).pairs


def examine(service: Service, pairs: Sequence[Pair]) -> list[Outcome]:
    users = {f"user-{number}": pair for number, pair in enumerate(pairs)}
    with service.tenant(SLUG, DEFAULT_EMBEDDER) as client, service.connect_as_owner() as database:
        for user_id, pair in users.items():
            _state(client, user_id, pair.form, pair.earlier, EARLIER)
            _state(client, user_id, pair.form, pair.later, LATER)
        wait_for_jobs(database)
        service.command("reflect", SLUG)
        found = {user_id: _statuses(client, user_id) for user_id in users}
    return [Outcome(users[name], bool(each), "resolved" in each) for name, each in found.items()]


def _state(client: Client, user_id: str, form: str, text: str, at: datetime) -> None:
    if form == "message":
        message = Message("user", None, text, at)
        client.add_messages(user_id, f"{user_id}-{at.date()}", [message], extract=True)
    else:
        client.post("/v1/memories", {"user_id": user_id, "content": text, "occurred_at": at})


def _statuses(client: Client, user_id: str) -> list[str]:
    return [each["status"] for each in client.get(f"/v1/conflicts?user_id={user_id}")["results"]]


def cells(outcomes: Sequence[Outcome]) -> tuple[object, ...]:
    caught = [each.raised for each in outcomes if each.pair.label == "conflict"]
    raised = [each.raised for each in outcomes if each.pair.label == "compatible"]
    return len(caught), sum(caught), percent(caught), len(raised), sum(raised), percent(raised)


def print_figures(outcomes: Sequence[Outcome]) -> None:
    print_table("Overall", ("Pairs", *_COLUMNS), [("all", *cells(outcomes))])
    _print_by("Topic", outcomes, lambda pair: pair.topic)
    _print_by("Form", outcomes, lambda pair: pair.form)
    _print_by("Case", outcomes, lambda pair: pair.case)
    superseded = [each.pair.label for each in outcomes if each.superseded]
    print(
        f"\nSuperseded with no person: {superseded.count('conflict')} conflicting pairs "
        f"and {superseded.count('compatible')} compatible pairs."
    )


def _print_by(title: str, outcomes: Sequence[Outcome], group: Callable[[Pair], str]) -> None:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[group(outcome.pair)].append(outcome)
    rows = [(name, *cells(members)) for name, members in sorted(groups.items())]
    print_table(f"By {title.lower()}", (title, *_COLUMNS), rows)


def print_errors(outcomes: Sequence[Outcome]) -> None:
    print("\n## Errors\n")
    for outcome in outcomes:
        pair = outcome.pair
        if outcome.raised != (pair.label == "conflict"):
            fault = "falsely raised" if outcome.raised else "missed"
            print(f"- {fault} ({pair.form}): {pair.earlier} | {pair.later}")


def main() -> None:
    command = argparse.ArgumentParser(prog="python -m benchmarks.conflicts", description=__doc__)
    source = command.add_mutually_exclusive_group()
    source.add_argument("--file", type=Path, default=HELD_OUT, help="the held-out set by default")
    source.add_argument(
        "--tuning", action="store_const", const=TUNING, dest="file", help="the set tuned on"
    )
    command.add_argument(
        "--errors", action="store_true", help="list them; a set that is tuned on is not held out"
    )
    command.add_argument(
        "--every",
        type=command_line.positive,
        default=1,
        metavar="N",
        help="take only every Nth pair, to be quick",
    )
    arguments = command.parse_args()
    try:
        pairs = load(arguments.file)[:: arguments.every]
    except (OSError, ValueError) as error:
        command.error(str(error))
    with running_service() as service:
        outcomes = examine(service, pairs)
    print(f"# Conflicts on {arguments.file.name} (model-labelled)")
    print_figures(outcomes)
    if arguments.errors:
        print_errors(outcomes)


if __name__ == "__main__":
    main()
