"""Time `memorysite importmemories` on a chat history, beside a running service, at two sizes."""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks import command_line, hardware
from benchmarks.client import Options, ServiceError
from benchmarks.service import COMMAND, Service, running_service
from benchmarks.tables import print_table
from memories import embedders

SLUG = "importing"
USERS = 50
TURNS_PER_SESSION = 20
TARGET_PER_SECOND = 500
TARGET_GROWTH = 0.2
# How long the worker is watched afterwards, to see vectors follow.
WATCH_SECONDS = 8
# Each is in one message: the first, the middle one and the last.
KEYWORDS = ("zeppelin", "marzipan", "quokka")

_CLAUSES = (
    "I, My sister, Our neighbour, A colleague, My old teacher, The whole family",
    "booked, cancelled, paid for, asked about, recommended, forgot about, enjoyed, put off",
    "a pottery class, the night train, a dental check, the allotment, a used bicycle, the choir",
    "in Leeds, near the harbour, before the holidays, despite the rain, with two friends, online",
)
_VECTORS = "SELECT count(embedding), count(*) FROM memories_searchrow WHERE kind = 'message'"


@dataclass(frozen=True)
class Run:
    messages: int
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    embedded_share: float
    vectors_per_second: float


def write_history(path: Path, count: int) -> dict[str, str]:
    """Messages of one to four sentences, with no ids. Gives the user who said each keyword."""
    chance, start = random.Random(count), datetime(2025, 1, 1, tzinfo=UTC)
    planted = dict(zip((0, count // 2, count - 1), KEYWORDS, strict=True))
    speakers = {}

    def sentence() -> str:
        words = " ".join(chance.choice(each.split(", ")) for each in _CLAUSES)
        return f"{words} in week {chance.randint(1, 52)}."

    with path.open("w") as file:
        for number in range(count):
            session = number // TURNS_PER_SESSION
            user_id = f"user-{session % USERS}"
            sentences = [sentence() for _ in range(chance.randint(1, 4))]
            if keyword := planted.get(number):
                sentences.append(f"There was a {keyword}.")
                speakers[keyword] = user_id
            row = {
                "user_id": user_id,
                "session_id": f"chat-{session}",
                "role": ("user", "assistant")[number % 2],
                "content": " ".join(sentences),
                "occurred_at": (start + timedelta(minutes=number)).isoformat(),
            }
            print(json.dumps(row), file=file)
    return speakers


def run_command(service: Service, path: Path, count: int) -> tuple[float, float, int]:
    """Seconds, CPU seconds and peak resident bytes of the whole process, start-up included."""
    start = time.perf_counter()
    command = [COMMAND, "importmemories", SLUG, str(path), "--json"]
    with subprocess.Popen(command, env=service.environment, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status or json.loads(printed)["imported"] != count:
        raise ServiceError(f"Not every message was imported: {printed.decode()}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, usage.ru_utime + usage.ru_stime, peak


def measure(count: int, embedder: str) -> Run:
    """On a service of its own, so that no backlog of one run slows the next."""
    with running_service() as service, service.tenant(SLUG, embedder) as client:
        path = service.home.parent / "history.jsonl"
        speakers = write_history(path, count)
        figures = run_command(service, path, count)
        for keyword, user_id in speakers.items():
            if not client.search(user_id, keyword, Options(mode="keyword")):
                raise ServiceError(f"The message with '{keyword}' was not found at once.")
        with service.connect_as_owner() as database:
            [(before, parts)], start = database.execute(_VECTORS).fetchall(), time.perf_counter()
            after = before
            while after < parts and time.perf_counter() - start < WATCH_SECONDS:
                time.sleep(1)
                [(after, parts)] = database.execute(_VECTORS).fetchall()
        if not after:
            raise ServiceError("No vectors followed.")
        return Run(
            count, *figures, before / parts, (after - before) / (time.perf_counter() - start)
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.importing", description=__doc__)
    parser.add_argument("--messages", type=int, default=50_000, help="and a tenth as many")
    command_line.add_embedder(parser)
    options = parser.parse_args()
    if options.messages < 10 * len(KEYWORDS):
        parser.error(f"--messages must be at least {10 * len(KEYWORDS)}")
    embedder = options.embedder
    embedders.fetch(embedder, progress=True)
    small, large = (measure(options.messages // share, embedder) for share in (10, 1))
    print(f"{hardware.describe()}\nEmbedder: {embedder}")
    print_table(
        "The command, while the worker embeds and extracts facts",
        ["Messages", "Seconds", "A second", "CPU s", "Peak MiB", "Embedded by then", "Vectors/s"],
        (
            [
                f"{run.messages:,}",
                f"{run.seconds:.1f}",
                f"{run.messages / run.seconds:,.0f}",
                f"{run.cpu_seconds:.1f}",
                f"{run.peak_bytes / 2**20:.0f}",
                f"{run.embedded_share:.0%}",
                f"{run.vectors_per_second:.0f}",
            ]
            for run in (small, large)
        ),
    )
    print(
        "\nThe first, middle and last messages were found by keyword as the command ended.\n"
        f"Speed: {large.messages / large.seconds:,.0f} a second (target {TARGET_PER_SECOND}).\n"
        f"Peak memory: {large.peak_bytes / small.peak_bytes - 1:+.1%} for ten times the messages "
        f"(target within {TARGET_GROWTH:.0%})."
    )


if __name__ == "__main__":
    main()
