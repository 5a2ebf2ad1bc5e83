"""What a memory's page says around it: whence it came, what came of it, and who has seen it."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html

from memories import access, oversight
from memories.actions import reading
from memories.admin.display import Relatives, line, query_of, score_badge, subject_link, with_spaces
from memories.models import Memory, Recall
from tenants.actors import Actor
from tenants.admin.display import ago, links
from tenants.models import Scope
from tenants.oversight import readers, reads_every_space

_TURNS_EACH_SIDE = 3
_LINES = 20
_RECALLS = 10
_READERS = 30


def story(memory: Memory, actor: Actor) -> dict[str, Any]:
    readable = access.memories(actor)
    successors = [each for each in (memory.superseded_by_id, memory.outdated_by) if each]
    kin = {
        "Replaced by": _some(readable.filter(id__in=successors)),
        "Replaces": _some(readable.filter(superseded_by=memory)),
        "Sources": _some(oversight.sources(actor, memory)),
        "Derived from it": _some(oversight.derived_from(actor, memory)),
    }
    anchor = next((each for each in [memory, *kin["Sources"]] if each.is_turn), None)
    turns = oversight.turns_around(actor, anchor, _TURNS_EACH_SIDE) if anchor else []
    others = {each.id: each for rows in [*kin.values(), turns] for each in rows if each != memory}
    reading.record(list(others.values()), actor=actor)
    return {
        "relatives": [
            Relatives(title, [line(each, actor) for each in rows[:_LINES]], len(rows) > _LINES)
            for title, rows in kin.items()
            if rows
        ],
        "anchor": anchor,
        "turns": turns,
        "transcript_url": _transcript_url(anchor) if anchor else "",
        "readers": _readers(memory, actor),
        "recalls": _recalls(memory, actor) if reads_every_space(actor) else None,
        "recalls_looked_through": oversight.RECALLS_LOOKED_THROUGH,
    }


def _some(rows: QuerySet[Memory]) -> list[Memory]:
    return list(with_spaces(rows).order_by("id")[: _LINES + 1])


def _transcript_url(turn: Memory) -> str:
    if turn.subject_id is None:
        return ""
    sessions = reverse("admin:tenants_subject_sessions", args=[turn.subject_id])
    return f"{sessions}?session={turn.session_id}&turn={turn.id}#turn-{turn.id}"


def _readers(memory: Memory, actor: Actor) -> dict[str, object]:
    space = memory.space
    if space.scope in (Scope.SHARED, Scope.PUBLIC):
        return {"Agents": "Every agent", "People": "Everyone in this tenant"}
    agents = list(readers(actor, space.id).order_by("name")[: _READERS + 1])
    granted = [a for a in agents[:_READERS] if vars(a)["is_granted"] and a.id != space.agent_id]
    by_right = [agent for agent in agents[:_READERS] if agent not in granted]
    facts: dict[str, object] = {"Members" if space.group_id else "Owner": links(by_right)}
    if granted:
        facts["By grant"] = links(granted)
    if len(agents) > _READERS:
        facts["And"] = "More agents than fit here"
    return facts | {"People": "Owners, admins and reviewers, each time audited"}


def _recalls(memory: Memory, actor: Actor) -> list[list[str]]:
    found = list(oversight.recalls_of(actor, memory).select_related("agent", "subject")[:_RECALLS])
    reading.record_recalls(found, actor=actor)
    return [
        [
            query_of(recall),
            links([recall.agent] if recall.agent else []),
            subject_link(recall.subject),
            _score(recall, memory),
            ago(recall.created_at),
        ]
        for recall in found
    ]


def _score(recall: Recall, memory: Memory) -> str:
    scores: dict[UUID | None, float] = dict(zip(recall.memory_ids, recall.scores, strict=True))
    if memory.id in scores:
        return score_badge(scores[memory.id])
    return format_html("{} as its source", score_badge(scores[memory.origin]))
