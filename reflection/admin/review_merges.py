"""Entities that may be one, as the queue shows them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from graph import access, records
from graph.actions import reading, review
from graph.models import Name, Suggestion
from memories.actions import reading as memory_reading
from memories.admin.display import line, subject_link, with_spaces
from memories.admin.spaces import space_name
from reflection.access import conflicts
from tenants import errors
from tenants.actors import Actor
from tenants.admin.differences import side_by_side
from tenants.admin.display import ago
from tenants.rls import tenant_transaction

ANSWERS = {"merge": "Merge them", "keep_apart": "Keep both"}
_MENTIONS = 5
_SHOWN_WITH = ("subgraph__subject", "subgraph__space__agent", "subgraph__space__group")


def waiting(actor: Actor) -> QuerySet[Suggestion]:
    return access.suggestions(access.subgraphs(actor)).order_by("-id")


def in_full(actor: Actor) -> QuerySet[Suggestion]:
    return waiting(actor).select_related(*_SHOWN_WITH)


def lines(rows: Sequence[Suggestion], actor: Actor) -> list[dict[str, Any]]:
    """For rows from `in_full`. The entity that would stay comes first."""
    spaces = {name.entity_id: row.subgraph.space_id for row in rows for name in _names(row)}
    entities = {each.id: each for each in records.entities(actor, list(spaces))}
    reading.record(spaces, actor=actor)
    return [
        {
            "id": row.id,
            "entities": [entities[name.entity_id] for name in _names(row)],
            "likeness": f"{row.likeness:.0%}",
            "about": subject_link(row.subgraph.subject),
            "space": space_name(row.subgraph.space),
            "raised": ago(row.created_at),
        }
        for row in rows
        if all(name.entity_id in entities for name in _names(row))
    ]


def sides(row: Suggestion, shown: dict[str, Any], actor: Actor) -> list[dict[str, Any]]:
    """Each entity of one of `lines`, with the newest memories that mention it."""
    mentions = [
        list(with_spaces(access.mentioning(actor, name.entity)).order_by("-id")[:_MENTIONS])
        for name in _names(row)
    ]
    memory_reading.record([each for found in mentions for each in found], actor=actor)
    names = side_by_side(*(entity.name for entity in shown["entities"]))
    return [
        {
            "entity": entity,
            "name": name,
            "url": f"{reverse('admin:graph')}?entity={entity.id}",
            "lines": [line(each, actor) for each in found],
        }
        for entity, name, found in zip(shown["entities"], names, mentions, strict=True)
    ]


def answer(suggestion_id: UUID, outcome: str, actor: Actor) -> str:
    """Gives what was done, in words."""
    if outcome not in ANSWERS:
        raise errors.Invalid("Choose whether to merge them or to keep both.")
    try:
        if outcome == "merge":
            review.accept(suggestion_id, actor=actor)
            return "Merged. They are now one entity."
        review.reject(suggestion_id, actor=actor)
    except errors.NotFound:
        raise refusal(suggestion_id, actor) from None
    return "Kept both. They are not offered again."


def refusal(suggestion_id: UUID, actor: Actor) -> errors.Problem:
    """Why a suggestion is not there."""
    with tenant_transaction(actor.tenant.id):
        given = conflicts.answer_to_merge(actor, suggestion_id)
    if given is None:
        return errors.NotFound("There is no such pair. Another decision may have settled it.")
    how = "merged them" if given.action == "suggestion.accepted" else "kept them apart"
    return errors.Conflict(f"{given.actor_name} has already decided on that pair, and {how}.")


def _names(row: Suggestion) -> tuple[Name, Name]:
    return row.other, row.name
