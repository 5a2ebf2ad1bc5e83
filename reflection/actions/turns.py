"""One writer at a time for each subject's conflicts.

The lock is the graph's, which every withdrawal takes anyway, so no two locks need an order. But a
withdrawal locks its memory first and the subject second, and we do the reverse. So we wait for a
row only briefly, and then let go of everything and start again, before either side can deadlock.
"""

from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

import psycopg.errors
from django.db import OperationalError

from graph.actions.locks import lock_subjects
from tenants import errors, sql
from tenants.actors import Actor
from tenants.rls import tenant_transaction

T = TypeVar("T")

# Well under the second after which PostgreSQL looks for a deadlock.
_ROW_WAIT = "250ms"
_ATTEMPTS = 20
_SET_WAIT = "SELECT current_setting('lock_timeout'), set_config('lock_timeout', %s, true)"
_BLOCKED = (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected)


class Busy(errors.Conflict):
    pass


def take(
    subject_id: UUID | None, work: Callable[[], T], *, attempts: int = _ATTEMPTS, actor: Actor
) -> T:
    """Do `work` in a transaction. It may be called again, so it must read all that it needs."""
    for _ in range(attempts):
        try:
            with tenant_transaction(actor.tenant.id):
                lock_subjects([subject_id], actor)
                [(usual, _)] = sql.rows(_SET_WAIT, [_ROW_WAIT])
                result = work()
                sql.rows(_SET_WAIT, [usual])
        except OperationalError as error:
            if not isinstance(error.__cause__, _BLOCKED):
                raise
        else:
            return result
    raise Busy("These memories are being changed by someone else. Nothing was done: try again.")
