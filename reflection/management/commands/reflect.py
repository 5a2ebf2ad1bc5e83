from typing import Any

from reflection import reports
from reflection.actions import runs
from reflection.models import RunKind
from tenants import authentication
from tenants.management.base import Report, TenantCommand


class Command(TenantCommand):
    help = "Finish a tenant's pending analysis, run reflection now, and print its report."

    def report(self, **options: Any) -> Report:
        run = runs.run_now(RunKind.REFLECT, actor=authentication.operator(options["slug"]))
        shown = {**run.report, "redundancy": f"{run.report['redundancy']:.1%}"}
        lines = [
            f"{name.replace('_', ' ').capitalize():<18}{shown[name]:>8}"
            for name in reports.Report.model_fields
        ]
        heading = f"Reflection took {run.seconds:.1f} s. Since the one before:"
        return Report(
            "\n".join([heading, *lines]),
            {"run_id": str(run.id), "seconds": round(run.seconds, 3), **run.report},
        )
