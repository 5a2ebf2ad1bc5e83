from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, reverse

from tenants import oversight
from tenants.actions import erasure, jobs
from tenants.actions.housekeeping import JOBS_KEPT_FOR
from tenants.actors import Actor
from tenants.admin.display import (
    Tone,
    ago,
    as_json,
    badge,
    code,
    excerpt,
    label_of,
    link,
    links,
    when,
)
from tenants.admin.filters import ByPeriod, ChoiceFilter
from tenants.admin.forms import ConsoleForm, Done, RowForm
from tenants.admin.page import Menu
from tenants.admin.section import WatchedSection
from tenants.admin.visits import actor_of
from tenants.models import Job, JobStatus

_TONES: dict[str, Tone] = {
    JobStatus.QUEUED: "",
    JobStatus.RUNNING: "info",
    JobStatus.SUCCEEDED: "good",
    JobStatus.FAILED: "danger",
}


class RetryJob(RowForm[Job]):
    title = "Run the job again"
    link = button = "Retry"
    explanation = "It repeats nothing that it had finished."
    is_instant = True

    @classmethod
    def applies_to(cls, row: Job) -> bool:
        return row.status == JobStatus.FAILED

    def perform(self) -> Done:
        return Done("The job will run again.", jobs.retry_job(self.row.id, actor=self.actor))


class RetryFailedJobs(ConsoleForm):
    title = "Retry every failed job"
    button = "Retry them all"
    explanation = "Each repeats nothing that it had finished."

    def perform(self) -> Done:
        return Done(f"Jobs that will run again: {jobs.retry_failed_jobs(actor=self.actor):,}.")


class ByStatus(ChoiceFilter):
    title = parameter_name = "status"
    among = JobStatus


class ByKind(ChoiceFilter):
    title = parameter_name = "kind"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(kind, label_of(kind)) for kind in sorted(settings.JOB_HANDLERS)]


class JobSection(WatchedSection[Job]):
    icon = "manufacturing"
    is_for_managers = True
    menu = Menu.ACTIVITY
    summary = f"Work in the background. A finished job is kept for {JOBS_KEPT_FOR.days} days."
    when_empty = "Analysis, documents, reflection and erasure all run as jobs."
    row_forms = {"retry": RetryJob}
    filters = [ByStatus, ByKind, ByPeriod]
    change_list_template = "console/jobs.html"
    detail_template = "console/job.html"
    list_display = ["job", "state", "fault", "attempts", "asked_by", "created", "finished"]
    ordering = ["-id"]
    sortable_by = ["created"]

    def rows(self, actor: Actor) -> QuerySet[Job]:
        return oversight.jobs(actor).select_related("agent")

    def name_of(self, row: Job) -> str:
        return label_of(row.kind)

    def more_urls(self) -> list[URLPattern]:
        retry = self.route("retry/", self.add_page, "retry_all", form_class=RetryFailedJobs)
        return [*super().more_urls(), retry]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        failed = oversight.jobs(actor_of(request)).filter(status=JobStatus.FAILED)
        return super().changelist_view(request, {"has_failed": failed.exists()})

    def stage_of(self, row: Job) -> str:
        if row.status == JobStatus.QUEUED:
            return "Waiting to try again" if row.error else "Waiting for its turn"
        return "Running" if row.status == JobStatus.RUNNING else ""

    def facts(self, row: Job, actor: Actor) -> dict[str, object]:
        optional = {
            "Asked by": self.asked_by(row),
            "For": links([row.subject] if row.subject and row.subject.name else []),
            "Due": when(row.due_at) if row.status == JobStatus.QUEUED else "",
            "Finished": when(row.finished_at),
            "Input": as_json(row.payload) if row.kind != erasure.JOB else "",
            "Result": as_json(row.result) if row.kind != erasure.JOB else "",
        }
        return {
            "Created": when(row.created_at),
            "Attempts": row.attempts,
            **{name: value for name, value in optional.items() if value},
            "Id": code(row.id),
        }

    def detail_context(self, request: HttpRequest, row: Job) -> dict[str, Any]:
        context = super().detail_context(request, row) | {"summary": self.state(row)}
        if row.kind == erasure.JOB and row.status == JobStatus.SUCCEEDED:
            context |= _receipt(row, actor_of(request))
        return context

    def job(self, job: Job) -> str:
        return self.name_of(job)

    @display(description="status")
    def state(self, job: Job) -> str:
        return badge(job.get_status_display(), _TONES[job.status])

    @display(description="error")
    def fault(self, job: Job) -> str:
        return excerpt(job.error, 100) if job.error else ""

    def asked_by(self, job: Job) -> str:
        return links([job.agent] if job.agent else [])

    @display(ordering="id")
    def created(self, job: Job) -> str:
        return ago(job.created_at)

    def finished(self, job: Job) -> str:
        return ago(job.finished_at)


def _receipt(job: Job, actor: Actor) -> dict[str, Any]:
    """It names the subject by id alone, since their name is among what was erased."""
    subject_id = UUID(job.payload["subject"])
    entries = oversight.audit_entries(actor).filter(target_id=subject_id)
    asked = entries.filter(action="subject.erasure_requested").first()
    trail = f"{reverse('admin:tenants_auditentry_changelist')}?target={subject_id}"
    deleted = (job.result or {}).get("deleted", {})
    return {
        "receipt": {
            "Subject": code(subject_id),
            "Requested": f"{when(asked.created_at)}, by {asked.actor_name}" if asked else "",
            "Completed": when(job.finished_at),
            "Record": link(trail, "In the audit log"),
        },
        "deleted": [(label_of(table), count) for table, count in deleted.items()],
    }
