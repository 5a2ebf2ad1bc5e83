"""A search over HTTP as a user grows, as other users arrive, and under load.

Each user holds LoCoMo turns, made up to its size with invented memories.
"""

import argparse
import os
from collections.abc import Sequence
from contextlib import closing
from statistics import fmean
from typing import TYPE_CHECKING, Any

import psycopg

from benchmarks import command_line, copies, figures, hardware, load, locomo, speed
from benchmarks.client import Client, Options
from benchmarks.locomo import Conversation
from benchmarks.service import HOST, Service, running_service, wait_for_jobs
from benchmarks.tables import percent, print_table
from benchmarks.timing import Timings

if TYPE_CHECKING:
    from benchmarks.crowd import Crowd

SMALL = 600
# The scan of a large user is slow, and its time is only there to compare with.
_TIMED_QUESTIONS = 300
_BYTES = """
    SELECT CASE WHEN relname ~ 'point|posting' THEN 'shelves' ELSE 'rest' END,
        sum(pg_total_relation_size(relid))
    FROM pg_stat_user_tables WHERE relname ~ '^memories_' AND relname !~ 'recall' GROUP BY 1
"""


class User:
    def __init__(
        self, size: int, conversations: Sequence[Conversation], crowd: "Crowd", client: Client
    ) -> None:
        self.size, self.id, self.client = size, str(size), client
        self.turn_of: dict[str, str] = {}
        self.questions: list[tuple[str, frozenset[str]]] = []
        for each in conversations:
            if len(self.turn_of) + len(each.session_of_turn()) > size:
                continue
            for session in each.sessions:
                own = locomo.Session(each.id + session.id, session.occurred_at, session.turns)
                stored = speed.post_session(client, self.id, own)
                self.turn_of |= {memory: each.id + turn for memory, turn in stored.items()}
            self.questions += [
                (question.text, frozenset(each.id + turn for turn in question.evidence))
                for question in each.questions
            ]
        crowd.add(self.id, size - len(self.turn_of), reflected=True)

    def recall(self) -> str:
        return percent([fmean(self._recall(*question) for question in self.questions)])

    def _recall(self, text: str, evidence: frozenset[str]) -> float:
        results = self.client.search(self.id, text, Options())
        return figures.turn_recall([self.turn_of.get(each.id, "") for each in results], evidence)

    def timed(self) -> Timings:
        timings, stride = Timings(), max(len(self.questions) // _TIMED_QUESTIONS, 1)
        for text, _ in self.questions[::stride]:
            timings.record(self.client.search, self.id, text, Options(learn=True))
        return timings


def _add_other_users(database: psycopg.Connection[Any], rows: int) -> None:
    """Copies of the small user's search rows, in its tenant. They have no memories behind them."""
    theirs = f"row.subject_id = (SELECT id FROM tenants_subject WHERE name = '{SMALL}')"
    ids = {"memory_id": "gen_random_uuid()", "subject_id": "md5(n::text)::uuid"}
    copies.insert(database, "memories_searchrow", theirs, rows // SMALL, **ids)
    database.execute("VACUUM ANALYZE memories_searchrow")
    database.execute("CHECKPOINT")


def run(
    service: Service, conversations: Sequence[Conversation], options: argparse.Namespace
) -> None:
    service.attach()
    from benchmarks import crowd as crowds
    from tenants import job_runner

    crowd = crowds.found("growth", options.embedder)
    with (
        closing(Client(HOST, service.port, crowd.key)) as client,
        service.connect_as_owner() as database,
    ):
        # No job runs, so nothing is shelved or learned until the scan has been measured.
        with job_runner.reserved(crowd.actor.tenant.id):
            users = [User(size, conversations, crowd, client) for size in (SMALL, *options.sizes)]
            crowds.update_statistics()
            scanned = [(user.recall(), *user.timed().median_and_p95()) for user in users]
            database.execute("UPDATE memories_recall SET learn = false")
        wait_for_jobs(database)
        database.execute("VACUUM ANALYZE")
        indexed = [(user.recall(),) for user in users]
        header = ("Recall@10", "Median (ms)", "p95 (ms)")
        print_table(
            "Growth",
            ("Memories", *(f"Scan: {name}" for name in header), *header),
            [
                (user.size, *before, *after, *user.timed().median_and_p95())
                for user, before, after in zip(users, scanned, indexed, strict=True)
            ],
        )
        size = dict(database.execute(_BYTES).fetchall())
        shelved = sum(options.sizes)
        print(f"\nBytes a memory: {size['rest'] / (SMALL + shelved):,.0f}.", end=" ")
        print(f"More on a shelf: {size['shelves'] / shelved:,.0f}.", flush=True)

        small = users[0]
        wait_for_jobs(database)
        _add_other_users(database, options.others)
        print_table(
            f"With {options.others:,} search rows of other users",
            ("Memories", *header[1:]),
            [(user.size, *user.timed().median_and_p95()) for user in users],
        )
        peers = [f"peer-{number}" for number in range(load.USERS)]
        for peer in peers:
            crowd.add(peer, SMALL, reflected=True)
        wait_for_jobs(database)
        asked = [(peer, each.question) for peer in peers for each in crowd.said[peer]]
        load.report(service.port, crowd.key, asked, list(small.turn_of))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    command_line.add_conversations(parser)
    command_line.add_embedder(parser, "fast")
    parser.add_argument("--sizes", type=int, nargs="+", default=[3_000, 6_000, 60_000])
    parser.add_argument("--others", type=int, default=1_000_000, help="rows of other users")
    options = parser.parse_args()
    print(f"- Embedder: {options.embedder}\n- Hardware: {hardware.describe()}", flush=True)
    with running_service(MEMORYSITE_WEB_WORKERS=str(os.cpu_count())) as service:
        run(service, options.conversations, options)


if __name__ == "__main__":
    main()
