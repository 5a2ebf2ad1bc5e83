"""What a reviewer sends from a conflict's page. The actions check it."""

from datetime import datetime
from typing import Any

from django.http import QueryDict
from pydantic import AwareDatetime

from memories.models import Memory
from reflection.actions.outcomes import WITH_NEW_TEXT
from reflection.decisions import Decision
from reflection.models import Conflict, Outcome
from tenants.admin.display import local
from tenants.errors import Invalid
from tenants.inputs import checked

SIDES = ("earlier", "later")
_BOUNDS = ("valid_from", "valid_to")
_FIELD_NAMES = {
    "content": "The new text",
    "note": "The note",
    "earlier.valid_from": "The earlier one's start",
    "earlier.valid_to": "The earlier one's end",
    "later.valid_from": "The later one's start",
    "later.valid_to": "The later one's end",
}


def text_in(sent: QueryDict, name: str) -> str:
    """Browsers rewrite line ends."""
    return sent.get(name, "").replace("\r\n", "\n")


def seen_at(sent: QueryDict) -> datetime | None:
    """When the page was drawn, so that nobody undoes a decision that they have not seen."""
    given = sent.get("seen_at")
    return checked(AwareDatetime, given, field="seen_at") if given else None


def decision_in(sent: QueryDict, conflict: Conflict) -> Decision:
    outcome = sent.get("outcome", "")
    given: dict[str, Any] = {"outcome": outcome, "note": text_in(sent, "note")}
    if outcome in WITH_NEW_TEXT:
        given["content"] = text_in(sent, "content")
    if outcome == Outcome.SET_DATES:
        given |= {side: _changed_dates(sent, side) for side in SIDES}
        if not any(given[side] for side in SIDES):
            raise Invalid("Change at least one date, or keep both as they are.")
        if conflict.awaits_look:
            # The supersession is taken back first, and the end that the page showed goes with it.
            given["earlier"].setdefault("valid_to", conflict.earlier.valid_to)
    return checked(Decision, given)


def date_fields(side: str, memory: Memory, sent: QueryDict) -> list[dict[str, str]]:
    fields = []
    for bound, label in zip(_BOUNDS, ("Holds from", "Until"), strict=True):
        moment, name = getattr(memory, bound), f"{side}.{bound}"
        shown = local(moment).replace(tzinfo=None).isoformat(timespec="minutes") if moment else ""
        fields.append(
            {"label": label, "name": name, "shown": shown, "value": sent.get(name, shown)}
        )
    return fields


def in_words(field: str | None, detail: str) -> str:
    detail = detail.replace("`valid_from`", "its start")
    return f"{_FIELD_NAMES[field]}: {detail}" if field in _FIELD_NAMES else detail


def _changed_dates(sent: QueryDict, side: str) -> dict[str, str | None]:
    """A date is shown to the minute, so one that was left alone must not be written back."""
    return {
        bound: sent.get(name) or None
        for bound in _BOUNDS
        if sent.get(name := f"{side}.{bound}", "") != sent.get(f"shown.{name}", "")
    }
