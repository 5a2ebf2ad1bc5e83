"""A memory's page, with what reflection knows of it: its curve, steps, conflicts and ties."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest
from django.utils.html import format_html

from memories import access
from memories.admin.display import Line, Relatives, line, read_audited
from memories.admin.memories import MemorySection
from memories.models import Memory, State
from reflection.access import conflicts, learning, steps
from reflection.actions import by_hand, outlook
from reflection.actions.steps import undo_step
from reflection.models import Conflict, Status, Step
from tenants import clock
from tenants.access import one
from tenants.actors import Actor
from tenants.admin.charts import Chart, Series
from tenants.admin.display import Tone, ago, badge, local, page_of, span
from tenants.admin.forms import Done, RowForm
from tenants.admin.paging import leaf_of
from tenants.admin.visits import actor_of
from tenants.rls import tenant_transaction

_SHOWN = 10
_DAY_SECONDS = 86_400
_PROTECTIONS = {
    "pinned": "it is pinned",
    "document": "it is part of a document",
    "public": "it is public",
    "disputed": "it is in an open conflict",
    "summary": "it goes with its sources",
    "long_term": "it is long-term",
    "source": "a live fact rests on it",
}


class RestoreMemory(RowForm[Memory]):
    title = "Restore the memory"
    link = button = "Restore"
    explanation = "It becomes active, and its curve starts again."
    is_instant = True

    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        return row.state in (State.DORMANT, State.DECAYED)

    def perform(self) -> Done:
        by_hand.restore(self.row.id, actor=self.actor)
        return Done("The memory is active again.", self.row)


class ForgetMemory(RowForm[Memory]):
    title = "Forget the memory"
    link = button = "Forget"
    explanation = (
        "It becomes decayed: agents get it only when it directly answers a search. "
        "You can restore it."
    )

    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        return row.state in (State.ACTIVE, State.DORMANT) and not (row.pinned or row.document_id)

    @property
    def quotation(self) -> str:
        return self.row.content

    def perform(self) -> Done:
        by_hand.forget(self.row.id, actor=self.actor)
        return Done("The memory is now decayed.", self.row)


class UndoStep(RowForm[Memory]):
    title = "Undo a step"
    button = "Undo"
    explanation = "Choose the step under “What reflection did” on the memory's page."

    step = forms.UUIDField(widget=forms.HiddenInput)

    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        """Each step has its own button."""
        return False

    def perform(self) -> Done:
        with tenant_transaction(self.actor.tenant.id):
            own = steps.steps(self.actor).filter(memory=self.row, id=self.cleaned_data["step"])
            step = one(own, "This memory has no such step.")
        undo_step(step.id, actor=self.actor)
        with tenant_transaction(self.actor.tenant.id):
            # Undoing a consolidation deletes the summary that the step belongs to.
            remaining = access.memories(self.actor).filter(id=self.row.id).first()
        return Done("The step was undone.", remaining)


class ReflectedMemorySection(MemorySection):
    row_forms = {
        "restore": RestoreMemory,
        **{name: form for name, form in MemorySection.row_forms.items() if name != "delete"},
        "forget": ForgetMemory,
        "undo": UndoStep,
        "delete": MemorySection.row_forms["delete"],
    }
    detail_template = "console/memory_reflected.html"

    def detail_context(self, request: HttpRequest, row: Memory) -> dict[str, Any]:
        actor = actor_of(request)
        taken = steps.steps(actor).filter(memory=row).order_by("-id")
        leaf = leaf_of(taken, request, _SHOWN, "steps")
        return super().detail_context(request, row) | {
            "conflicts": _conflicts(row, actor),
            "associations": _associations(row, actor),
            "steps": leaf,
            "step_lines": [(step, _change(step), ago(step.created_at)) for step in leaf.rows],
            "undo_url": self.url("undo", row.id) if UndoStep.is_open_to(actor) else "",
            **(_curve(row, actor) if row.state != State.CLEARED else {}),
        }


def _curve(memory: Memory, actor: Actor) -> dict[str, Any]:
    curve = outlook.curve(actor, memory.id)
    now = clock.now()
    shares = [(point.at, round(100 * point.retention, 1)) for point in curve.points]
    last_past = max((at for at, _ in shares if at <= now), default=shares[0][0])
    chart = Chart(
        "Retention, unless it is used again",
        [f"{local(at).day} {local(at):%b %Y}" for at, _ in shares],
        [
            Series("So far", [v if at <= last_past else None for at, v in shares], "accent"),
            Series("If unused", [v if at >= last_past else None for at, v in shares], "info", True),
        ],
        unit="%",
        maximum=100,
    )
    is_asleep, is_decayed = memory.state != State.ACTIVE, memory.state == State.DECAYED
    known = [p for p in curve.protections if p != "disputed" or access.is_disputed(actor, memory)]
    reasons = ", and ".join(_PROTECTIONS.get(each, each) for each in known)
    return {
        "curve": chart,
        "fading": {
            "Retention": f"{curve.retention:.0%}",
            "Stability": span(curve.stability * _DAY_SECONDS),
            "Used": f"{curve.use_count:,} times" if curve.use_count != 1 else "Once",
            "Clock from": ago(curve.last_used_at),
            "Dormant": "Already" if is_asleep else ago(curve.dormant_at, otherwise="Never"),
            "Decayed": "Already" if is_decayed else ago(curve.decayed_at, otherwise="Never"),
            "Cleared": ago(
                curve.cleared_at, otherwise=f"Not while {reasons}" if reasons else "Never"
            ),
        },
    }


def _change(step: Step) -> str:
    for name in ("state", "tier"):
        if name in step.before and name in step.after:
            return f"{step.before[name]} → {step.after[name]}".replace("_", "-").capitalize()
    return step.get_kind_display()


def _conflicts(memory: Memory, actor: Actor) -> list[dict[str, Any]]:
    rows = conflicts.conflicts(actor).filter(Q(earlier=memory) | Q(later=memory))
    found = list(rows.order_by("status", "-id")[:_SHOWN])
    others = read_audited(
        [each for row in found for each in row.memory_ids if each != memory.id], actor
    )
    return [
        {
            "conflict": row,
            "status": _status(row),
            "raised": ago(row.created_at),
            "url": page_of(row) if conflicts.is_reviewer(actor) else "",
            "lines": [line(others[each], actor) for each in row.memory_ids if each in others],
        }
        for row in found
    ]


def _status(conflict: Conflict) -> str:
    if conflict.status == Status.OPEN:
        return badge("Open", "danger")
    return badge(conflict.get_outcome_display().capitalize(), "good")


def _associations(memory: Memory, actor: Actor) -> Relatives:
    found = list(learning.associations(actor, memory).order_by("-strength")[: _SHOWN + 1])
    bonds = {
        row.second_id if row.first_id == memory.id else row.first_id: row.bond
        for row in found[:_SHOWN]
    }
    others = read_audited(list(bonds), actor)
    lines: list[Line] = []
    for other_id, bond in bonds.items():
        if other := others.get(other_id):
            strength = f"Strength {bond.strength_at(clock.now()):.2f}"
            tone: Tone = "accent" if bond.potentiated else ""
            lead = format_html(
                "{} {}", badge(strength, tone), badge(f"{bond.co_recalls:,}× together")
            )
            lines.append(line(other, actor, lead))
    return Relatives("Recalled together with", lines, len(found) > _SHOWN)
