import json
from collections.abc import Sequence
from typing import Any

from django.contrib.admin import display
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator

from memories import access
from memories.actions import reading
from memories.admin.filters import ByKind, BySpace, ByState, BySubject
from memories.admin.forms import AddMemory, DeleteMemory, EditMemory
from memories.admin.spaces import space_name
from memories.models import Kind, Memory, MemoryVersion
from tenants.actors import Actor
from tenants.admin.display import link, links, when, written, yes_or_no
from tenants.admin.page import Menu
from tenants.admin.section import Section
from tenants.admin.visits import actor_of
from tenants.models import SubjectKind

_EXCERPT_CHARACTERS = 160
_SUBJECT_CHARACTERS = 40
_VERSIONS_PER_PAGE = 10
_SPACE_OWNERS = ("space__agent", "space__group")


def _wording_facts(row: Memory | MemoryVersion) -> dict[str, object]:
    metadata = json.dumps(row.metadata, indent=2, ensure_ascii=False)
    return {
        "Space": space_name(row.space),
        "Kind": Kind(row.kind).label,
        "Tags": ", ".join(row.tags),
        "Metadata": format_html("<pre>{}</pre>", metadata) if row.metadata else "",
        "Importance": f"{row.importance:g}",
        "Pinned": yes_or_no(row.pinned),
        "Said": written(row.said_at),
        "Expires": when(row.expires_at, otherwise="Never"),
    }


def _differences(version: MemoryVersion, memory: Memory) -> dict[str, object]:
    current = _wording_facts(memory)
    return {
        name: value for name, value in _wording_facts(version).items() if value != current[name]
    }


class MemorySection(Section[Memory]):
    icon = "neurology"
    menu = Menu.KNOWLEDGE
    summary = "What the agents were told."
    add_form = AddMemory
    row_forms = {"edit": EditMemory, "delete": DeleteMemory}
    filters = [BySubject, ByKind, BySpace, ByState]
    detail_template = "console/memory.html"
    list_display = ["text", "about", "kind", "in_space", "stored"]
    ordering = ["-id"]
    sortable_by = ["stored"]
    search_fields = ["content", "=subject__name"]
    search_help_text = "Search by words or user_id"

    def rows(self, actor: Actor) -> QuerySet[Memory]:
        return access.memories(actor).select_related("subject", *_SPACE_OWNERS)

    def note_shown(self, rows: Sequence[Memory], actor: Actor) -> None:
        reading.record(rows, actor=actor)

    def facts(self, row: Memory, actor: Actor) -> dict[str, object]:
        facts: dict[str, object] = {
            "About": self._subject_link(row, str(row.subject)),
            **_wording_facts(row),
            "Written by": links([row.agent] if row.agent else []),
        }
        if row.session:
            facts["Session"] = row.session.name
            facts["Speaker"] = ", ".join(filter(None, [row.speaker, row.role]))
        return facts | {
            "State": row.get_state_display(),
            "Stored": self.stored(row),
            "Version": row.version,
            "Id": row.id,
        }

    def detail_context(self, request: HttpRequest, row: Memory) -> dict[str, Any]:
        actor = actor_of(request)
        earlier = access.versions(actor, row).filter(version__lt=row.version)
        earlier = earlier.select_related(*_SPACE_OWNERS).order_by("-version")
        page = Paginator(earlier, _VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
        reading.record_versions(row, list(page), actor=actor)
        return {
            "title": "Memory",
            "page": page,
            "versions": [(each, when(each.created_at), _differences(each, row)) for each in page],
        }

    def text(self, memory: Memory) -> str:
        excerpt = Truncator(memory.content[: 2 * _EXCERPT_CHARACTERS]).chars(_EXCERPT_CHARACTERS)
        return format_html('<span class="console-excerpt" dir="auto">{}</span>', excerpt)

    def about(self, memory: Memory) -> str:
        return self._subject_link(memory, Truncator(str(memory.subject)).chars(_SUBJECT_CHARACTERS))

    @display(description="space")
    def in_space(self, memory: Memory) -> str:
        return space_name(memory.space)

    @display(ordering="id")
    def stored(self, memory: Memory) -> str:
        return when(memory.created_at)

    def _subject_link(self, memory: Memory, name: str) -> str:
        if memory.subject is None:
            return "Nobody"
        text = f"{name} (user group)" if memory.subject.kind == SubjectKind.GROUP else name
        return link(f"{self.url('changelist')}?subject={memory.subject_id}", text)
