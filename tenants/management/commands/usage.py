from argparse import ArgumentParser
from typing import Any

from tenants import authentication, usage
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Show a tenant's use by day, its language-model calls and their cost, and its quotas."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--days", type=int, default=usage.DEFAULT_DAYS, help="how many, ending today"
        )

    def report(self, **options: Any) -> Report:
        found = usage.report(authentication.operator(options["slug"]), options["days"])
        lines = [f"{row.day}  {row.model}  {row.purpose}: {_amounts(row)}" for row in found.results]
        lines.append(f"Since {found.since}: {_amounts(found.total) if lines else 'no calls'}")
        days = [_day(day) for day in found.days if day != usage.Day(day=day.day)] or ["no use"]
        quotas = [f"{name}: {quota}" for name, quota in found.quotas.items()]
        sections = {"Quotas": quotas, "By day": days, "Language models": lines}
        text = "\n\n".join("\n  ".join([title, *rows]) for title, rows in sections.items())
        return Report(text, found.model_dump(mode="json"))


def _day(day: usage.Day) -> str:
    return (
        f"{day.day}  requests {day.requests}, searches {day.searches}, throttled {day.throttled}, "
        f"memories written {day.memories_written}, model tokens {day.model_tokens}"
    )


def _amounts(amounts: usage.Amounts) -> str:
    cost = "unknown" if amounts.cost_usd is None else f"${amounts.cost_usd:.4f}"
    return (
        f"calls {amounts.calls} ({amounts.failed_calls} failed), "
        f"tokens {amounts.input_tokens} in and {amounts.output_tokens} out, cost {cost}"
    )
