"""When reflection and decay run."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from unfold import widgets

from reflection.access import runs
from reflection.actions.schedules import schedule_of, set_schedule
from reflection.admin.runs import KIND_NAMES
from reflection.models import RunKind
from reflection.schedules import LONGEST_MINUTES, MINUTES_A_DAY, Schedule
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import ago, link, page_of
from tenants.admin.forms import ConsoleForm, Done
from tenants.admin.page import Page
from tenants.admin.site import opens_own_transactions
from tenants.admin.visits import actor_of
from tenants.errors import Invalid
from tenants.inputs import checked
from tenants.rls import tenant_transaction

_UNITS = {MINUTES_A_DAY: "days", 60: "hours", 1: "minutes"}
_PURPOSES = {
    RunKind.REFLECT: "Finds contradictions, merges duplicates, summarises, and then runs decay.",
    RunKind.DECAY: "Learns from recent searches, and lets what is unused fade.",
}


class ScheduleForm(ConsoleForm):
    enabled = fields.switch(label="Run by itself")
    rhythm = forms.ChoiceField(
        choices=[("interval", "At an interval"), ("daily", "Daily, at a set time")],
        widget=widgets.UnfoldAdminSelectWidget,
    )
    every = forms.IntegerField(
        required=False, min_value=1, widget=widgets.UnfoldAdminIntegerFieldWidget
    )
    unit = forms.TypedChoiceField(
        choices=list(_UNITS.items()), coerce=int, widget=widgets.UnfoldAdminSelectWidget
    )
    daily_at = forms.CharField(
        label="At", required=False, widget=widgets.UnfoldAdminTextInputWidget({"type": "time"})
    )

    def __init__(self, data: QueryDict | None, *, kind: RunKind, actor: Actor) -> None:
        self.kind, self.name, self.purpose = kind, KIND_NAMES[kind], _PURPOSES[kind]
        super().__init__(data, actor=actor)
        self.auto_id = f"{kind}_%s"

    def prepare(self) -> None:
        schedule = schedule_of(self.kind, actor=self.actor)
        minutes = schedule.every_minutes or MINUTES_A_DAY
        unit = next(each for each in _UNITS if minutes % each == 0)
        self.initial.update(
            enabled=schedule.enabled,
            rhythm="daily" if schedule.daily_at else "interval",
            every=minutes // unit,
            unit=unit,
            daily_at=schedule.daily_at.isoformat("minutes") if schedule.daily_at else "03:00",
        )
        self.fields["daily_at"].help_text = f"In {self.actor.tenant.zone}."
        finished = runs.runs(self.actor).filter(kind=self.kind, finished_at__isnull=False)
        last = finished.order_by("id").last()
        self.last_run = link(page_of(last), ago(last.finished_at)) if last else ""

    def perform(self) -> Done:
        given = self.cleaned_data
        if given["rhythm"] == "daily":
            rhythm = {"daily_at": given["daily_at"]}
        elif 0 < (minutes := (given["every"] or 0) * given["unit"]) <= LONGEST_MINUTES:
            rhythm = {"every_minutes": minutes}
        else:
            longest = LONGEST_MINUTES // MINUTES_A_DAY
            raise Invalid(f"Give an interval from a minute to {longest} days.", field="every")
        schedule = checked(Schedule, {"enabled": given["enabled"], **rhythm})
        set_schedule(self.kind, schedule, actor=self.actor)
        return Done(f"The schedule of {self.name.lower()} was saved.")


class SchedulesPage(Page):
    slug, heading, icon = "schedules", "Schedules", "schedule"
    is_for_managers = True

    @opens_own_transactions
    def view(self, request: HttpRequest) -> HttpResponse:
        actor, sent = actor_of(request), request.POST
        with tenant_transaction(actor.tenant.id):
            shown = [
                ScheduleForm(sent if sent.get("kind") == kind else None, kind=kind, actor=actor)
                for kind in RunKind
            ]
        for form in shown:
            if isinstance(outcome := form.submit(), Done):
                messages.success(request, outcome.message)
                return redirect(self.url())
        return self.render(request, "console/schedules.html", {"forms": shown})
