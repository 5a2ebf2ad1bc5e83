"""Runs the hand-written statements of the hot paths, prepared.

Django's own cursor sends text that is planned anew each time, and planning a search costs more
than running it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

Parameters = Sequence[object] | Mapping[str, object]


class _PreparingCursor(psycopg.Cursor[Any]):
    def execute(self, query: Any, params: Any = None, **options: Any) -> Any:
        return super().execute(query, params, prepare=True, binary=True)


def _connected() -> BaseDatabaseWrapper:
    database = connections[DEFAULT_DB_ALIAS]
    database.ensure_connection()
    return database


def _cursor(database: BaseDatabaseWrapper) -> CursorWrapper:
    """On Django's connection, with its error classes and its query log."""
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    with database.wrap_database_errors:
        return wrap(_PreparingCursor(database.connection))  # type: ignore[arg-type]


def _run(database: BaseDatabaseWrapper, statement: str, parameters: Parameters) -> Any:
    cursor = _cursor(database)
    cursor.execute(statement, parameters)  # type: ignore[arg-type]
    return cursor.cursor


def _fetched(cursor: Any) -> list[Any]:
    return cursor.fetchall() if cursor.pgresult.nfields else []


def rows(statement: str, parameters: Parameters) -> list[Any]:
    return _fetched(_run(_connected(), statement, parameters))


def rows_of_last(*steps: tuple[str, Parameters]) -> list[Any]:
    """Send statements in one round trip. PostgreSQL runs them as one transaction."""
    database = _connected()
    with database.wrap_database_errors, database.connection.pipeline():
        cursors = [_run(database, statement, parameters) for statement, parameters in steps]
    return _fetched(cursors[-1])


def insert(table: str, new_rows: Sequence[Mapping[str, object]]) -> None:
    """Insert rows that have the same columns, in one round trip, with values sent in binary."""
    if new_rows:
        columns = list(new_rows[0])
        statement = (
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"VALUES ({', '.join(f'%({column})s' for column in columns)})"
        )
        _cursor(_connected()).executemany(statement, new_rows)  # type: ignore[arg-type]
