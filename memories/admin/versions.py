"""A memory's edits, each as the difference that it made."""

import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.http import HttpRequest
from django.utils.html import format_html

from memories import access
from memories.actions import reading
from memories.admin.display import SPACE_OWNERS
from memories.admin.spaces import space_name
from memories.models import Kind, Memory, MemoryVersion
from tenants.actors import Actor
from tenants.admin import differences
from tenants.admin.display import as_json, when, written, yes_or_no
from tenants.admin.paging import leaf_of

_PER_PAGE = 10


@dataclass(frozen=True)
class Edit:
    version: MemoryVersion
    when: str
    text: str
    facts: dict[str, str]


def wording(row: Memory | MemoryVersion) -> dict[str, object]:
    return {
        "Space": space_name(row.space),
        "Kind": Kind(row.kind).label,
        "Tags": ", ".join(row.tags),
        "Metadata": as_json(row.metadata),
        "Importance": f"{row.importance:g}",
        "Pinned": yes_or_no(row.pinned),
        "Said": written(row.said_at),
        "Expires": when(row.expires_at, otherwise="Never"),
    }


def history(memory: Memory, request: HttpRequest, actor: Actor) -> dict[str, Any]:
    rows = access.versions(actor, memory).select_related(*SPACE_OWNERS).order_by("-version")
    leaf = leaf_of(rows, request, _PER_PAGE, "versions")
    before_these = list(rows[leaf.last : leaf.last + 1]) if leaf.has_more else []
    shown = [*leaf.rows, *before_these]
    reading.record_versions(memory, [v for v in shown if v.version < memory.version], actor=actor)
    edits = [_edit(after, before) for after, before in pairwise(shown)]
    if edits or (shown and leaf.number > 1):
        edits += [] if leaf.has_more else [_edit(shown[-1], None)]
    return {"edits": edits, "versions": leaf}


def _edit(after: MemoryVersion, before: MemoryVersion | None) -> Edit:
    if before is None:
        return Edit(after, when(after.created_at), after.content, {})
    is_reworded = before.content != after.content
    old, new = wording(before), wording(after)
    change = '<del class="console-diff">{}</del> → <ins class="console-diff">{}</ins>'
    facts: dict[str, str] = {
        name: format_html(change, old[name] or "none", value or "none")
        for name, value in new.items()
        if value != old[name]
    }
    if "Metadata" in facts:
        texts = (json.dumps(each.metadata, ensure_ascii=False) for each in (before, after))
        facts["Metadata"] = differences.inline(*texts)
    text = differences.inline(before.content, after.content) if is_reworded else ""
    return Edit(after, when(after.created_at), text, facts)
