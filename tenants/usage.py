"""What a tenant has used, beside its quotas, as the API, the command and the console report it."""

from dataclasses import asdict
from datetime import date, timedelta

from django.db import connection
from django.db.models import F, Sum
from pydantic import BaseModel, Field

from tenants import access, metering
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.rls import tenant_transaction

DEFAULT_DAYS = 30
MOST_DAYS = 366

_COUNTS = ("requests", "searches", "memories_written", "throttled")
_TOKENS = F("input_tokens") + F("output_tokens")


class Amounts(BaseModel):
    calls: int
    failed_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None = Field(description="Of the calls with a known price; null if none.")


class DailyUsage(Amounts):
    day: date
    model: str
    purpose: str


class Day(BaseModel):
    day: date
    requests: int = Field(0, description="To /v1, with a valid key, that were not throttled.")
    searches: int = Field(0, description="Requests for a search or a context that were answered.")
    memories_written: int = Field(0, description="Of every kind, derived ones included.")
    throttled: int = Field(0, description="Requests that got 429.")
    model_tokens: int = 0


class Quota(BaseModel):
    limit: int
    used: int | None = Field(description="Null for the rate, of which no exact count is kept.")

    def __str__(self) -> str:
        return f"{self.limit:,}" if self.used is None else f"{self.used:,} of {self.limit:,}"

    @property
    def is_spent(self) -> bool:
        return self.used is not None and self.used >= self.limit


class UsageReport(BaseModel):
    since: date
    total: Amounts = Field(description="Of language-model calls.")
    results: list[DailyUsage] = Field(description="Language-model calls.")
    days: list[Day] = Field(description="Every day of the period, newest first.")
    quotas: dict[str, Quota] = Field(
        description="`memories` held, `requests_per_minute`, and `model_tokens` this month."
    )


def report(actor: Actor, days: int = DEFAULT_DAYS) -> UsageReport:
    """The last `days` days in the tenant's zone, today among them, newest first."""
    daily = by_day(actor, days)
    since = daily[0].day
    with tenant_transaction(actor.tenant.id):
        usage = access.model_usage(actor).filter(day__gte=since)
        rows = list(usage.order_by("-day", "model", "purpose"))
        standing = quotas(actor)
    costs = [row.cost_usd for row in rows if row.cost_usd is not None]
    total = Amounts(
        calls=sum(row.calls for row in rows),
        failed_calls=sum(row.failed_calls for row in rows),
        input_tokens=sum(row.input_tokens for row in rows),
        output_tokens=sum(row.output_tokens for row in rows),
        cost_usd=float(sum(costs)) if costs else None,
    )
    results = [DailyUsage.model_validate(row, from_attributes=True) for row in rows]
    return UsageReport(since=since, total=total, results=results, days=daily[::-1], quotas=standing)


def by_day(actor: Actor, days: int = DEFAULT_DAYS) -> list[Day]:
    """Each of the last `days` days, oldest first, as a chart wants them. It needs `admin`."""
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"Must be from 1 to {MOST_DAYS}.", field="days")
    today = actor.tenant.today()
    period = [today - timedelta(back) for back in reversed(range(days))]
    counts = access.daily_counts(actor).filter(day__gte=period[0]).values_list("day")
    calls = access.model_usage(actor).filter(day__gte=period[0]).values_list("day")
    if not connection.in_atomic_block:  # which could be rolled back, and the counts with it
        metering.flush(actor.tenant.id)
    with tenant_transaction(actor.tenant.id):
        sums = counts.annotate(*(Sum(name) for name in _COUNTS))
        counted = {day: dict(zip(_COUNTS, amounts, strict=True)) for day, *amounts in sums}
        tokens = dict(calls.annotate(tokens=Sum(_TOKENS)))
    return [Day(day=day, model_tokens=tokens.get(day, 0), **counted.get(day, {})) for day in period]


def quotas(actor: Actor) -> dict[str, Quota]:
    with tenant_transaction(actor.tenant.id):
        held = access.memory_counts(actor).aggregate(held=Sum("memories", default=0))["held"]
        used = {"memories": held, "model_tokens": access.model_tokens_this_month(actor)}
    return {
        name: Quota(limit=limit, used=used.get(name))
        for name, limit in asdict(actor.tenant.quotas).items()
    }
