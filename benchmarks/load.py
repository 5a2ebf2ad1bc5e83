"""Requests as fast as the service answers them, from several clients at once."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

from benchmarks.client import Client, Options
from benchmarks.service import HOST
from benchmarks.tables import print_table
from benchmarks.timing import Timings

USERS = 10
CLIENTS = 6
SECONDS = 30

Act = Callable[[Client, Random], object]


def sustain(port: int, key: str, act: Act) -> Timings:
    timings, ends = Timings(), time.monotonic() + SECONDS

    def keep_asking(seed: int) -> None:
        chance = Random(seed)
        with closing(Client(HOST, port, key)) as client:
            while time.monotonic() < ends:
                timings.record(act, client, chance)

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(keep_asking, range(CLIENTS)))
    return timings


def report(port: int, key: str, asked: Sequence[tuple[str, str]], ids: Sequence[str]) -> None:
    """`asked` has pairs of a user and a question."""
    acts: dict[str, Act] = {
        "Reads by id": lambda client, chance: client.memory(chance.choice(ids)),
        "Searches": lambda client, chance: client.search(
            *chance.choice(asked), Options(learn=True)
        ),
    }
    rows = []
    for name, act in acts.items():
        timings = sustain(port, key, act)
        rate = len(timings.seconds) / SECONDS
        rows.append((name, f"{rate:.0f}", *timings.median_and_p95()))
    print_table(f"{CLIENTS} clients", ("", "A second", "Median (ms)", "p95 (ms)"), rows)
