"""Runs of reflection and of decay, with their reports, and the summaries that they tried."""

from typing import Any

from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, reverse

from memories.admin.display import SPACE_OWNERS, subject_link
from memories.admin.spaces import space_name
from reflection.access import consolidation, runs
from reflection.actions.runs import RUNS_KEPT_FOR, request_run
from reflection.models import Run, RunKind
from reflection.models.consolidation import Consolidation
from reflection.reports import Report
from tenants.actors import Actor
from tenants.admin.display import ago, badge, code, excerpt, label_of, when
from tenants.admin.filters import ByPeriod, ChoiceFilter
from tenants.admin.forms import ConsoleForm, Done
from tenants.admin.page import Menu
from tenants.admin.paging import leaf_of
from tenants.admin.section import WatchedSection
from tenants.admin.visits import actor_of
from tenants.rls import tenant_transaction

KIND_NAMES: dict[str, str] = {RunKind.REFLECT: "Reflection", RunKind.DECAY: "Decay"}
# The report's counts, under headings. Decay has no part in the first two.
_GROUPS = {
    "Conflicts": ("checked", "flagged", "superseded"),
    "Condensing": ("merged", "consolidated", "summaries_dropped"),
    "Learning": ("recalls", "potentiated", "pruned", "reinforced", "weakened"),
    "Forgetting": ("assessed", "promoted", "demoted", "dormant", "decayed", "woken", "cleared"),
}
_OF_DECAY = ("Learning", "Forgetting")
_HEADLINES = (
    *("flagged", "superseded", "merged", "consolidated"),
    *("promoted", "dormant", "decayed", "cleared"),
)


def _duration(seconds: float) -> str:
    if seconds < 1:
        return f"{1000 * seconds:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"


class ReflectNow(ConsoleForm):
    title = button = "Reflect now"
    explanation = "A worker starts a run, unless one is under way."
    kind = RunKind.REFLECT

    def perform(self) -> Done:
        request_run(self.kind, actor=self.actor)
        with tenant_transaction(self.actor.tenant.id):
            run = runs.runs(self.actor).filter(kind=self.kind).latest("id")
        return Done(f"{KIND_NAMES[self.kind]} was asked for.", run)


class DecayNow(ReflectNow):
    title = button = "Run decay"
    kind = RunKind.DECAY


class ByKind(ChoiceFilter):
    title = parameter_name = "kind"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return list(KIND_NAMES.items())


class RunSection(WatchedSection[Run]):
    icon = "cycle"
    menu = Menu.ACTIVITY
    heading = "Reflection"
    summary = f"What each run found and changed. A report is kept for {RUNS_KEPT_FOR.days} days."
    when_empty = "Reflection looks for contradictions, merges duplicates and lets the unused fade."
    filters = [ByKind, ByPeriod]
    change_list_template = "console/runs.html"
    detail_template = "console/runs_report.html"
    list_display = ["run", "state", "changes", "redundancy", "took", "started_by", "started"]
    ordering = ["-id"]
    sortable_by = ["started"]

    def is_open_to(self, actor: Actor) -> bool:
        return runs.may_read(actor)

    def rows(self, actor: Actor) -> QuerySet[Run]:
        return runs.runs(actor)

    def name_of(self, row: Run) -> str:
        return f"{KIND_NAMES[row.kind]} of {when(row.created_at)}"

    def more_urls(self) -> list[URLPattern]:
        return [
            *super().more_urls(),
            self.route("reflect/", self.add_page, "reflect", form_class=ReflectNow),
            self.route("decay/", self.add_page, "decay", form_class=DecayNow),
            self.route("consolidations/", self.consolidations_page, "consolidations"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"actor": actor_of(request)})

    def consolidations_page(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        rows = consolidation.consolidations(actor).select_related("subject", *SPACE_OWNERS)
        leaf = leaf_of(rows.order_by("-id"), request, self.list_per_page)
        context = {
            "title": "Consolidations",
            "actor": actor,
            "leaf": leaf,
            "lines": [_consolidation(row) for row in leaf.rows],
        }
        return self._page(request, "console/runs_consolidations.html", context)

    def stage_of(self, row: Run) -> str:
        if row.finished_at:
            return ""
        return f"At work on {row.stage}" if row.stage else "Waiting for a worker, or just begun"

    def facts(self, row: Run, actor: Actor) -> dict[str, object]:
        return {
            "Started": when(row.created_at),
            "By": row.started_by,
            "Finished": when(row.finished_at),
            "Id": code(row.id),
        }

    def detail_context(self, request: HttpRequest, row: Run) -> dict[str, Any]:
        by_time = sorted(row.stage_seconds.items(), key=lambda stage: -stage[1])
        context = super().detail_context(request, row) | {
            "summary": self.state(row),
            "stages": [(name, seconds, _duration(seconds)) for name, seconds in by_time],
            "took": _duration(row.seconds),
        }
        if not row.finished_at:
            return context
        report = Report(**row.report)
        groups = {
            title: [_count(report, name) for name in names]
            for title, names in _GROUPS.items()
            if row.kind == RunKind.REFLECT or title in _OF_DECAY
        }
        return context | {"report": report, "groups": groups, "redundancy": self.redundancy(row)}

    def run(self, run: Run) -> str:
        return KIND_NAMES[run.kind]

    @display(description="status")
    def state(self, run: Run) -> str:
        return badge("Finished", "good") if run.finished_at else badge("Under way", "info")

    def changes(self, run: Run) -> str:
        done = [f"{run.report[name]:,} {name}" for name in _HEADLINES if run.report.get(name)]
        return excerpt(", ".join(done)) if done else ""

    def redundancy(self, run: Run) -> str:
        return _share(run.report.get("redundancy"))

    def took(self, run: Run) -> str:
        return _duration(run.seconds) if run.finished_at else ""

    @display(ordering="id")
    def started(self, run: Run) -> str:
        return ago(run.created_at)


def _count(report: Report, name: str) -> tuple[str, int, str]:
    meaning = Report.model_fields[name].description or ""
    return label_of(name), getattr(report, name), meaning


def _consolidation(row: Consolidation) -> dict[str, Any]:
    result = badge("Accepted", "good") if row.accepted else badge("Dropped", "warn")
    memory_id = row.summary_id or row.source_ids[0]
    return {
        "row": row,
        "result": badge(row.get_ending_display().capitalize()) if row.ending else result,
        "url": reverse("admin:memories_memory_change", args=[memory_id]),
        "about": subject_link(row.subject),
        "space": space_name(row.space),
        "rpr": _share(row.rpr),
        "irs": _share(row.irs),
        "when": ago(row.created_at),
    }
