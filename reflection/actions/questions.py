"""A language model judges the pairs that no rule decides. It can flag one, and nothing more."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Literal
from uuid import UUID

from django.db.models import F, QuerySet
from pydantic import BaseModel, JsonValue

from memories import fence, language_models
from memories.chat import ChatModel
from memories.models import Memory
from reflection.actions import findings, tally, turns, validity
from reflection.actions.candidates import Circle
from reflection.actions.claims import Finding
from reflection.models import Question
from reflection.rules import Bearing, Verdict
from tenants.access import not_being_erased
from tenants.actors import Actor
from tenants.errors import Unavailable
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

_PAIRS_IN_A_CALL = 20
_TEXT_CHARACTERS = 1_000
_TASK = (
    "Each numbered pair holds two statements from the notes on one person or team, with who said "
    'each and when. Answer "contradiction" only if both cannot be true of the same time, '
    '"change" if the later one says that what the earlier one states has stopped being so, and '
    '"compatible" otherwise. Two likes, two different people, two events at different times, two '
    "numbered things, and a general and a more exact statement are all compatible."
)
# A model's own words could quote the texts, which a reason outlives.
_REASONS = {
    "contradiction": "A language model found that they cannot both be true.",
    "change": "A language model found that the later one tells of a change.",
}


class PairVerdict(BaseModel):
    pair: int
    answer: Literal["contradiction", "change", "compatible"]


class PairVerdicts(BaseModel):
    verdicts: list[PairVerdict]


def has_model(actor: Actor) -> bool:
    try:
        return language_models.model_for(actor) is not None
    except Unavailable:
        return True


def waiting(actor: Actor) -> QuerySet[Question]:
    """Those that have failed go last, so that one which a provider refuses blocks no other."""
    rows = Question.objects.filter(not_being_erased(), tenant=actor.tenant.id, answered=False)
    return rows.order_by("failures", "id")


def ask_batch(among: QuerySet[Question], *, actor: Actor) -> int | None:
    """Gives how many were flagged, or None if nothing was waiting or the model did not answer."""
    with tenant_transaction(actor.tenant.id):
        first = among.first()
        if first is None:
            return None
        # Subjects never share a call, so one user's text cannot sway another's conflicts.
        alike = among.filter(subject=first.subject_id, failures=first.failures)
        size = max(_PAIRS_IN_A_CALL // 4**first.failures, 1)
        batch = list(alike.select_related("earlier", "later")[:size])
    if first.subject_id is None:
        whose = Circle.of(batch[0].earlier) if batch else None
        batch = [each for each in batch if Circle.of(each.earlier) == whose]
    asked = [each for each in batch if validity.clash(each.earlier, each.later)]
    try:
        model = language_models.model_for(actor)
        if model is None:
            return None
        answers = _ask(model, asked) if asked else {}
    except Unavailable as reason:
        logger.warning("Undecided pairs wait for the next reflection: %s", reason)
        with tenant_transaction(actor.tenant.id):
            failed = Question.objects.filter(id__in=[each.id for each in batch])
            failed.update(failures=F("failures") + 1)
        return None
    return turns.take(first.subject_id, partial(_apply, batch, answers, actor), actor=actor)


def _ask(model: ChatModel, asked: Sequence[Question]) -> dict[UUID, str]:
    data: JsonValue = [
        {"pair": number, "earlier": _described(each.earlier), "later": _described(each.later)}
        for number, each in enumerate(asked)
    ]
    reply = model.ask(_TASK, data, PairVerdicts, purpose="conflicts")
    numbers = range(len(asked))
    answers = {asked[each.pair].id: each.answer for each in reply.verdicts if each.pair in numbers}
    if len(answers) < len(asked):
        raise Unavailable(f"The language model {model.name} failed: it left out some pairs.")
    return dict(answers)


def _described(memory: Memory) -> JsonValue:
    return {
        "text": fence.as_data(memory.content[:_TEXT_CHARACTERS]),
        "speaker": fence.as_data(memory.speaker),
        "said_at": memory.said_at.isoformat(timespec="minutes"),
    }


def _apply(batch: Sequence[Question], answers: dict[UUID, str], actor: Actor) -> int:
    """A question has gone if a side was withdrawn meanwhile."""
    standing = waiting(actor).filter(id__in=[each.id for each in batch])
    standing_ids = set(standing.values_list("id", flat=True))
    Question.objects.filter(id__in=standing_ids).update(answered=True)
    found = [
        Finding(each.earlier, each.later, Verdict(Bearing.CONFLICT, "model", reason))
        for each in batch
        if each.id in standing_ids and (reason := _REASONS.get(answers.get(each.id, "")))
    ]
    flagged = findings.flag(found, actor=actor)
    tally.add(actor, flagged=flagged)
    return flagged
