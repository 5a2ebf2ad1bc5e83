"""The list's search box, answered by the search that agents use. Nothing is learned from it."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Case, QuerySet, Value, When
from django.http import QueryDict

from memories import oversight
from memories.admin.filters import SUPERSEDED
from memories.models import Kind, Memory, State
from memories.search import SearchRequest, search
from tenants import limits
from tenants.actors import Actor
from tenants.admin.sent import as_id
from tenants.errors import Invalid
from tenants.inputs import checked
from tenants.models import SubjectKind
from tenants.rls import tenant_transaction

# Search always fills its quota. Well below the 0.3 that marks noise, so that near misses show.
_LEAST_SCORE = 0.1


@dataclass(frozen=True)
class Ranking:
    scores: dict[UUID, float] = field(default_factory=dict)
    warning: str = ""

    def order(self, rows: QuerySet[Memory]) -> QuerySet[Memory]:
        places = [When(id=each, then=Value(place)) for place, each in enumerate(self.scores)]
        return rows.filter(id__in=self.scores).order_by(Case(*places, default=Value(0)).asc())


def rank(query: QueryDict, actor: Actor) -> Ranking | None:
    """None if there is nothing to rank by. Call it outside any transaction."""
    text = query.get("q", "").strip()
    # Search leaves out what no longer holds, so only the words can find that.
    is_history = query.get("state") in (SUPERSEDED, State.CLEARED)
    if not text or as_id(text) or query.get("match") or is_history:
        return None
    asked = {
        "query": text,
        "kinds": [query["kind"]] if query.get("kind") in Kind.values else None,
        "top_k": limits.RESULTS,
        "min_score": _LEAST_SCORE,
        "learn": False,
    }
    try:
        request = checked(SearchRequest, asked | _whom(query, actor))
    except Invalid as problem:
        return Ranking(warning=f"This cannot be searched for. {problem.detail}")
    found = search(request, actor=oversight.searcher(actor, space_id=as_id(query.get("space"))))
    return Ranking(
        {result.id: result.score for result in found.results},
        "Some of this was matched by keyword alone, for want of vectors."
        if {"embedder", "vectors"} & set(found.degraded)
        else "",
    )


def _whom(query: QueryDict, actor: Actor) -> dict[str, Any]:
    if subject_id := as_id(query.get("subject")):
        with tenant_transaction(actor.tenant.id):
            for subject in oversight.subjects(actor).filter(id=subject_id):
                return {
                    "user_id" if subject.kind == SubjectKind.USER else "user_group": subject.name
                }
    return {"user_id": query["user"]} if query.get("user") else {"all_users": True}
