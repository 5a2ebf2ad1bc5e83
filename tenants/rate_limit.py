"""Requests a minute, held across processes by one row for each tenant.

A tenant's minute starts with its first request. A process claims a block of that minute's requests
and serves them from memory, so the limit is never passed and few requests touch the row.
"""

import math
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from uuid import UUID

from tenants import clock
from tenants.actors import TenantInfo
from tenants.errors import RatePassed
from tenants.ids import new_id
from tenants.rls import tenant_rows

WINDOW = timedelta(minutes=1)
# A process that falls idle strands what is left of its block: under 0.5% of the limit.
# Below twice this limit a block is one request, and nothing is stranded.
_BLOCKS_IN_A_WINDOW = 200
_LONG_AGO = datetime.min.replace(tzinfo=UTC)

# A window that ends too far ahead was opened before a clock was set back.
_CLAIM = """
    INSERT INTO tenants_ratewindow AS held (id, tenant_id, created_at, ends_at, claimed)
    VALUES (%(id)s, %(tenant)s, %(now)s, %(ends_at)s, %(block)s)
    ON CONFLICT (tenant_id) DO UPDATE SET (ends_at, claimed) = (
        SELECT CASE WHEN is_open THEN held.ends_at ELSE excluded.ends_at END,
            excluded.claimed + CASE WHEN is_open THEN held.claimed ELSE 0 END
        FROM (SELECT held.ends_at > %(now)s AND held.ends_at <= %(too_far)s AS is_open) AS minute
    )
    RETURNING ends_at, claimed
"""


@dataclass
class _Allowance:
    limit: int = 0
    ends_at: datetime = _LONG_AGO
    left: int = 0
    # The minute has no more to give, so asking again before it ends is useless.
    is_last: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


class RateLimiter:
    """One process's share of every tenant's requests."""

    def __init__(self) -> None:
        self._allowances: dict[UUID, _Allowance] = {}

    def take(self, tenant: TenantInfo) -> None:
        """Use up one request, or raise `RatePassed`."""
        limit = tenant.quotas.requests_per_minute
        held = self._allowances.get(tenant.id) or self._allowances.setdefault(
            tenant.id, _Allowance()
        )
        with held.lock:
            now = clock.now()
            is_current = held.limit == limit and now < held.ends_at <= now + 2 * WINDOW
            if not (is_current and (held.left or held.is_last)):
                _claim(held, tenant.id, limit, now)
            if held.left:
                held.left -= 1
                return
            seconds = math.ceil((held.ends_at - now).total_seconds())
        raise RatePassed(
            f"This tenant has passed its quota 'requests_per_minute' of {limit:,}. "
            f"Try again in {seconds} s, or ask the operator to raise it.",
            retry_after=seconds,
        )


def _claim(held: _Allowance, tenant_id: UUID, limit: int, now: datetime) -> None:
    block = max(limit // _BLOCKS_IN_A_WINDOW, 1)
    times = {"now": now, "ends_at": now + WINDOW, "too_far": now + 2 * WINDOW}
    [(held.ends_at, claimed)] = tenant_rows(
        tenant_id, _CLAIM, {"id": new_id(), "tenant": tenant_id, "block": block, **times}
    )
    held.limit, held.is_last = limit, claimed >= limit
    held.left = max(block - max(claimed - limit, 0), 0)
