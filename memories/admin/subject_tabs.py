"""What each tab of an end user's page shows."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from memories import access, oversight, profiles
from memories.actions import reading
from memories.admin.display import (
    SPACE_OWNERS,
    Line,
    Relatives,
    line,
    query_of,
    read_audited,
    score_badge,
)
from memories.extraction.contract import Facet
from memories.models import Kind, Memory, Recall, Session
from memories.models.memory import STATEMENT_KINDS
from tenants.access import SubjectName, one
from tenants.actors import Actor
from tenants.admin.display import ago, badge, links, local, when
from tenants.admin.paging import leaf_of
from tenants.admin.sent import as_id
from tenants.models import Subject, SubjectKind
from tenants.oversight import reads_every_space

_TIMELINE_PER_PAGE = 50
_SESSIONS_PER_PAGE = 15
_TURNS_PER_PAGE = 100
_SEARCHES_PER_PAGE = 10
_RESULTS_SHOWN = 20


def profile(subject: Subject, actor: Actor) -> dict[str, Any]:
    named = SubjectName(SubjectKind(subject.kind), str(subject))
    stated = [latest for latest, *_ in profiles.current_statements(named, as_of=None, actor=actor)]
    by_facet = {facet: [each.id for each in stated if each.facet == facet] for facet in Facet}
    limit = profiles.ITEMS_PER_FACET
    rows = read_audited([each for ids in by_facet.values() for each in ids[:limit]], actor)
    return {
        "facets": [
            Relatives(
                f"{facet.capitalize()}s",
                [line(rows[each], actor) for each in ids[:limit] if each in rows],
                len(ids) > limit,
            )
            for facet, ids in by_facet.items()
            if ids
        ]
    }


def timeline(subject: Subject, request: HttpRequest, actor: Actor) -> dict[str, Any]:
    """By when a thing happens, if it says, and otherwise by when it was said."""
    told = oversight.about(actor, subject.id).filter(kind__in=[*STATEMENT_KINDS, Kind.EPISODE])
    in_order = told.order_by(Coalesce("event_start", "occurred_at").desc(), "-id")
    leaf = leaf_of(in_order.only("id"), request, _TIMELINE_PER_PAGE)
    rows = read_audited([each.id for each in leaf.rows], actor)
    shown = [rows[each.id] for each in leaf.rows if each.id in rows]
    days = groupby(shown, lambda each: local(each.event_start or each.occurred_at).date())
    return {
        "leaf": leaf,
        "days": [(day, [line(each, actor) for each in memories]) for day, memories in days],
    }


def sessions(subject: Subject, request: HttpRequest, actor: Actor) -> dict[str, Any]:
    last = access.memories(actor).filter(session=OuterRef("id"), position__isnull=False)
    rows = (
        access.sessions(actor)
        .filter(subject=subject)
        .select_related(*SPACE_OWNERS)
        .annotate(last_said=Subquery(last.order_by("-position").values("occurred_at")[:1]))
    )
    leaf = leaf_of(rows.order_by("-id"), request, _SESSIONS_PER_PAGE, "sessions")
    chosen: Session | None = next(iter(leaf.rows), None)
    if "session" in request.GET:
        named = rows.filter(id__in=[as_id(request.GET["session"])])
        chosen = one(named, "There is no session with this id that you may see.")
    searches_url = reverse("admin:tenants_subject_searches", args=[subject.id])
    context = {
        "leaf": leaf,
        "sessions": [(each, when(vars(each)["last_said"])) for each in leaf.rows],
        "chosen": chosen,
        "searches_url": searches_url if reads_every_space(actor) else "",
    }
    return context | (_transcript(chosen, request, actor) if chosen else {})


def _transcript(session: Session, request: HttpRequest, actor: Actor) -> dict[str, Any]:
    turns = oversight.turns(actor, session.id)
    wanted = as_id(request.GET.get("turn"))
    anchor = turns.filter(id=wanted).first() if wanted else None
    before = turns.filter(position__lt=anchor.position).count() if anchor else 0
    leaf = leaf_of(turns, request, _TURNS_PER_PAGE, default=before // _TURNS_PER_PAGE + 1)
    reading.record(leaf.rows, actor=actor)
    return {"transcript": leaf, "turns": leaf.rows, "anchor": anchor}


@dataclass(frozen=True)
class Search:
    query: str
    agent: str
    when: str
    milliseconds: float | None
    lines: list[Line]
    found: int


def searches(subject: Subject, request: HttpRequest, actor: Actor) -> dict[str, Any]:
    rows = oversight.recalls(actor).filter(subject=subject).select_related("agent")
    wanted = as_id(request.GET.get("before"))
    reply = oversight.about(actor, subject.id).filter(id=wanted).first() if wanted else None
    if reply:
        rows = rows.filter(created_at__lte=reply.created_at)
        if reply.agent_id:
            rows = rows.filter(agent=reply.agent_id)
    leaf = leaf_of(rows.order_by("-created_at"), request, _SEARCHES_PER_PAGE)
    reading.record_recalls(leaf.rows, actor=actor)
    returned = [each for recall in leaf.rows for each in recall.memory_ids[:_RESULTS_SHOWN]]
    results = read_audited([*returned, reply.id] if reply else returned, actor)
    return {
        "leaf": leaf,
        "reply": reply,
        "reply_stored": when(reply.created_at) if reply else "",
        "searches": [_search(recall, results, actor) for recall in leaf.rows],
    }


def _search(recall: Recall, results: dict[UUID, Memory], actor: Actor) -> Search:
    lines = []
    for memory_id, score in zip(recall.memory_ids[:_RESULTS_SHOWN], recall.scores, strict=False):
        if memory := results.get(memory_id):
            is_edited = memory.version > 1 and memory.updated_at > recall.created_at
            since = badge("Edited since", "warn") if is_edited else ""
            lines.append(line(memory, actor, format_html("{} {}", score_badge(score), since)))
        else:
            lines.append(Line("", "It has since been deleted, or has expired.", score_badge(score)))
    return Search(
        query_of(recall),
        links([recall.agent] if recall.agent else []),
        ago(recall.created_at),
        recall.milliseconds,
        lines,
        len(recall.memory_ids),
    )
