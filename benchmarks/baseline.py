"""The bare baseline: the embedder and one pgvector query, with no web server and no ranking."""

from collections.abc import Sequence
from typing import Any

import psycopg
from pgvector import HalfVector
from pgvector.psycopg import register_vector

from memories.embedders import Embedder, Vectors

# Half-precision, as in the service. An exact scan of one user's rows, since an HNSW index
# filtered by user may return fewer than ten.
_CREATE = """
    CREATE TABLE bare_baseline (user_id text, content text, embedding halfvec);
    CREATE INDEX ON bare_baseline (user_id)
"""
_INSERT = "INSERT INTO bare_baseline VALUES (%s, %s, %b)"
_TOP_TEN = "SELECT content FROM bare_baseline WHERE user_id = %s ORDER BY embedding <=> %b LIMIT 10"


class Baseline:
    """Made as fast as it plainly can be: a prepared statement, binary vectors, no transaction."""

    def __init__(self, connection: psycopg.Connection[Any], embedder: Embedder) -> None:
        self._connection = connection
        self._embedder = embedder
        register_vector(connection)
        connection.execute(_CREATE)

    def add(self, user_id: str, texts: Sequence[str], vectors: Vectors) -> None:
        rows = [(user_id, text, HalfVector(row)) for text, row in zip(texts, vectors, strict=True)]
        with self._connection.cursor() as cursor:
            cursor.executemany(_INSERT, rows)

    def analyse(self) -> None:
        self._connection.execute("VACUUM ANALYZE bare_baseline")

    def search(self, user_id: str, query: str) -> list[str]:
        vector = HalfVector(self._embedder.embed_query(query))
        rows = self._connection.execute(_TOP_TEN, (user_id, vector), prepare=True)
        return [content for (content,) in rows]
