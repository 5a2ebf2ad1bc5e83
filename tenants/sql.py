"""Runs the hand-written statements of the hot paths, prepared.

Django's own cursor sends text that is planned anew each time, and planning a search costs more
than running it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import connection
from django.db.backends.utils import CursorWrapper


class _PreparingCursor(psycopg.Cursor[Any]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> Any:
        return super().execute(query, params, prepare=True, binary=True)


def _cursor() -> CursorWrapper:
    """On Django's connection, with its error classes and its query log."""
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with connection.wrap_database_errors:
        return wrap(_PreparingCursor(connection.connection))  # type: ignore[arg-type]


def rows(statement: str, parameters: Sequence[object] | Mapping[str, object]) -> list[Any]:
    with _cursor() as cursor:
        cursor.execute(statement, parameters)  # type: ignore[arg-type]
        return cursor.fetchall() if cursor.pgresult.nfields else []


def insert(table: str, new_rows: Sequence[Mapping[str, object]]) -> None:
    """Insert rows that have the same columns, in one round trip, with values sent in binary."""
    if new_rows:
        columns = list(new_rows[0])
        statement = (
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"VALUES ({', '.join(f'%({column})s' for column in columns)})"
        )
        with _cursor() as cursor:
            cursor.executemany(statement, new_rows)  # type: ignore[arg-type]
