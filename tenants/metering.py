"""Admits and counts the requests of API keys. Counts wait in memory, and are stored in batches."""

import logging
import threading
from collections import Counter, defaultdict
from datetime import date
from typing import Literal
from uuid import UUID

from django import db

from tenants import clock, metric_totals, tracing
from tenants.actors import TenantInfo
from tenants.errors import RatePassed
from tenants.rate_limit import RateLimiter
from tenants.rls import tenant_rows

logger = logging.getLogger(__name__)

Event = Literal["requests", "searches", "throttled"]

# How far usage may lag, and how much of it a killed process loses.
FLUSH_SECONDS = 5

_STORE = "SELECT count_use(%s, %s, %s, %s, %s, %s, 0)"

_limiter = RateLimiter()
_waiting: defaultdict[tuple[UUID, date], Counter[Event]] = defaultdict(Counter)
_counting = threading.Lock()


def admit(tenant: TenantInfo) -> None:
    """Count a request, or raise `RatePassed`. Call it once for each, outside any transaction."""
    tracing.note_tenant(tenant.slug)
    try:
        _limiter.take(tenant)
    except RatePassed:
        count(tenant, "throttled")
        raise
    count(tenant, "requests")


def count(tenant: TenantInfo, event: Event) -> None:
    day = tenant.today()
    with _counting:
        _waiting[tenant.id, day][event] += 1


def flush(only: UUID | None = None) -> None:
    """Store this process's counts, of one tenant or of all. What cannot be stored is kept."""
    with _counting:
        due = [key for key in _waiting if only in (None, key[0])]
    for tenant_id, day in due:
        with _counting:
            counts = _waiting.pop((tenant_id, day), None)
        if counts is None:
            continue
        amounts = counts["requests"], counts["searches"], counts["throttled"]
        try:
            tenant_rows(tenant_id, _STORE, [tenant_id, clock.now(), day, *amounts])
        except db.IntegrityError:
            continue  # the tenant has been deleted
        except (db.OperationalError, db.InterfaceError):
            with _counting:
                _waiting[tenant_id, day].update(counts)
            raise


def keep_flushing() -> None:
    """For a web process. The thread is no daemon, so that it flushes once more at the end."""
    threading.Thread(target=_flush_until_exit, name="metering", daemon=False).start()


def _flush_until_exit() -> None:
    main, is_running = threading.main_thread(), True
    while is_running:
        main.join(FLUSH_SECONDS)
        is_running = main.is_alive()
        try:
            flush()
            metric_totals.flush()
        except db.Error as error:
            logger.warning("Usage and metrics could not be stored: %s", error)
            db.connection.close()
    db.connection.close()
