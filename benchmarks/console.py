"""Time every page of the console's navigation, on a small tenant and on a large one.

An owner opens each through Django's whole request cycle, in this process. A list is also opened
with each value of each of its filters, and at its first row. The slowest of those is shown.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from benchmarks import hardware
from benchmarks.in_process import private_database
from benchmarks.tables import print_table
from benchmarks.timing import Timings

SMALL = 1_000
REPEATS = 3
IN_GRAPH = 300


@dataclass(frozen=True)
class Opened:
    address: str
    milliseconds: float
    queries: int


@dataclass(frozen=True)
class Visited:
    plain: Opened
    variants: list[Opened]

    @property
    def slowest(self) -> Opened:
        return max([self.plain, *self.variants], key=lambda each: each.milliseconds)


class Visitor:
    def __init__(self, size: int) -> None:
        from django.test import Client

        from benchmarks import crowd, crowd_history
        from tenants.actions.people import add_person
        from tenants.models import Role

        filled = crowd.build(f"crowd-{size}", size - IN_GRAPH, reflected=True)
        filled.add(crowd.LARGE_USER, IN_GRAPH, reflected=True, graph=True)
        crowd_history.add_history(filled)
        self.large_user = crowd.LARGE_USER
        self.client = Client(HTTP_HOST="localhost")
        owner, _ = add_person(f"owner-{size}@localhost", Role.OWNER, actor=filled.operator)
        self.client.force_login(owner)

    def context(self, address: str) -> dict[str, Any]:
        response = self.client.get(address)
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status_code}.")
        return getattr(response, "context_data", None) or {}

    def open(self, address: str) -> Opened:
        from django.db import connection
        from django.test.utils import CaptureQueriesContext

        with CaptureQueriesContext(connection) as queries:
            self.context(address)
        count, timings = len(queries), Timings()
        for _ in range(REPEATS):
            timings.record(self.context, address)
        return Opened(address, timings.percentile_ms(50), count)

    def navigation(self) -> dict[str, str]:
        menus = self.context("/admin/")["sidebar_navigation"]
        return {item["title"]: item["link"] for menu in menus for item in menu["items"]}

    def variants(self, address: str) -> Iterator[str]:
        listing = self.context(address).get("cl")
        if listing is None:
            return
        for each in listing.filter_specs:
            values = [value for value, _ in each.lookup_choices]
            for value in [self.large_user] if each.is_typed else values:
                yield f"{address}?{urlencode({each.parameter_name: value})}"
        for row in listing.result_list[:1]:
            yield f"{address}{row.pk}/"

    def visit(self, address: str) -> Visited:
        return Visited(self.open(address), [self.open(each) for each in self.variants(address)])


def main() -> None:
    command = argparse.ArgumentParser(prog="python -m benchmarks.console", description=__doc__)
    command.add_argument("--size", type=int, default=100_000, help="memories in the large tenant")
    size = command.parse_args().size
    if size <= SMALL:
        command.error(f"--size must be more than {SMALL}")
    print(f"# The console\n\n- Embedder: fast\n- Hardware: {hardware.describe()}")
    with private_database():
        small, large = Visitor(SMALL), Visitor(size)
        rows = []
        for title, address in large.navigation().items():
            visited = large.visit(address)
            rows.append(
                (
                    title,
                    f"{visited.plain.milliseconds:.0f}",
                    f"{visited.slowest.milliseconds:.0f}",
                    visited.slowest.address.removeprefix(address),
                    str(small.open(address).queries),
                    str(visited.plain.queries),
                )
            )
        counts = (f"Queries at {each:,}" for each in (SMALL, size))
        print_table(f"Milliseconds at {size:,}", ("Page", "Plain", "Slowest", "At", *counts), rows)

        memories = large.navigation()["Memories"]
        searches = {"A usual user": "user-0", "The large user": large.large_user, "All users": ""}
        timed = {
            label: large.open(f"{memories}?{urlencode({'q': 'favourite food', 'user': user})}")
            for label, user in searches.items()
        }
        print_table(
            "Hybrid search in the list of memories",
            ("Of", "Milliseconds"),
            [(label, f"{opened.milliseconds:.0f}") for label, opened in timed.items()],
        )


if __name__ == "__main__":
    main()
