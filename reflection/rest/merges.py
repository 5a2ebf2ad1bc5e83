"""Entities that may be one, which reviewers decide beside conflicts."""

from functools import partial
from uuid import UUID

from graph import access
from graph.actions import review
from graph.api.suggestions import Rejected, SuggestionOut, suggestions_out
from graph.records import EntityRecord
from graph.rest import showing
from memories.rest.places import PlaceQuery
from reflection.access.conflicts import require_reviewer
from tenants.actors import Actor
from tenants.api.paging import Page, page_of
from tenants.rest.routing import Routes

routes = Routes("review", needs=require_reviewer)


@routes.get("merge-suggestions/")
def list_merge_suggestions(actor: Actor, query: PlaceQuery) -> Page[SuggestionOut]:
    rows = access.suggestions(access.subgraphs(actor).filter(query.place(actor)))
    page, cursor = page_of(rows, query)
    results = suggestions_out(page, partial(showing.entities, actor))
    return Page(results=results, next=cursor)


@routes.post("merge-suggestions/<uuid:suggestion_id>/accept/")
def accept_merge(actor: Actor, suggestion_id: UUID) -> EntityRecord:
    """Merge the two, and give the entity that stays."""
    return showing.entity(actor, review.accept(suggestion_id, actor=actor).id)


@routes.post("merge-suggestions/<uuid:suggestion_id>/reject/")
def reject_merge(actor: Actor, suggestion_id: UUID) -> Rejected:
    """Keep the two apart. They are not offered again."""
    pair = review.reject(suggestion_id, actor=actor)
    return Rejected(entity_ids=[pair.name.entity_id, pair.other.entity_id])
