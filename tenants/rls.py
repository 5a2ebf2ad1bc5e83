"""Row-level security: entering a tenant, and the few named ways across tenants."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import Any
from uuid import UUID

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection, transaction

from tenants import sql
from tenants.errors import MemoryQuotaPassed

_entered: ContextVar[UUID | None] = ContextVar("entered_tenant", default=None)

# Raised by `require_room_for_memories`, with the quota as its detail.
_MEMORY_QUOTA_PASSED = "MSQ01"

_ENTER = "SELECT set_config('memorysite.tenant', %s, true)"
# Planning a hot statement costs more than running it, and its plan does not depend on its values.
# Whatever the statistics say, it must stay on its indexes: small tables grow. Starting a
# parallel worker takes longer than a whole search.
_PLAN_ONCE = """set_config('plan_cache_mode', 'force_generic_plan', true),
    set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
    set_config('max_parallel_workers_per_gather', '0', true)"""
_ENTER_BRIEFLY = f"{_ENTER}, set_config('synchronous_commit', 'off', true), {_PLAN_ONCE}"


@contextmanager
def tenant_transaction(tenant_id: UUID) -> Iterator[None]:
    """A transaction that sees one tenant's rows. Outside one, tenant tables look empty."""
    entered = _entered.get()
    if entered not in (None, tenant_id):
        raise RuntimeError("A transaction belongs to one tenant.")
    try:
        with transaction.atomic():
            if entered is None:
                sql.rows(_ENTER, [str(tenant_id)])
            token = _entered.set(tenant_id)
            try:
                yield
            finally:
                # Before the commit, whose callbacks are outside the tenant and may enter it.
                _entered.reset(token)
        if entered is None and connection.in_atomic_block:
            # An enclosing transaction would otherwise stay in the tenant.
            sql.rows(_ENTER, [""])
    except Exception as error:
        sql.note_rollback()
        cause = error.__cause__ if isinstance(error, DatabaseError) else None
        if isinstance(cause, psycopg.Error) and cause.sqlstate == _MEMORY_QUOTA_PASSED:
            raise _no_room(cause.diag.message_detail or "") from None
        raise


def plan_once() -> None:
    """For the rest of the open transaction, plan as `tenant_rows` does outside one."""
    sql.rows(f"SELECT {_PLAN_ONCE}", [])


def _no_room(detail: str) -> MemoryQuotaPassed:
    return MemoryQuotaPassed(
        f"This would pass the tenant's quota 'memories' of {int(detail):,}. Nothing was stored. "
        "Delete some memories, or ask the operator to raise it."
    )


def tenant_rows(
    tenant_id: UUID, statement: str, parameters: sql.Parameters, *, after: str = ""
) -> list[Any]:
    """Run one statement as a tenant: in the open transaction, or else in a single round trip.

    The latter does not wait for the disk, so write nothing this way that a caller relies on.
    `after` is a statement that changes settings for it.
    """
    steps = [(after, ()), (statement, parameters)] if after else [(statement, parameters)]
    if _entered.get() == tenant_id:
        return [sql.rows(*step) for step in steps][-1]
    if connection.in_atomic_block:
        with tenant_transaction(tenant_id):
            return tenant_rows(tenant_id, statement, parameters, after=after)
    return sql.rows_of_last((_ENTER_BRIEFLY, [str(tenant_id)]), *steps)


class Crossing(StrEnum):
    """Each opens one table, which holds no memory text, to reading. Keys have their own way."""

    TENANTS = "tenants"
    MEMBERSHIPS = "memberships"
    JOBS = "jobs"
    PROJECTION_CHANGES = "projection changes"


@contextmanager
def across_tenants(crossing: Crossing) -> Iterator[None]:
    statement = "SELECT set_config('memorysite.crossing', %s, true)"
    with transaction.atomic():
        sql.rows(statement, [crossing.value])
        yield
        # An enclosing transaction would otherwise keep the setting.
        sql.rows(statement, [""])


def require_ordinary_role() -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT rolname, rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
        )
        role, bypasses_policies = cursor.fetchone()
    if bypasses_policies:
        raise ImproperlyConfigured(
            f"The database role '{role}' bypasses row-level security: give its address as "
            "MEMORYSITE_MIGRATION_DATABASE_URL, and put a new role name and password in "
            "DATABASE_URL, which `memorysite migrate` then creates."
        )
