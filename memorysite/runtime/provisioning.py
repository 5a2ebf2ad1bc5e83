"""What the database needs around the migrations: pgvector, the application's role, its grants."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.db import connections
from psycopg import sql

from memorysite.runtime.binaries import OLDEST_MAJOR, OLDEST_PGVECTOR
from memorysite.runtime.errors import StartError

OWNER = "owner"
MIGRATION_LOCK = int.from_bytes(b"memories")


def owner_connection() -> psycopg.Connection[Any]:
    """The driver's own connection, as the role that owns the tables."""
    connections[OWNER].ensure_connection()
    connection: psycopg.Connection[Any] = connections[OWNER].connection
    return connection


@contextmanager
def provisioned() -> Iterator[None]:
    """Surround a run of the migrations. Runs from several machines take turns."""
    owner = owner_connection()
    owner.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        _check_server(owner)
        _ensure_pgvector(owner)
        role = _ensure_application_role(owner)
        yield
        if role != _value(owner, "SELECT current_user"):
            _grant(owner, role)
    finally:
        with suppress(psycopg.Error):  # a lost connection has dropped the lock already
            owner.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def _value(owner: psycopg.Connection[Any], query: str, *parameters: str) -> Any:
    row = owner.execute(query, parameters).fetchone()
    return row[0] if row else None


def _check_server(owner: psycopg.Connection[Any]) -> None:
    if owner.info.server_version < OLDEST_MAJOR * 10_000:
        raise StartError(f"DATABASE_URL must name a PostgreSQL {OLDEST_MAJOR} or later.")
    if _value(owner, "SHOW server_encoding") != "UTF8":
        raise StartError("DATABASE_URL must name a database created with ENCODING 'UTF8'.")
    if not _value(owner, "SELECT has_schema_privilege(current_schema(), 'CREATE')"):
        raise StartError(
            f"The role {owner.info.user} may not create tables: "
            "set MEMORYSITE_MIGRATION_DATABASE_URL to the role that owns the database."
        )


def _ensure_pgvector(owner: psycopg.Connection[Any]) -> None:
    wanted = "pgvector {}.{} or later".format(*OLDEST_PGVECTOR)
    if not _value(owner, "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        raise StartError(f"The database server lacks the vector extension: install {wanted} on it.")
    try:
        owner.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except psycopg.errors.InsufficientPrivilege:
        raise StartError(
            f"The role {owner.info.user} may not add pgvector: have a superuser run "
            f"`CREATE EXTENSION vector` in the database {owner.info.dbname}."
        ) from None
    version = _value(owner, "SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if tuple(int(part) for part in version.split(".")[:2]) < OLDEST_PGVECTOR:
        raise StartError(
            f"The database has pgvector {version}: install {wanted} "
            "and run `ALTER EXTENSION vector UPDATE`."
        )


def _ensure_application_role(owner: psycopg.Connection[Any]) -> str:
    application = connections["default"].settings_dict
    role: str = application["USER"] or os.environ.get("PGUSER") or getpass.getuser()
    if _value(owner, "SELECT 1 FROM pg_roles WHERE rolname = %s", role):
        return role
    verifier = None
    if password := application["PASSWORD"]:
        # Hashed here, so that the password cannot reach the server's log.
        verifier = owner.pgconn.encrypt_password(password.encode(), role.encode()).decode()
    try:
        owner.execute(
            sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(sql.Identifier(role), verifier)
        )
    except psycopg.errors.InsufficientPrivilege:
        raise StartError(
            f"The role {role} of DATABASE_URL does not exist, and {owner.info.user} may not "
            f"create it: have a superuser run `CREATE ROLE {role} LOGIN PASSWORD '...'`."
        ) from None
    return role


def _grant(owner: psycopg.Connection[Any], role: str) -> None:
    """Rows only: TRUNCATE would pass by row-level security."""
    owner.execute(
        sql.SQL("""
            GRANT USAGE ON SCHEMA {schema} TO {role};
            GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};
            GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA {schema} TO {role}
        """).format(
            schema=sql.Identifier(_value(owner, "SELECT current_schema()")),
            role=sql.Identifier(role),
        )
    )
