"""Ours over HTTP, beside mem0ai in its own process and beside a bare pgvector query."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import command_line, figures, hardware, speed
from benchmarks.baseline import Baseline
from benchmarks.client import Options
from benchmarks.locomo import Conversation
from benchmarks.service import running_service
from benchmarks.tables import percent, print_table
from benchmarks.timing import Timings
from memories import embedders
from memories.embedders import DEFAULT_EMBEDDER, files

PACKAGES = (
    "mem0ai==2.2.1",
    *(f"{each}=={version(each)}" for each in ("onnxruntime", "tokenizers")),
)

Ask = Callable[[str, str, str], tuple[float, list[str]]]


@contextmanager
def mem0() -> Iterator[Ask]:
    model = files.in_cache(DEFAULT_EMBEDDER)
    assert model is not None
    with TemporaryDirectory(prefix="memorysite-bench-") as folder:
        python = Path(folder, "bin", "python")
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qq", *PACKAGES], check=True)
        script = Path(__file__).with_name("rival_mem0.py")
        arguments = (script, model.graph, model.folder / files.TOKENIZER, folder)
        command = [str(python), "-P", *map(str, arguments)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as child:

            def ask(*request: str) -> tuple[float, list[str]]:
                assert child.stdout
                print(json.dumps(request), file=child.stdin, flush=True)
                seconds, ids = json.loads(child.stdout.readline())
                return seconds, ids

            assert child.stdout
            print(f"- mem0ai: {json.loads(child.stdout.readline())}", flush=True)
            yield ask


def run(conversations: Sequence[Conversation]) -> None:
    embedders.fetch(DEFAULT_EMBEDDER, progress=True)
    embedder = embedders.load(DEFAULT_EMBEDDER)
    print(f"- Hardware: {hardware.describe()}")
    timings: dict[str, Timings] = defaultdict(Timings)
    recalls: dict[str, list[float]] = defaultdict(list)
    with (
        mem0() as rival,
        running_service() as service,
        service.connect_as_owner() as connection,
        service.tenant("rival", DEFAULT_EMBEDDER) as client,
    ):
        baseline = Baseline(connection, embedder)
        speed.warm_up(client, embedder)
        turn_of = speed.store(conversations, client, embedder, baseline).turn_of
        for each in conversations:
            for turn in (turn for session in each.sessions for turn in session.turns):
                # It has no field for the speaker that its search would use.
                [memory_id] = rival("add", each.id, f"{turn.speaker}: {turn.content}")[1]
                turn_of[memory_id] = turn_of[each.id + turn.content] = turn.id

        def ours(user_id: str, query: str) -> list[str]:
            return [each.id for each in client.search(user_id, query, Options(learn=True))]

        def bare(user_id: str, query: str) -> list[str]:
            return [user_id + text for text in baseline.search(user_id, query)]

        for each in conversations:
            for question in each.questions:
                found = {
                    "Memorysite, over HTTP": timings["Memorysite, over HTTP"].record(
                        ours, each.id, question.text
                    ),
                    "Bare pgvector": timings["Bare pgvector"].record(bare, each.id, question.text),
                }
                seconds, found["mem0ai, in process"] = rival("search", each.id, question.text)
                timings["mem0ai, in process"].seconds.append(seconds)
                for name, ids in found.items():
                    ranking = [turn_of[memory_id] for memory_id in ids]
                    recalls[name].append(figures.turn_recall(ranking, question.evidence))
    print_table(
        "Search",
        ("", "Turn recall@10", "Median (ms)", "p95 (ms)"),
        [
            (name, percent(recalls[name]), *times.median_and_p95())
            for name, times in timings.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rival", description=__doc__)
    command_line.add_conversations(parser)
    run(parser.parse_args().conversations)


if __name__ == "__main__":
    main()
