"""What the whole local stack takes while idle: when new, and once jobs have loaded their models."""

import time
from contextlib import suppress

import psutil

from benchmarks import hardware
from benchmarks.client import Options
from benchmarks.service import running_service, wait_for_jobs
from benchmarks.tables import print_table
from memories.embedders import DEFAULT_EMBEDDER

QUIET_SECONDS = 20


def _totals() -> tuple[int, float]:
    """Bytes, with shared pages counted once, and processor seconds."""
    memory, seconds = 0, 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            memory += process.memory_full_info().pss
            seconds += sum(process.cpu_times()[:4])  # with those of its children that have ended
    return memory, seconds


def measure(when: str) -> list[str]:
    time.sleep(QUIET_SECONDS)
    _, before = _totals()
    time.sleep(QUIET_SECONDS)
    memory, after = _totals()
    return [when, f"{memory / 1e6:,.0f}", f"{(after - before) / QUIET_SECONDS:.1%}"]


def main() -> None:
    with running_service() as service:
        rows = [measure("Just started")]
        with service.tenant("idle", DEFAULT_EMBEDDER) as client:
            said = [{"role": "user", "content": "I moved to Leeds last week. I keep bees."}]
            client.post("/v1/messages", {"user_id": "ann", "session_id": "s", "messages": said})
            client.upload("ann", "bees.md", b"# Bees\n\nA hive is opened once a week in May.")
            client.search("ann", "Where do I live?", Options(learn=True))
        with service.connect_as_owner() as database:
            wait_for_jobs(database)
        rows.append(measure("After a message, a document and a search"))
    print(hardware.describe())
    print_table("Idle", ["When", "PSS (MB)", "Of one core"], rows)


if __name__ == "__main__":
    main()
