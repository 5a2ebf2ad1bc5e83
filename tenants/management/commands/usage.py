from argparse import ArgumentParser
from typing import Any

from tenants import authentication, usage
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Show a tenant's language-model calls, tokens and cost, by day, model and purpose."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--days", type=int, default=usage.DEFAULT_DAYS, help="how many, ending today"
        )

    def report(self, **options: Any) -> Report:
        found = usage.report(authentication.operator(options["slug"]), options["days"])
        lines = [f"{row.day}  {row.model}  {row.purpose}: {_amounts(row)}" for row in found.results]
        lines.append(f"Since {found.since}: {_amounts(found.total) if lines else 'no calls'}")
        return Report("\n".join(lines), found.model_dump(mode="json"))


def _amounts(amounts: usage.Amounts) -> str:
    cost = "unknown" if amounts.cost_usd is None else f"${amounts.cost_usd:.4f}"
    return (
        f"calls {amounts.calls} ({amounts.failed_calls} failed), "
        f"tokens {amounts.input_tokens} in and {amounts.output_tokens} out, cost {cost}"
    )
