"""What the queue shows of conflicts. Every memory that it shows is audited as read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import QueryDict

from memories import access, oversight
from memories.actions import reading
from memories.admin.display import marks, read_audited, subject_link, with_spaces
from memories.admin.spaces import space_name
from memories.models import Memory, State
from reflection.access import conflicts
from reflection.actions import validity
from reflection.admin import review_forms
from reflection.admin.review_filters import assignees
from reflection.admin.review_words import KINDS, OUTCOMES, RULES, kind_badge, status_badge
from reflection.models import Conflict, ConflictEntry, EntryKind, Outcome, Status
from tenants.actors import Actor
from tenants.admin.differences import side_by_side
from tenants.admin.display import ago, page_of, shortened, when
from tenants.errors import NotFound
from tenants.limits import NOTE_CHARACTERS

_TURNS_EACH_SIDE = 2
_LINE_CHARACTERS = 140
_ENTRIES = 50
_CHALLENGES = (EntryKind.DISPUTE, EntryKind.WRONG)
_DEEDS: dict[str, str] = {
    EntryKind.DISPUTE: "disputed it",
    EntryKind.WRONG: "reported it wrong",
    EntryKind.NOTE: "noted",
    EntryKind.UNDONE: "opened it again",
}


@dataclass(frozen=True)
class Side:
    label: str
    memory: Memory
    url: str
    text: str
    marks: str
    facts: dict[str, str]
    has_ended: bool
    # The message that it is or came from, among those around it.
    anchor: Memory | None
    turns: list[Memory]
    dates: list[dict[str, str]]


def lines(rows: Sequence[Conflict], actor: Actor) -> list[dict[str, Any]]:
    memories = read_audited([each for row in rows for each in row.memory_ids], actor)
    return [
        {
            "conflict": row,
            "url": page_of(row),
            "texts": _marked(
                [shortened(memories[each].content, _LINE_CHARACTERS) for each in row.memory_ids]
            ),
            "kind": kind_badge(row),
            "status": status_badge(row) if row.status != Status.OPEN else "",
            "suggestion": OUTCOMES.get(row.suggested),
            "about": subject_link(row.subject),
            "raised": ago(row.created_at),
        }
        for row in rows
        if all(each in memories for each in row.memory_ids)
    ]


def story(conflict: Conflict, sent: QueryDict, actor: Actor) -> dict[str, Any]:
    """`sent` is what a refused form held, which is shown again."""
    ids = [*conflict.memory_ids, *filter(None, [conflict.written_id])]
    found = with_spaces(access.memories(actor)).select_related("agent").in_bulk(ids)
    sides = _sides(conflict, found, sent, actor)
    shown = {each.id: each for side in sides for each in side.turns} | found
    reading.record(list(shown.values()), actor=actor)
    entries = list(conflicts.entries(actor, conflict).reverse()[:_ENTRIES])[::-1]
    is_waiting = conflict.status == Status.OPEN or conflict.awaits_look
    return {
        "title": KINDS[conflict.kind].heading,
        "conflict": conflict,
        "kind": kind_badge(conflict),
        "status": status_badge(conflict),
        "about": subject_link(conflict.subject),
        "raised": ago(conflict.created_at),
        "rule": RULES.get(conflict.rule, conflict.rule.capitalize()),
        "sides": sides,
        "has_turns": any(side.turns for side in sides),
        "outcomes": [OUTCOMES[each] for each in conflict.outcomes] if is_waiting else [],
        "suggestion": OUTCOMES.get(conflict.suggested) if is_waiting else None,
        "decided": OUTCOMES.get(conflict.outcome),
        "decided_at": ago(conflict.decided_at),
        "may_undo": conflict.outcome not in ("", Outcome.OVERTAKEN),
        "written": conflict.written_id and found.get(conflict.written_id),
        "challenges": [_entry(each) for each in entries if each.kind in _CHALLENGES],
        "history": [_entry(each) for each in entries if each.kind not in _CHALLENGES],
        "confirmations": _confirmations(conflict, sides[0].memory, actor),
        "assignees": assignees(actor),
        "new_text": sent.get("content", sides[-1].memory.content),
        "note_characters": NOTE_CHARACTERS,
    }


def _marked(texts: Sequence[str]) -> Sequence[str]:
    return side_by_side(*texts) if len(texts) == len(review_forms.SIDES) else texts


def _sides(
    conflict: Conflict, found: dict[UUID, Memory], sent: QueryDict, actor: Actor
) -> list[Side]:
    if not found.keys() >= set(conflict.memory_ids):
        raise NotFound("A memory of this conflict has just gone, and the conflict with it.")
    memories = [found[each] for each in conflict.memory_ids]
    texts = _marked([memory.content for memory in memories])
    sides = []
    for name, memory, text in zip(review_forms.SIDES, memories, texts, strict=False):
        anchor = _message_behind(memory, actor)
        sides.append(
            Side(
                label=name.capitalize() if conflict.later_id else memory.get_kind_display(),
                memory=memory,
                url=page_of(memory),
                text=text,
                marks=marks(memory, actor),
                facts=_facts(memory, anchor),
                has_ended=not validity.holds(memory),
                anchor=anchor,
                turns=oversight.turns_around(actor, anchor, _TURNS_EACH_SIDE) if anchor else [],
                dates=review_forms.date_fields(name, memory, sent),
            )
        )
    return sides


def _facts(memory: Memory, anchor: Memory | None) -> dict[str, str]:
    agent = str(memory.agent) if memory.agent else ""
    if anchor:
        facts = {"Said by": anchor.voice + (f", in a talk with {agent}" if agent else "")}
    else:
        facts = {"Stored by": agent or "The console or a command"}
    facts |= {"When": when(memory.occurred_at), "Space": space_name(memory.space)}
    if not validity.ever_held(memory):
        facts["Held"] = "Never"
    elif memory.valid_to:
        facts["Valid"] = f"{when(memory.valid_from)} to {when(memory.valid_to)}"
    elif memory.valid_from != memory.occurred_at:
        facts["Valid"] = f"From {when(memory.valid_from)}"
    return facts


def _message_behind(memory: Memory, actor: Actor) -> Memory | None:
    if memory.is_turn:
        return memory
    said = oversight.sources(actor, memory).filter(position__isnull=False)
    said = said.exclude(state=State.CLEARED)
    # Other sources may only explain a pronoun.
    origin = said.filter(id=memory.origin).first() if memory.origin else None
    return origin or said.order_by("-id").first()


def _entry(entry: ConflictEntry) -> dict[str, str]:
    deed = _DEEDS.get(entry.kind) or OUTCOMES[entry.outcome].done.lower()
    return {"author": entry.author, "deed": deed, "note": entry.note, "when": ago(entry.created_at)}


def _confirmations(conflict: Conflict, memory: Memory, actor: Actor) -> int:
    return 0 if conflict.later_id else conflicts.votes(actor, memory).filter(confirms=True).count()
