"""What a tenant's language models were used for, as the API and the command report it."""

from datetime import date, timedelta

from pydantic import BaseModel, Field

from tenants import access, clock
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.rls import tenant_transaction

DEFAULT_DAYS = 30
MOST_DAYS = 366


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


class UsageReport(BaseModel):
    since: date
    total: Amounts
    results: list[DailyUsage]


def report(actor: Actor, days: int = DEFAULT_DAYS) -> UsageReport:
    """The last `days` days in the tenant's zone, today among them, newest first."""
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"Must be from 1 to {MOST_DAYS}.", field="days")
    since = clock.now().astimezone(actor.tenant.zone).date() - timedelta(days - 1)
    with tenant_transaction(actor.tenant.id):
        usage = access.model_usage(actor).filter(day__gte=since)
        rows = list(usage.order_by("-day", "model", "purpose"))
    costs = [row.cost_usd for row in rows if row.cost_usd is not None]
    total = Amounts(
        calls=sum(row.calls for row in rows),
        failed_calls=sum(row.failed_calls for row in rows),
        input_tokens=sum(row.input_tokens for row in rows),
        output_tokens=sum(row.output_tokens for row in rows),
        cost_usd=float(sum(costs)) if costs else None,
    )
    results = [DailyUsage.model_validate(row, from_attributes=True) for row in rows]
    return UsageReport(since=since, total=total, results=results)
