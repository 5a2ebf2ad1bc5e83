"""The forgetting policy. A change is saved only after its forecast has been shown."""

from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.widgets import UnfoldAdminDecimalFieldWidget, UnfoldAdminIntegerFieldWidget

from memories.models import State
from reflection.access import forgetting
from reflection.actions import forecast
from reflection.actions.forecast import Forecast
from reflection.actions.policy import Settings, change_policy, proposed
from reflection.models import Policy
from tenants import clock
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.charts import Chart, Series
from tenants.admin.display import local
from tenants.admin.forms import ConsoleForm, Done, ShownOnce
from tenants.admin.page import Page
from tenants.admin.site import opens_own_transactions
from tenants.errors import Problem
from tenants.inputs import checked

_MONTH = timedelta(days=365) / 12
# By months from now. The chart runs as far as the last.
_MILESTONES = {0: "Next run", 1: "In a month", 6: "In 6 months", 12: "In a year", 36: "In 3 years"}
_GROUPS = {
    "Fading": ("decay", "dormant_below", "decayed_below", "min_active_days", "long_term_days"),
    "Clearing": ("clearing", "cleared_below", "min_kept_days"),
    "Improving with use": ("learning", "consolidation"),
}


def _retention(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, widget=UnfoldAdminDecimalFieldWidget)


def _days(label: str, help_text: str) -> forms.IntegerField:
    widget = UnfoldAdminIntegerFieldWidget
    return forms.IntegerField(label=label, help_text=help_text, widget=widget)


class PolicyForm(ConsoleForm):
    title = "Forgetting"

    decay = fields.switch(label="Let unused memories fade")
    dormant_below = _retention("Dormant below", "Retention, from 0 to 1. It ranks lower.")
    decayed_below = _retention("Decayed below", "It is found only as a direct answer.")
    min_active_days = _days("Days active, at least", "Counted from its last use.")
    long_term_days = _days("Long-term from", "Days of stability. It is never cleared.")
    clearing = fields.switch(label="Clear the text of what has long decayed")
    cleared_below = _retention("Cleared below", "This alone cannot be undone.")
    min_kept_days = _days("Days kept, at least", "Counted from its last use.")
    learning = fields.switch(label="Learn from searches and feedback")
    consolidation = fields.switch(label="Summarise what is recalled together")

    def prepare(self) -> None:
        self.present = forgetting.policy(self.actor)
        self.initial.update(Settings.of(self.present).model_dump())

    def groups(self) -> dict[str, list[forms.BoundField]]:
        return {title: [self[name] for name in names] for title, names in _GROUPS.items()}

    def perform(self) -> Done | ShownOnce:
        wanted = checked(
            Settings, {name: self.cleaned_data[name] for name in Settings.model_fields}
        )
        policy = proposed(self.present, wanted)
        # It names both, so a later edit, or a colleague's change, brings a new forecast.
        both = Settings.of(self.present).model_dump_json() + wanted.model_dump_json()
        stamp = sha256(both.encode()).hexdigest()
        if self.data.get("save") == stamp:
            change_policy(wanted, actor=self.actor)
            return Done("The policy was saved. Memories follow it from the next run of decay.")
        changes = [
            (self[name].label, _written(getattr(self.present, name)), _written(value))
            for name, value in wanted
            if value != getattr(self.present, name)
        ]
        context = {
            "changes": changes,
            "stamp": stamp,
            "is_unchanged": not changes,
            "was_stale": "save" in self.data,
        }
        outlook = _outlook(self.actor, policy if changes else None)
        return ShownOnce("console/policy.html", context | outlook)

    def refuse(self, problem: Problem) -> None:
        for name in Settings.model_fields:
            if "_" in name:
                problem.detail = problem.detail.replace(name, f"“{self[name].label}”")
        super().refuse(problem)


class PolicyPage(Page):
    slug, heading, icon = "policy", "Forgetting", "hourglass_empty"
    is_for_managers = True

    @opens_own_transactions
    def view(self, request: HttpRequest) -> HttpResponse:
        form = PolicyForm.from_request(request)
        match form.submit():
            case Done(message):
                messages.success(request, message)
                return redirect(self.url())
            case ShownOnce(template, context):
                return self.render(request, template, {"form": form, **context})
        return self.render(request, "console/policy.html", {"form": form, **_outlook(form.actor)})


def _written(value: float) -> str:
    return ("On" if value else "Off") if isinstance(value, bool) else f"{value:g}"


def _outlook(actor: Actor, policy: Policy | None = None) -> dict[str, Any]:
    """Under the present policy, beside a proposed one if there is one."""
    moments = [clock.now() + month * _MONTH for month in range(max(_MILESTONES) + 1)]
    present = forecast.timeline(actor, moments)
    coming = forecast.timeline(actor, moments, policy) if policy else present
    series = _series(coming, ", proposed" if policy else "")
    if policy:
        series += _series(present, ", present", is_dashed=True)
    labels = [f"{local(each):%b %Y}" for each in moments]
    return {
        "has_memories": any(getattr(present[0], state) for state in State.values),
        "chart": Chart("Memories by state, if none is used again", labels, series),
        "cleared_at_once": max(coming[0].cleared - present[0].cleared, 0),
        "milestones": {
            label: [_cell(present[month], coming[month], state) for state in State.values]
            for month, label in _MILESTONES.items()
        },
    }


def _series(counts: Sequence[Forecast], suffix: str, *, is_dashed: bool = False) -> list[Series]:
    return [
        Series(f"Active{suffix}", [each.active for each in counts], "accent", is_dashed),
        Series(f"Cleared{suffix}", [each.cleared for each in counts], "danger", is_dashed),
    ]


def _cell(present: Forecast, coming: Forecast, state: str) -> tuple[int, str]:
    change = getattr(coming, state) - getattr(present, state)
    return getattr(coming, state), f"{change:+,}".replace("-", "−") if change else ""
