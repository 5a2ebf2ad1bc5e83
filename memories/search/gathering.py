"""Which rows a search ranks: all within reach, or what indexes propose, with its neighbours.

What an index does not hold yet is always read, so a memory is found straight after its write.
Whenever the candidates might not fill the answer, everything is scanned instead.
"""

import time
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache
from typing import Any
from uuid import UUID

import numpy as np

from memories.access import SearchReach
from memories.embedders import Vectors
from memories.ranking import Population, Query, keywords
from memories.search import scan, shelves
from memories.search.eligibility import Eligibility
from memories.search.request import SearchRequest
from memories.search.scan import Scan
from tenants import jobs
from tenants.actors import Actor
from tenants.projections import Consultation
from tenants.rls import tenant_transaction

# Each costs a statement.
MOST_SHELVES = 8
_NEIGHBOURS = 2
_ASK_AGAIN_SECONDS = 600

# The seeds and what replaced them; the messages that those came from; and the talk around each.
_WIDENED = f"""
    WITH RECURSIVE seed (id) AS (
        SELECT unnest(%(seeds)s::uuid[])
        UNION
        SELECT onward.id FROM seed, LATERAL (
            SELECT unnest(ARRAY[superseded_by_id, outdated_by, origin]) AS id
            FROM memories_memory WHERE id = seed.id
        ) AS onward WHERE onward.id IS NOT NULL
    )
    SELECT id FROM seed
    UNION
    SELECT near.id FROM seed, LATERAL (
        SELECT session_id, position - {_NEIGHBOURS} AS first, position + {_NEIGHBOURS} AS last
        FROM memories_memory WHERE id = seed.id OFFSET 0
    ) AS turn, LATERAL (
        SELECT id FROM memories_memory WHERE session_id = turn.session_id
            AND position >= turn.first AND position <= turn.last
        OFFSET 0
    ) AS near
"""


@dataclass(frozen=True, slots=True)
class Gathering:
    request: SearchRequest
    reach: SearchReach
    eligible: Eligibility
    query: Query
    vector: Vectors | None
    engine: Consultation  # for keywords
    actor: Actor

    def everything(self) -> Scan | None:
        return scan.scan(self.reach, self.eligible, self.actor.tenant, self.vector)

    def likely(self) -> Scan | None:
        if self.request.mode == "keyword" and (found := self._through_engine()):
            return found
        if self.request.all_users:
            return self.everything()
        found, shelf_ids = scan.unless_shelved(
            self.reach, self.eligible, self.actor.tenant, self.vector
        )
        if 0 < len(shelf_ids) <= MOST_SHELVES:
            found = self._through_shelves(shelf_ids)
        if found and len(found.candidates) >= shelves.LARGE:
            _ask_for_shelves(self.reach, self.actor)
        return found or (self.everything() if shelf_ids else None)

    @property
    def _count(self) -> int:
        return max(shelves.SEEDS, 3 * self.request.top_k)

    def _through_engine(self) -> Scan | None:
        terms = keywords.weightiest(self.query.terms)
        counts = terms and self.engine.ask(
            lambda store, projection: store.count(projection, self._within(store), terms)
        )
        if not counts:
            return None
        size, holders = counts
        population = Population(size, holders, np.zeros(0), np.zeros(0))
        seeds = self._ask_engine(population)
        return None if seeds is None else self._widened(seeds, population, unshelved=False)

    def _ask_engine(self, population: Population) -> list[UUID] | None:
        worth = keywords.worth(self.query.terms, population)
        if not worth or self.request.mode == "vector":
            return []
        return self.engine.ask(
            lambda store, projection: store.best(
                projection, self._within(store), worth, self._count
            )
        )

    def _within(self, store: Any) -> Any:
        return store.within(self.reach, all_users=self.request.all_users)

    def _through_shelves(self, shelf_ids: list[int]) -> Scan | None:
        seeds, population = shelves.propose(
            shelf_ids,
            self.query,
            self.vector,
            self._count,
            by_keyword=self._ask_engine,
            actor=self.actor,
        )
        return self._widened(seeds, population, unshelved=True)

    def _widened(
        self, seeds: list[UUID], population: Population, *, unshelved: bool
    ) -> Scan | None:
        chosen = scan.Chosen(_WIDENED, {"seeds": seeds + self.engine.pending}, unshelved)
        found = scan.of_chosen(chosen, self.reach, self.eligible, self.actor.tenant, self.vector)
        if found is None:
            return None
        passing = found.candidates.memory[found.candidates.eligible & found.entries_of(seeds)]
        if len(seeds) >= self._count and len(np.unique(passing)) < 2 * self.request.top_k:
            return None  # a narrow filter
        return replace(found, population=population)


def _ask_for_shelves(reach: SearchReach, actor: Actor) -> None:
    subjects = (*map(str, reach.subject_ids), None)
    asked = _times_asked(actor.tenant.id, subjects, time.monotonic() // _ASK_AGAIN_SECONDS)
    if not asked:
        asked.append(True)
        with tenant_transaction(actor.tenant.id):
            payload: jobs.Payload = {"subjects": list(subjects)}
            jobs.enqueue_once(
                actor, shelves.JOB, payload, subject_id=reach.subject_id, after=timedelta(0)
            )


@lru_cache(maxsize=1024)
def _times_asked(tenant_id: UUID, subjects: tuple[str | None, ...], period: float) -> list[bool]:
    """Rows that are spread over many spaces get no shelf, and must not cost a job each search."""
    return []
