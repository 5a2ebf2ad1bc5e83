"""Measure what extraction costs on LoCoMo, against its parsing and embedding alone.

Each session is posted to a running service whose worker is warm and idle. Its analysis job is
timed from when the worker claims it until it has succeeded, which covers all that the job reads
and writes, and leaves out the broker's delay and the summaries that follow. Once the worker is
idle again, this process parses the same turns and embeds the facts that they gave.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import psycopg
from spacy.language import Language

from benchmarks import command_line, hardware
from benchmarks.client import Client, ServiceError
from benchmarks.locomo import Conversation, Session
from benchmarks.service import running_service, wait_for_jobs
from benchmarks.tables import print_table
from memories import embedders
from memories.embedders import Embedder
from memories.extraction import parser

WARM_UP_SESSIONS = 5

# A job's row does not say when it was claimed, so the throwaway database is made to note it.
_NOTE_CLAIMS = """
    ALTER TABLE tenants_job ADD COLUMN claimed_at timestamptz;
    CREATE FUNCTION note_claim() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN NEW.claimed_at = clock_timestamp(); RETURN NEW; END';
    CREATE TRIGGER note_claim BEFORE UPDATE ON tenants_job FOR EACH ROW
        WHEN (NEW.attempts > OLD.attempts) EXECUTE FUNCTION note_claim();
"""
_JOB = """
    SELECT status, attempts, error, result, finished_at - claimed_at FROM tenants_job
    WHERE kind = 'analyse' AND payload->'memories' ? %s
"""
_CONTENTS = "SELECT content FROM memories_memory WHERE id = ANY(%s::uuid[])"


@dataclass(frozen=True)
class Cost:
    """Of one session, in seconds."""

    turns: int
    facts: int
    job: float
    parsing: float
    embedding: float


@dataclass(frozen=True)
class Meter:
    client: Client
    database: psycopg.Connection[Any]
    nlp: Language
    embedder: Embedder

    def cost(self, user_id: str, session: Session) -> Cost:
        ids = self.client.add_messages(user_id, session.id, session.messages, extract=True)
        wait_for_jobs(self.database)
        seconds, facts = self._outcome(ids[0])
        texts = [turn.content for turn in session.turns]
        start = time.perf_counter()
        list(self.nlp.pipe(texts))
        parsed = time.perf_counter()
        if facts:
            self.embedder.embed_texts(facts)
        return Cost(len(texts), len(facts), seconds, parsed - start, time.perf_counter() - parsed)

    def _outcome(self, message_id: str) -> tuple[float, list[str]]:
        [(status, attempts, error, result, took)] = self.database.execute(_JOB, [message_id])
        if (status, attempts) != ("succeeded", 1):
            raise ServiceError(f"An analysis job did not succeed at its first attempt. {error}")
        rows = self.database.execute(_CONTENTS, [result["memory_ids"]])
        return took.total_seconds(), [content for (content,) in rows]


def print_costs(costs: Sequence[Cost]) -> None:
    turns, facts = sum(each.turns for each in costs), sum(each.facts for each in costs)
    print(f"- Stored: {len(costs)} sessions, {turns} turns, {facts} facts")
    seconds = {
        "analysis jobs": [each.job for each in costs],
        "parsing alone": [each.parsing for each in costs],
        "embedding alone": [each.embedding for each in costs],
        "parsing and embedding": [each.parsing + each.embedding for each in costs],
    }
    alone = sum(seconds["parsing and embedding"])
    rows = [
        (work, f"{sum(each):.2f}", f"{1000 * median(each):.1f}", f"{sum(each) / alone:.2f}")
        for work, each in seconds.items()
    ]
    print_table("Cost", ("Work", "In all (s)", "Median session (ms)", "Ratio"), rows)


def run(conversations: Sequence[Conversation], embedder_name: str) -> None:
    embedders.fetch(embedder_name, progress=True)
    parser.fetch(parser.DEFAULT_PARSER)
    extractor = parser.load(parser.DEFAULT_PARSER)
    print("# The cost of extraction on LoCoMo (Maharana et al., ACL 2024)\n")
    print(f"- Extractor: {extractor.name}\n- Embedder: {embedder_name}")
    print(f"- Hardware: {hardware.describe()}", flush=True)
    sessions = [(each.id, session) for each in conversations for session in each.sessions]
    with (
        running_service() as service,
        service.connect_as_owner() as database,
        service.tenant("locomo", embedder_name) as client,
    ):
        database.execute(_NOTE_CLAIMS)
        meter = Meter(client, database, extractor.nlp, embedders.load(embedder_name))
        for number, (_, session) in enumerate(sessions[:WARM_UP_SESSIONS]):
            meter.cost(f"warm-up-{number}", session)
        costs = [meter.cost(user_id, session) for user_id, session in sessions]
    print_costs(costs)


def main() -> None:
    command = argparse.ArgumentParser(
        prog="python -m benchmarks.extraction_cost", description=__doc__
    )
    command_line.add_conversations(command)
    command_line.add_embedder(command)
    arguments = command.parse_args()
    run(arguments.conversations, arguments.embedder)


if __name__ == "__main__":
    main()
