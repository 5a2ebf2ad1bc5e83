"""One action on many rows. Each has its own transaction, so one refusal stops no other."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db import DatabaseError
from django.http import QueryDict

from reflection.access import conflicts
from reflection.actions import decide
from reflection.admin import review_merges
from reflection.admin.review_filters import assignees
from reflection.admin.review_forms import seen_at, text_in
from reflection.admin.review_words import OUTCOMES
from reflection.decisions import Decision, Note
from reflection.models import Outcome
from tenants.actors import Actor
from tenants.admin.forms import database_refusal
from tenants.admin.sent import as_id
from tenants.errors import Invalid, Problem
from tenants.inputs import checked
from tenants.rls import tenant_transaction

MOST_AT_ONCE = 200
ACCEPT, UNDO = "accept_suggestion", "undo"
_ASSIGN = "assign:"
_OF_PAIRS = (Outcome.KEEP_LATER, Outcome.KEEP_EARLIER, Outcome.KEEP_BOTH)
_OF_ONE = (Outcome.KEEP, Outcome.RETIRE)


@dataclass
class Result:
    verb: str
    done: list[UUID] = field(default_factory=list)
    refusals: Counter[str] = field(default_factory=Counter)

    @property
    def summary(self) -> str:
        return f"{self.verb.capitalize()} {len(self.done)} of {self.asked}."

    @property
    def asked(self) -> int:
        return len(self.done) + self.refusals.total()


def choices(actor: Actor) -> dict[str, list[tuple[str, str]]]:
    """By the heading that each stands under."""
    people = [*assignees(actor), ("", "nobody")]
    return {
        "Any conflict": [(ACCEPT, "Accept the suggestion"), (UNDO, "Undo the decision")],
        "Two memories": [(each, OUTCOMES[each].button) for each in _OF_PAIRS],
        "One memory": [(each, OUTCOMES[each].button) for each in _OF_ONE],
        "Assignment": [(_ASSIGN + person, f"Assign to {name}") for person, name in people],
    }


def perform(sent: QueryDict, actor: Actor) -> Result:
    """Call it outside a transaction."""
    with tenant_transaction(actor.tenant.id):
        offered = {value for group in choices(actor).values() for value, _ in group}
    action, ids = _request(sent, offered)
    note, seen = checked(Note, text_in(sent, "note"), field="note"), seen_at(sent)
    if action.startswith(_ASSIGN):
        person_id = as_id(action.removeprefix(_ASSIGN))
        return _each("assigned", ids, partial(decide.assign, person_id=person_id, actor=actor))
    if action == UNDO:
        # Backwards, since a decision may rest on the one before it.
        return _each(
            "undone", ids[::-1], partial(decide.undo, note=note, seen_at=seen, actor=actor)
        )
    return _each("decided", ids, partial(_decide, action=action, note=note, actor=actor))


def answer_merges(sent: QueryDict, actor: Actor) -> Result:
    action, ids = _request(sent, review_merges.ANSWERS)
    return _each("decided", ids, partial(review_merges.answer, outcome=action, actor=actor))


def _request(sent: QueryDict, offered: Container[str]) -> tuple[str, list[UUID]]:
    action = sent.get("action", "")
    ids = list(dict.fromkeys(filter(None, map(as_id, sent.getlist(ACTION_CHECKBOX_NAME)))))
    if action not in offered:
        raise Invalid("Choose what to do with those that you selected.")
    if not 0 < len(ids) <= MOST_AT_ONCE:
        raise Invalid(f"Select from 1 to {MOST_AT_ONCE} rows.")
    return action, ids


def _each(verb: str, ids: list[UUID], act: Callable[[UUID], object]) -> Result:
    result = Result(verb)
    for row_id in ids:
        try:
            act(row_id)
        except Problem as problem:
            result.refusals[problem.detail] += 1
        except DatabaseError as error:
            result.refusals[database_refusal(error).detail] += 1
        else:
            result.done.append(row_id)
    return result


def _decide(conflict_id: UUID, action: str, note: str, actor: Actor) -> None:
    with tenant_transaction(actor.tenant.id):
        conflict = conflicts.conflict_for(actor, conflict_id)
    outcome = conflict.suggested if action == ACCEPT else action
    if not outcome:
        raise Invalid("There is no suggestion to accept.")
    if outcome not in conflict.outcomes:
        fits = "one challenged memory" if conflict.later_id else "a pair of memories"
        raise Invalid(f"“{OUTCOMES[outcome].button}” is for {fits}.")
    decide.resolve(conflict_id, checked(Decision, {"outcome": outcome, "note": note}), actor=actor)
