"""The one statement that reads every search row within reach, as columns for NumPy.

The scan is exact: `top_k` is always filled, and keyword statistics come only from what the
caller may see. One row of arrays comes back, since Python would spend more on building a tuple
for each memory than PostgreSQL does on the whole scan.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from memories.access import SearchReach
from memories.embedders import Vectors
from memories.ranking import Candidates
from memories.search.eligibility import Eligibility
from tenants import sql

_COLUMNS = {
    "part": ("part", ">i2"),
    "is_message": ("kind = 'message'", "?"),
    "role": ("role", ">i2"),
    "speaker": ("speaker", ">i4"),
    "session": ("session_key", ">i8"),
    "position": ("position", ">i4"),
    "said_at": ("occurred_at", ">i8"),
    "said_on": ("said_on", ">i4"),
    "importance": ("importance", ">f8"),
    "words": ("words", ">i4"),
    "traits": ("traits", ">i4"),
    "term_counts": ("octet_length(terms) / 4", ">i4"),
    # Vectors have unit length. The width is checked in case a model changed under its name.
    "cosine": (
        """CASE WHEN vector_dims(embedding) = %(width)s::int
           THEN -(embedding <#> %(vector)s::halfvec) ELSE 'NaN' END""",
        ">f8",
    ),
    "eligible": ("{eligible}", "?"),
}
_SCAN = f"""
    SELECT array_send(array_agg(memory_id)), string_agg(terms, ''),
        {", ".join(f"array_send(array_agg({column}))" for column, _ in _COLUMNS.values())}
    FROM memories_searchrow WHERE model = %(model)s AND {{reach}}
"""

# PostgreSQL's binary form of an array is a header, then a length before each value.
_ARRAY_HEADER_BYTES = 20
_LAYOUTS = [np.dtype([("length", ">i4"), ("value", kind)]) for _, kind in _COLUMNS.values()]
_UUID_LAYOUT = np.dtype([("length", ">i4"), ("high", ">u8"), ("low", ">u8")])
# Its times are microseconds since 2000.
_UNIX_SECONDS_AT_2000 = 946_684_800


@dataclass(frozen=True, slots=True)
class Scan:
    candidates: Candidates
    _ids: NDArray[Any]

    def memory_id(self, entry: int) -> UUID:
        _, high, low = self._ids[entry].item()
        return UUID(int=high << 64 | low)

    def entries_of(self, memory_id: UUID) -> NDArray[np.intp]:
        return np.flatnonzero(self.candidates.memory == memory_key(memory_id))


def memory_key(memory_id: UUID) -> int:
    """`Candidates.memory` for an id: its low half, which is random."""
    return int.from_bytes(memory_id.bytes[8:], signed=True)


def statement(reach: SearchReach, eligibility: Eligibility) -> str:
    return _SCAN.format(eligible=eligibility.condition, reach=reach.condition)


def scan(
    reach: SearchReach, eligibility: Eligibility, model: str, vector: Vectors | None
) -> Scan | None:
    """None if nothing is within reach."""
    parameters = {
        **reach.parameters,
        **eligibility.parameters,
        "model": model,
        "vector": None if vector is None else HalfVector(vector),
        "width": 0 if vector is None else len(vector),
    }
    [(ids, terms, *arrays)] = sql.rows(statement(reach, eligibility), parameters)
    if ids is None:
        return None
    ids = np.frombuffer(ids, _UUID_LAYOUT, offset=_ARRAY_HEADER_BYTES)
    columns = {
        name: _native(np.frombuffer(array, layout, offset=_ARRAY_HEADER_BYTES)["value"])
        for name, layout, array in zip(_COLUMNS, _LAYOUTS, arrays, strict=True)
    }
    columns["said_at"] = columns["said_at"] / 1e6 + _UNIX_SECONDS_AT_2000
    candidates = Candidates(
        memory=ids["low"].astype(np.int64), terms=np.frombuffer(terms, "<u4"), **columns
    )
    return Scan(candidates, ids)


def _native(values: NDArray[Any]) -> NDArray[Any]:
    return values.astype(values.dtype.newbyteorder("="))


_VECTORS = """
    SELECT halfvec_send(embedding)
    FROM unnest(%(ids)s::uuid[], %(parts)s::int[]) WITH ORDINALITY AS wanted (id, part, place)
    LEFT JOIN memories_searchrow AS row
        ON memory_id = wanted.id AND row.part = wanted.part AND model = %(model)s
    ORDER BY place
"""


def vectors_of(found: Scan, entries: Sequence[int], model: str) -> Vectors:
    """A row for each entry, of zeros where it has no vector."""
    parameters = {
        "ids": [found.memory_id(entry) for entry in entries],
        "parts": found.candidates.part[list(entries)].tolist(),
        "model": model,
    }
    stored = [
        HalfVector.from_binary(packed).to_numpy() if packed else np.zeros(0)
        for (packed,) in sql.rows(_VECTORS, parameters)
    ]
    vectors = np.zeros((len(stored), max(map(len, stored), default=0)), np.float32)
    for row, vector in zip(vectors, stored, strict=True):
        row[: len(vector)] = vector
    return vectors
