"""Searching as oneself or as an agent, and what agents searched for. Nothing is learned from it."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool, field_validator

from memories import oversight
from memories.actions import playground, reading
from memories.context import Context, ContextRequest, build_context
from memories.inputs import Fraction
from memories.models import Recall
from memories.rest.places import SubjectQuery
from memories.rest.showing import note_shown
from memories.search import Found, SearchRequest, search
from tenants.access import require_manager
from tenants.actors import Actor
from tenants.api.paging import Page, page_of
from tenants.errors import Forbidden
from tenants.models import SubjectKind
from tenants.oversight import reads_every_space
from tenants.rest.routing import Routes
from tenants.stand_in import stand_in_for

routes = Routes("search")


class Search(SearchRequest):
    learn: StrictBool = Field(False, description="Cannot be true here")

    @field_validator("learn")
    @classmethod
    def _never(cls, learn: bool) -> bool:
        if learn:
            raise ValueError("Nothing is learned from a person's search. Leave it out.")
        return learn


class ContextTrial(Search, ContextRequest):
    min_score: Fraction = ContextRequest.model_fields["min_score"].default


class RecallQuery(SubjectQuery):
    agent_id: UUID | None = None


class RecallOut(BaseModel):
    id: UUID
    agent_id: UUID
    user_id: str | None
    user_group: str | None
    query: str | None = Field(description="Null if its words were not kept")
    memory_ids: list[UUID] = Field(description="What it returned, best first")
    scores: list[float]
    milliseconds: float | None
    created_at: datetime


def _ids_in(found: Found) -> list[UUID]:
    facts = [fact.id for result in found.results for fact in result.facts]
    return [result.id for result in found.results] + facts


@routes.post("search/", opens_own_transactions=True)
def search_memories(actor: Actor, body: Search) -> Found:
    """The search of /v1, over every space that you may read. Any role may give `all_users`."""
    found = search(body, actor=oversight.searcher(actor))
    note_shown(actor, _ids_in(found))
    return found


@routes.post("agents/<uuid:agent_id>/search/", needs=require_manager, opens_own_transactions=True)
def search_as_agent(actor: Actor, agent_id: UUID, body: Search) -> Found:
    """What this agent's own search would find."""
    stand_in = stand_in_for(agent_id, actor=actor)
    found = search(body, actor=stand_in)
    playground.record_recall(found.recall_id, _ids_in(found), actor=stand_in)
    return found


@routes.post("agents/<uuid:agent_id>/context/", needs=require_manager, opens_own_transactions=True)
def context_as_agent(actor: Actor, agent_id: UUID, body: ContextTrial) -> Context:
    """The block that /v1/context would give this agent."""
    stand_in = stand_in_for(agent_id, actor=actor)
    block = build_context(body, actor=stand_in)
    playground.record_recall(block.recall_id, block.memory_ids, actor=stand_in)
    return block


def _require_every_space(actor: Actor) -> None:
    if not reads_every_space(actor):
        raise Forbidden(f"The role '{actor.role}' may not read agents' searches.")


def _recall_out(recall: Recall) -> RecallOut:
    names = {recall.subject.kind: recall.subject.name} if recall.subject else {}
    about = {"user_id": names.get(SubjectKind.USER), "user_group": names.get(SubjectKind.GROUP)}
    return RecallOut.model_validate(vars(recall) | about | {"query": recall.query or None})


@routes.get("recalls/", needs=_require_every_space)
def list_recalls(actor: Actor, query: RecallQuery) -> Page[RecallOut]:
    """What agents searched for, and what they got."""
    exact = query.model_dump(include={"agent_id"}, exclude_none=True)
    rows = oversight.recalls(actor).filter(query.about(actor), **exact).select_related("subject")
    page, cursor = page_of(rows, query, ("-created_at", "-id"))
    reading.record_recalls(page, actor=actor)
    return Page(results=[_recall_out(each) for each in page], next=cursor)
