"""Walks of three hops over HTTP, in one user's graph of a million random relations."""

import argparse
from contextlib import closing
from hashlib import md5
from random import Random
from statistics import median
from typing import Any
from uuid import UUID

import psycopg

from benchmarks import copies, hardware
from benchmarks.client import Client
from benchmarks.service import HOST, running_service, wait_for_jobs
from benchmarks.tables import print_table
from benchmarks.timing import Timings

RELATIONS_PER_ENTITY = 5
WALKS = 200


def _id(kind: str, number: str = "n") -> str:
    return f"md5('{kind}' || ({number}))::uuid"


def _grow(database: psycopg.Connection[Any], relations: int) -> None:
    """All are stated by one memory, which a walk still has to look up for each."""
    entities = relations // RELATIONS_PER_ENTITY

    def copy(table: str, times: int, **changed: str) -> None:
        first = f"row.id = (SELECT id FROM graph_{table} ORDER BY id LIMIT 1)"
        copies.insert(database, f"graph_{table}", first, times, id=_id(table), **changed)

    start, end = (f"1 + abs(hashtext('{side}' || n)::int8) % {entities}" for side in "ab")
    copy("entity", entities)
    copy("name", entities, entity_id=_id("entity"), text="'Thing ' || n", folded="'thing ' || n")
    copy("mention", entities, name_id=_id("name"))
    ends = {"subject_id": _id("entity", start), "object_id": _id("entity", end)}
    copy("relation", relations, weight="random()", **ends)
    names = {"subject_name_id": _id("name", start), "object_name_id": _id("name", end)}
    copy("support", relations, relation_id=_id("relation"), **names)
    database.execute("VACUUM ANALYZE")
    database.execute("CHECKPOINT")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hops", description=__doc__)
    parser.add_argument("--relations", type=int, default=1_000_000)
    relations, chance = parser.parse_args().relations, Random(0)

    def any_entity() -> UUID:
        number = chance.randint(1, relations // RELATIONS_PER_ENTITY)
        return UUID(md5(f"entity{number}".encode()).hexdigest())

    print(f"- Hardware: {hardware.describe()}", flush=True)
    with running_service() as service, service.connect_as_owner() as database:
        service.attach()
        from benchmarks import crowd as crowds

        crowd = crowds.found("hops")
        crowd.add("large", 1, reflected=True, graph=True)
        wait_for_jobs(database)
        _grow(database, relations)
        routes = {
            "Neighbours": ("neighbours?depth=3", "relations"),
            "Neighbours, with `cap` 200": ("neighbours?depth=3&cap=200", "relations"),
            "Paths": ("paths?depth=3&to={}", "paths"),
        }
        rows = []
        with closing(Client(HOST, service.port, crowd.key)) as client:
            for name, (route, listed) in routes.items():
                timings = Timings()
                paths = (
                    f"/v1/entities/{any_entity()}/{route.format(any_entity())}"
                    for _ in range(WALKS)
                )
                sizes = [len(timings.record(client.get, path)[listed]) for path in paths]
                rows.append((name, f"{median(sizes):.0f} {listed}", *timings.median_and_p95()))
        print_table(f"{relations:,} relations", ("", "Gives", "Median (ms)", "p95 (ms)"), rows)


if __name__ == "__main__":
    main()
