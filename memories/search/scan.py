"""The one statement that reads every search row within reach, as columns for NumPy.

The scan is exact: `top_k` is always filled, and keyword statistics come only from what the
caller may see. One row of packed bytes comes back, since Python would spend more on building a
tuple for each memory than PostgreSQL does on the whole scan.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from memories.access import SearchReach
from memories.embedders import Vectors
from memories.index import memory_key
from memories.models.search import FEATURES
from memories.ranking import Candidates, Population
from memories.ranking.candidates import Flags, Integers, is_among
from memories.search.eligibility import Eligibility
from memories.text import term_keys
from tenants.actors import TenantInfo
from tenants.rls import tenant_rows

# Vectors have unit length. The width is checked in case a model has changed under its name.
_SCAN = """
    SELECT string_agg(features, ''), string_agg(terms, ''), string_agg(boolsend({eligible}), ''),
        string_agg(float8send(
            CASE WHEN vector_dims(embedding) = %(width)s::int
            THEN -(embedding <#> %(vector)s::halfvec) ELSE 'NaN' END
        ), '')
    FROM ({rows}) AS row WHERE {scanned}
"""
_ROWS = "SELECT * FROM memories_searchrow WHERE model = %(model)s AND {reach}"
# A shelf has the columns that a reach names, and never expires.
_SHELVES = """
    SELECT id FROM memories_shelf, (SELECT NULL::timestamptz) AS never (expires_at)
    WHERE model = %(model)s AND {reach}
"""
_UNLESS_SHELVED = """
    WITH shelves AS (SELECT ARRAY({shelves}) AS ids)
    SELECT ids, scan.* FROM shelves, ({scan} AND (SELECT ids = '{{}}' FROM shelves)) AS scan
"""
_CHOSEN = """
    SELECT row.* FROM ({chosen}) AS chosen, LATERAL (
        SELECT * FROM memories_searchrow WHERE memory_id = chosen.id OFFSET 0
    ) AS row WHERE model = %(model)s AND {reach}
"""
_LIFECYCLE = ("fading", "outdated", "successor", "consolidated")
_LAYOUT = np.dtype([(name, read) for name, _, read in FEATURES])
# PostgreSQL counts microseconds since 2000.
_UNIX_SECONDS_AT_2000 = 946_684_800


@dataclass(frozen=True, slots=True)
class Scan:
    candidates: Candidates
    ids: NDArray[np.uint64]  # each as two halves
    stored_part: Integers
    origin: Integers  # the `memory` of its first source, or 0
    derived: Flags
    has_triples: bool
    fading: Integers  # a `Fading`
    outdated: Flags
    successor: Integers  # the `memory` of what replaced it, or 0
    consolidated: Flags
    population: Population | None = None  # if the candidates are only some of what is within reach

    def memory_id(self, entry: int) -> UUID:
        high, low = self.ids[entry].tolist()
        return UUID(int=high << 64 | low)

    def entries_of(self, memory_ids: Iterable[UUID]) -> Flags:
        return is_among(self.candidates.memory, [memory_key(each) for each in memory_ids])


def statement(reach: SearchReach, eligibility: Eligibility) -> str:
    return _over(_within(reach, _ROWS), eligibility)


def _within(reach: SearchReach, select: str) -> str:
    return " UNION ALL ".join(select.format(reach=each) for each in reach.branches)


def _over(rows: str, eligibility: Eligibility) -> str:
    return _SCAN.format(eligible=eligibility.condition, rows=rows, scanned=eligibility.scanned)


def scan(
    reach: SearchReach, eligibility: Eligibility, tenant: TenantInfo, vector: Vectors | None
) -> Scan | None:
    """None if nothing is within reach."""
    parameters = _parameters(reach, eligibility, tenant, vector)
    [columns] = tenant_rows(tenant.id, statement(reach, eligibility), parameters)
    return _unpack(*columns)


def unless_shelved(
    reach: SearchReach, eligibility: Eligibility, tenant: TenantInfo, vector: Vectors | None
) -> tuple[Scan | None, list[int]]:
    """The scan; or, if there are shelves within reach, only their ids."""
    guarded = _UNLESS_SHELVED.format(
        shelves=_within(reach, _SHELVES), scan=statement(reach, eligibility)
    )
    parameters = _parameters(reach, eligibility, tenant, vector)
    [(shelves, *columns)] = tenant_rows(tenant.id, guarded, parameters)
    return _unpack(*columns), shelves


@dataclass(frozen=True, slots=True)
class Chosen:
    statement: str  # gives the `id` of each memory, once
    parameters: Mapping[str, object]
    with_unshelved: bool


def of_chosen(
    chosen: Chosen,
    reach: SearchReach,
    eligibility: Eligibility,
    tenant: TenantInfo,
    vector: Vectors | None,
) -> Scan | None:
    rows = _CHOSEN.format(reach=reach.condition, chosen=chosen.statement)
    if chosen.with_unshelved:
        # In one statement, so that a row which changes sides meanwhile is seen once.
        rows += f" AND shelf <> 0 UNION ALL {_within(reach, _ROWS + ' AND shelf = 0')}"
    parameters = {**_parameters(reach, eligibility, tenant, vector), **chosen.parameters}
    [columns] = tenant_rows(tenant.id, _over(rows, eligibility), parameters)
    return _unpack(*columns)


def _parameters(
    reach: SearchReach, eligibility: Eligibility, tenant: TenantInfo, vector: Vectors | None
) -> dict[str, object]:
    return {
        **reach.parameters,
        **eligibility.parameters,
        "model": tenant.embedder,
        "vector": None if vector is None else HalfVector(vector),
        "width": 0 if vector is None else len(vector),
    }


def _unpack(features: bytes | None, terms: bytes, eligible: bytes, cosines: bytes) -> Scan | None:
    if features is None:
        return None
    packed = np.frombuffer(features, _LAYOUT)
    columns = {name: _native(packed[name]) for name, _, _ in FEATURES}
    columns["said_at"] = columns["said_at"] / 1e6 + _UNIX_SECONDS_AT_2000
    ids, origin, derived = (columns.pop(name) for name in ("id", "origin", "derived"))
    has_triples = bool(columns.pop("has_triples").any())
    lifecycle = {name: columns.pop(name) for name in _LIFECYCLE}
    candidates = Candidates(
        memory=ids[:, 1].astype(np.int64),  # the low half of a UUIDv7 is random
        terms=term_keys(terms),
        eligible=np.frombuffer(eligible, np.bool_),
        cosine=np.frombuffer(cosines, ">f8").astype(np.float32),
        **columns,
    )
    return Scan(
        candidates, ids, candidates.part, origin, derived, has_triples, **lifecycle, population=None
    )


def _native(values: NDArray[Any]) -> NDArray[Any]:
    return values.astype(values.dtype.newbyteorder("="))


_VECTORS = """
    SELECT halfvec_send(embedding)
    FROM unnest(%(ids)s::uuid[], %(parts)s::int[]) WITH ORDINALITY AS wanted (id, part, place)
    LEFT JOIN memories_searchrow AS row
        ON memory_id = wanted.id AND row.part = wanted.part AND model = %(model)s
    ORDER BY place
"""


def vectors_of(found: Scan, entries: Sequence[int], tenant: TenantInfo) -> Vectors:
    """A row for each entry, of zeros where it has no vector."""
    parameters = {
        "ids": [found.memory_id(entry) for entry in entries],
        "parts": found.stored_part[list(entries)].tolist(),
        "model": tenant.embedder,
    }
    stored = [
        HalfVector.from_binary(packed).to_numpy() if packed else np.zeros(0)
        for (packed,) in tenant_rows(tenant.id, _VECTORS, parameters)
    ]
    vectors = np.zeros((len(stored), max(map(len, stored), default=0)), np.float32)
    for row, vector in zip(vectors, stored, strict=True):
        row[: len(vector)] = vector
    return vectors
