import time
from argparse import ArgumentParser
from typing import Any

from tenants import authentication, job_runner
from tenants.actions import erasure
from tenants.errors import Unavailable
from tenants.management.base import Report, TenantCommand, add_wait, receipt_text
from tenants.models import JobStatus, SubjectKind

_PAUSE_SECONDS = 0.2


class Command(TenantCommand):
    help = "Remove everything about one end user, and print the receipt."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("user_id")
        parser.add_argument("--user-group", action="store_true", help="the name is a user group's")
        add_wait(parser)

    def report(self, **options: Any) -> Report:
        kind = SubjectKind.GROUP if options["user_group"] else SubjectKind.USER
        actor = authentication.operator(options["slug"])
        job = erasure.erase_subject(kind, options["user_id"], actor=actor)
        deadline = time.monotonic() + options["wait"]
        while (job := job_runner.run_here(job)).finished_at is None:
            if time.monotonic() > deadline:
                break
            time.sleep(_PAUSE_SECONDS)
        if job.status == JobStatus.FAILED:
            raise Unavailable(f"They are hidden, and job {job.id} will be tried again: {job.error}")
        deleted, is_done = (job.result or {}).get("deleted", {}), job.finished_at is not None
        fields = {"job_id": str(job.id), "finished": is_done, "deleted": deleted}
        return Report(receipt_text(f"job {job.id}", deleted, is_done), fields, 0 if is_done else 3)
