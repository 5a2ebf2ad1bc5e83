"""The second pass of resolution: a language model judges the pairs that the first one found."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef
from django.db.models.functions import Left
from pydantic import BaseModel, JsonValue

from graph.actions import merge, suggest
from graph.actions.locks import lock_subjects
from graph.models import Mention, Name, Subgraph, Suggestion
from memories import language_models
from memories.access import unexpired
from memories.chat import ChatModel
from tenants import audit
from tenants.actors import Actor
from tenants.errors import Unavailable
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

_PAIRS_IN_A_CALL = 20
_EXAMPLES = 3
_EXAMPLE_CHARACTERS = 300
_TASK = (
    "Each numbered pair holds two names from one person's notes, with sentences that use them. "
    "For each pair, say whether both names mean the very same person, place or thing. "
    'Answer "same" only if the sentences leave no real doubt, "different" if they are two, and '
    '"unsure" otherwise. Names that are merely alike or related are not the same.'
)

Answer = Literal["same", "different", "unsure"]


class Judgement(BaseModel):
    pair: int
    answer: Answer


class Judgements(BaseModel):
    judgements: list[Judgement]


def ask_model(suggestions: Sequence[Suggestion], *, actor: Actor) -> None:
    """What the model does not settle, for whatever reason, stays on offer for review."""
    try:
        if suggestions and (model := language_models.model_for(actor)):
            # Subgraphs never share a call, so one user's text cannot sway another's graph.
            by_subgraph = attrgetter("subgraph_id")
            for subgraph_id, group in groupby(sorted(suggestions, key=by_subgraph), by_subgraph):
                pairs = list(group)
                answers: dict[UUID, Answer] = {}
                for start in range(0, len(pairs), _PAIRS_IN_A_CALL):
                    answers |= _ask(model, pairs[start : start + _PAIRS_IN_A_CALL], actor)
                _apply(pairs, answers, subgraph_id, actor)
    except Unavailable as reason:
        logger.warning("Similar names are left for review: %s", reason)


def _ask(model: ChatModel, pairs: Sequence[Suggestion], actor: Actor) -> dict[UUID, Answer]:
    uses = Mention.objects.filter(unexpired("memory__"), name=OuterRef("id")).order_by("-memory")
    examples = uses.values(text=Left("memory__content", _EXAMPLE_CHARACTERS))[:_EXAMPLES]
    names = Name.objects.filter(id__in={n for each in pairs for n in (each.name_id, each.other_id)})
    with tenant_transaction(actor.tenant.id):
        described: dict[UUID, JsonValue] = {
            name.id: {"name": name.text, "type": name.type, "sentences": name.examples}
            for name in names.annotate(examples=ArraySubquery(examples))
            if name.examples or name.given
        }
    asked = dict(enumerate(p for p in pairs if {p.name_id, p.other_id} <= described.keys()))
    if not asked:
        return {}
    data: JsonValue = [
        {"pair": number, "first": described[each.name_id], "second": described[each.other_id]}
        for number, each in asked.items()
    ]
    reply = model.ask(_TASK, data, Judgements, purpose="resolution")
    return {asked[each.pair].id: each.answer for each in reply.judgements if each.pair in asked}


def _apply(
    pairs: Sequence[Suggestion], answers: dict[UUID, Answer], subgraph_id: UUID, actor: Actor
) -> None:
    same = [each for each in pairs if answers.get(each.id) == "same"]
    # An "Ana" who is both Ana Silva and Ana Costa is for a person to look at.
    matches = Counter(each.name_id for each in same)
    with tenant_transaction(actor.tenant.id):
        subjects = Subgraph.objects.filter(id=subgraph_id).values_list("subject", flat=True)
        lock_subjects(subjects, actor)
        different = [each for each, answer in answers.items() if answer == "different"]
        Suggestion.objects.filter(id__in=different).delete()
        for pair in same:
            if matches[pair.name_id] == 1:
                _merge(pair.id, actor)


def _merge(suggestion_id: UUID, actor: Actor) -> None:
    """Unless a person has had their say meanwhile, or has edited the entity that would go."""
    rows = Suggestion.objects.filter(id=suggestion_id, name__entity__decisions=None)
    for pair in suggest.still_open(list(rows.select_related("name__entity", "other__entity"))):
        source_id, target = pair.name.entity_id, pair.other.entity
        merge.absorb(pair.name.entity, into=target)
        audit.record(actor, "entity.merged", target.id, absorbed=source_id, by_model=True)
