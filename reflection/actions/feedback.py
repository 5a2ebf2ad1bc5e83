"""An agent's word on what one of its searches returned."""

from collections.abc import Collection
from itertools import chain
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, Field, StringConstraints, ValidationInfo, field_validator

from memories.models import Recall
from reflection import lessons
from reflection.access import learning as access
from reflection.access.forgetting import policy
from reflection.actions import challenges, learn, marks
from reflection.models import ConflictKind, Feedback, Verdict
from tenants import audit, limits
from tenants.access import require
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.inputs import Input, RealText
from tenants.models import Capability
from tenants.rls import tenant_transaction


class NewFeedback(Input):
    recall_id: UUID = Field(description="From the answer to a search, or to a request for context")
    verdict: Verdict
    memory_id: UUID | None = Field(None, description="A result, or a fact shown with one")
    memory_ids: Annotated[list[UUID], Field(min_length=1, max_length=limits.RESULTS)] | None = (
        Field(None, description="By default the relevant results, or the first one for `wrong`")
    )
    note: Annotated[str, StringConstraints(max_length=limits.NOTE_CHARACTERS), RealText] | None = (
        None
    )

    @field_validator("memory_ids")
    @classmethod
    def _at_most_one(cls, ids: list[UUID] | None, earlier: ValidationInfo) -> list[UUID] | None:
        if ids is not None and earlier.data.get("memory_id") is not None:
            raise ValueError("Give memory_id or memory_ids, not both.")
        return ids


class Receipt(BaseModel):
    recall_id: UUID
    verdict: Verdict
    memory_ids: list[UUID] = Field(description="Those that the verdict now stands for")
    learned: bool = Field(description="False if the search, or the tenant, has learning off")


def give_feedback(new: NewFeedback, *, actor: Actor) -> Receipt:
    """It replaces what was said before of these memories in this search."""
    require(actor, Capability.READ, Capability.WRITE)
    new = actor.tenant.redaction.of_input(new)
    with tenant_transaction(actor.tenant.id):
        subjects.hold({access.own_recall(actor, new.recall_id).subject_id})
        recall = access.own_recall(actor, new.recall_id, lock=True)
        wanted = _targets(new, recall, actor)
        rows = access.results(actor, wanted)
        subjects.hold(set(rows.values_list("subject", flat=True)))
        if new.verdict == Verdict.WRONG:
            marks.lock_with_messages(list(rows.values_list("id", flat=True)))
        memories = list(rows.order_by("id").select_for_update(of=["self"], no_key=True))
        judged = {memory.id for memory in memories}
        _check_found(new, judged)
        changed = _store(new, judged, actor)
        if new.verdict == Verdict.WRONG:
            for memory in (each for each in memories if each.id in changed):
                challenges.challenge(
                    memory,
                    kind=ConflictKind.WRONG,
                    note=new.note or "",
                    about=recall.subject_id,
                    actor=actor,
                )
        learned = recall.learn and policy(actor).learning
        if changed and learned:
            Recall.objects.filter(id=recall.id).update(folded=False)
            learn.request(actor)
        if changed:
            audit.record(
                actor, "feedback.given", recall.id, verdict=new.verdict, memories=sorted(changed)
            )
    return Receipt(
        recall_id=recall.id,
        verdict=new.verdict,
        memory_ids=[each for each in wanted if each in judged],
        learned=learned,
    )


def _named(new: NewFeedback) -> list[UUID]:
    return [new.memory_id] if new.memory_id else new.memory_ids or []


def _targets(new: NewFeedback, recall: Recall, actor: Actor) -> list[UUID]:
    if named := _named(new):
        facts = access.facts_shown_with(actor, recall.memory_ids, live=False)
        shown = set(chain(recall.memory_ids, *facts.values()))
        return [each for each in dict.fromkeys(named) if each in shown]
    if new.verdict == Verdict.WRONG:
        return recall.memory_ids[:1]
    return lessons.relevant(recall.memory_ids, recall.scores)


def _check_found(new: NewFeedback, found: Collection[UUID]) -> None:
    """The same refusal for a memory that is hidden, gone, or was not returned."""
    for number, memory_id in enumerate(_named(new)):
        if memory_id not in found:
            raise Invalid(
                "Is not a result of this search, or a fact shown with one, that you may read.",
                field="memory_id" if new.memory_id else f"memory_ids.{number}",
            )
    if new.verdict == Verdict.WRONG and not found:
        raise Invalid("This search has no first result to review. Name one.", field="memory_id")


def _store(new: NewFeedback, memory_ids: set[UUID], actor: Actor) -> set[UUID]:
    """Gives the memories whose verdict is new."""
    same = Feedback.objects.filter(recall=new.recall_id, memory__in=memory_ids, verdict=new.verdict)
    changed = memory_ids - set(same.values_list("memory", flat=True))
    if new.note:
        same.update(note=new.note)
    Feedback.objects.bulk_create(
        (
            Feedback(
                tenant_id=actor.tenant.id,
                recall_id=new.recall_id,
                memory_id=memory_id,
                verdict=new.verdict,
                note=new.note or "",
            )
            for memory_id in sorted(changed)
        ),
        update_conflicts=True,
        unique_fields=["recall", "memory"],
        update_fields=["verdict", "note", "created_at"],
    )
    return changed


def on_withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    """A note may quote a memory, so it goes with that text."""
    Feedback.objects.filter(memory__in=memory_ids).exclude(note="").update(note="")
