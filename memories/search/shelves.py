"""What the indexes of a large subject's shelves propose for a query."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from memories import points
from memories.embedders import Vectors
from memories.ranking import Population, Query, keywords
from memories.ranking.candidates import Floats
from tenants.actors import Actor
from tenants.rls import tenant_rows

JOB = "shelve"
# Search rows. About here a scan takes as long as the indexes do.
LARGE = 3_000
# From each index, or more for a large `top_k`.
SEEDS = 50
_SAMPLE = 100
# Of a term's holders only the newest are read. One that has more says little.
_POSTINGS = 1_000
_DATED = 150
# People tell of a thing in the days after it.
_DAYS_AFTER = 3
# A walk that has met this many points of other shelves seldom finds its own.
_WALK = 2_000

# Whatever the statistics say, each list must be read in its index's order and then cut off.
_WIDELY = f"""
    SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true),
        set_config('hnsw.ef_search', '{SEEDS}', true), set_config('enable_sort', 'off', true),
        set_config('hnsw.max_scan_tuples', '{_WALK}', true)
"""
# `shelf + 0` keeps the planner from sorting the whole shelf through a B-tree. A shelf that has
# shrunk to less than a sample is not sought in the graph, where the search for more would go on.
_LOOK_UP = f"""
    WITH sample AS (
        SELECT memory_id, lot, coalesce(-(place <#> %(place)s::halfvec), 'NaN') AS product
        FROM memories_point WHERE shelf = %(shelf)s ORDER BY lot LIMIT {_SAMPLE}
    )
    SELECT (
        SELECT string_agg(uuid_send(memory_id), '') FROM (
            SELECT memory_id FROM memories_point
            WHERE shelf + 0 = %(shelf)s AND %(place)s::halfvec IS NOT NULL
                AND (SELECT count(*) FROM sample) = {_SAMPLE}
            ORDER BY place <#> %(place)s::halfvec LIMIT %(seeds)s
        ) AS nearest
    ), (
        SELECT string_agg(uuid_send(memory_id) || float8send(lot) || float8send(product), '')
        FROM sample
    ), ARRAY(
        SELECT (
            SELECT string_agg(uuid_send(memory_id), '') FROM (
                SELECT memory_id FROM memories_posting WHERE shelf = %(shelf)s AND term = wanted
                ORDER BY memory_id DESC LIMIT {_POSTINGS}
            ) AS holders
        ) FROM unnest(%(terms)s::int8[]) AS wanted
    ), (
        SELECT string_agg(uuid_send(memory_id), '') FROM (
            SELECT memory_id FROM unnest(%(starts)s::int[], %(ends)s::int[]) AS days (first, stop),
            LATERAL (
                SELECT memory_id FROM memories_point WHERE shelf = %(shelf)s AND event_from <> 0
                    AND event_from >= first AND event_from < stop
                UNION ALL (
                    SELECT memory_id FROM memories_point WHERE shelf = %(shelf)s
                        AND said_on >= first AND said_on < stop + {_DAYS_AFTER}
                    ORDER BY said_on
                )
            ) AS within LIMIT {_DATED}
        ) AS dated
    )
"""
_SORTING = "SELECT set_config('enable_sort', 'on', true)"
# `+ 0` keeps the planner off the graph.
_NEAREST_OF_ALL = """
    SELECT string_agg(uuid_send(memory_id), '') FROM (
        SELECT memory_id FROM memories_point WHERE shelf = %(shelf)s AND place IS NOT NULL
        ORDER BY (place <#> %(place)s::halfvec) + 0 LIMIT %(seeds)s
    ) AS nearest
"""
_ID = np.dtype("S16")  # bytes sort as UUIDs do, and so by age
_SAMPLED = np.dtype([("id", _ID), ("lot", ">f8"), ("product", ">f8")])

Ids = NDArray[np.bytes_]


@dataclass(frozen=True, slots=True)
class _Proposal:
    """What one shelf's indexes say of a query."""

    size: float
    nearest: Ids
    dated: Ids
    holders: list[Ids]  # for each term
    holder_counts: list[float]
    cosines: Floats  # of the sample


def propose(
    shelves: Sequence[int],
    query: Query,
    vector: Vectors | None,
    count: int,
    *,
    by_keyword: Callable[[Population], list[UUID] | None],
    actor: Actor,
) -> tuple[list[UUID], Population]:
    """The postings choose by keyword if `by_keyword` gives None."""
    terms = keywords.weightiest(query.terms)
    proposals = [_look_up(shelf, query, terms, vector, count, actor) for shelf in shelves]
    population = _population(proposals, terms)
    lists = [ids for each in proposals for ids in (each.nearest, each.dated)]
    if (matching := by_keyword(population)) is None:
        lists.append(_best_by_keyword(proposals, keywords.worth(query.terms, population), count))
    # NumPy drops the zeros at the end of a value.
    seeds = {UUID(bytes=each.ljust(16, b"\0")) for each in np.concatenate(lists).tolist()}
    return list(seeds.union(matching or ())), population


def _look_up(
    shelf: int, query: Query, terms: list[int], vector: Vectors | None, count: int, actor: Actor
) -> _Proposal:
    periods = sorted(query.periods, key=lambda period: -period.start)
    parameters = {
        "shelf": shelf,
        "place": None if vector is None else HalfVector(points.place(vector[None], shelf)[0]),
        "seeds": count,
        "terms": terms,
        "starts": [period.start for period in periods],
        "ends": [period.end for period in periods],
    }
    [(nearest, sampled, postings, dated)] = tenant_rows(
        actor.tenant.id, _LOOK_UP, parameters, after=_WIDELY
    )
    sample = np.frombuffer(sampled or b"", _SAMPLED)
    size = len(sample) if len(sample) < _SAMPLE else max(_SAMPLE / sample["lot"].max(), _SAMPLE)
    if vector is not None and len(sample) == _SAMPLE and len(_ids(nearest)) < count:
        # The walk was stranded in another shelf's region.
        [(nearest,)] = tenant_rows(actor.tenant.id, _NEAREST_OF_ALL, parameters, after=_SORTING)
    holders = [_ids(each) for each in postings]
    return _Proposal(
        size,
        _ids(nearest) if len(sample) == _SAMPLE else sample["id"],
        _ids(dated),
        holders,
        [_how_many(each, sample["id"]) for each in holders],
        sample["product"] - points.offset(shelf),
    )


def _ids(packed: bytes | None) -> Ids:
    return np.frombuffer(packed or b"", _ID)


def _how_many(newest: Ids, sample: Ids) -> float:
    """If the list was cut off, the sample tells how much of the shelf it covers."""
    if len(newest) < _POSTINGS:
        return len(newest)
    return len(newest) * (len(sample) + 1) / (np.count_nonzero(sample >= newest[-1]) + 1)


def _population(proposals: Sequence[_Proposal], terms: list[int]) -> Population:
    holders = np.sum([each.holder_counts for each in proposals], axis=0)
    return Population(
        size=round(sum(each.size for each in proposals)),
        holders=dict(zip(terms, holders.tolist(), strict=True)),
        cosines=np.concatenate([each.cosines for each in proposals]),
        shares=np.concatenate(
            [np.full(len(p.cosines), p.size / max(len(p.cosines), 1)) for p in proposals]
        ),
    )


def _best_by_keyword(proposals: Sequence[_Proposal], worth: dict[int, float], count: int) -> Ids:
    """By the rarity of the terms that each holds. Of equals, the newest."""
    lists = [holders for each in proposals for holders in each.holders]
    if not lists:
        return _ids(None)
    every = np.concatenate(lists)
    halves = every.view(">u8").astype(np.uint64)
    # The low half is random, and sorting numbers is far quicker than sorting bytes.
    _, first, which = np.unique(halves[1::2], return_index=True, return_inverse=True)
    totals = np.bincount(
        which, np.repeat([*worth.values()] * len(proposals), [len(each) for each in lists])
    )
    best: Ids = every[first[np.lexsort((halves[::2][first], totals))[-count:]]]
    return best
