from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from memories import access
from memories.actions import reading
from memories.admin import filters, forms, searching, versions
from memories.admin.display import (
    TIER_NAMES,
    marks,
    score_badge,
    subject_link,
    with_spaces,
    words,
)
from memories.admin.spaces import space_name
from memories.admin.story import story
from memories.models import Memory
from tenants.actors import Actor
from tenants.admin.display import ago, code, link, links, page_of, shortened, when
from tenants.admin.page import Menu
from tenants.admin.section import Section
from tenants.admin.sent import as_id
from tenants.admin.site import opens_own_transactions
from tenants.admin.visits import actor_of
from tenants.rls import tenant_transaction

_RANKING = "console_ranking"


def _ranking(request: HttpRequest) -> searching.Ranking | None:
    ranking: searching.Ranking | None = getattr(request, _RANKING, None)
    return ranking


class MemorySection(Section[Memory]):
    icon = "neurology"
    menu = Menu.KNOWLEDGE
    summary = "What the agents were told, and what was drawn from it."
    when_empty = "Memories appear as agents store them through the API."
    add_form = forms.AddMemory
    row_forms = {
        "edit": forms.EditMemory,
        "pin": forms.PinMemory,
        "unpin": forms.UnpinMemory,
        "share": forms.ShareMemory,
        "delete": forms.DeleteMemory,
    }
    filters = [
        filters.BySubject,
        filters.ByUser,
        filters.ByKind,
        filters.BySpace,
        filters.ByState,
        filters.ByTier,
        filters.ByDispute,
        filters.ByPin,
        filters.ByMatch,
    ]
    detail_template = "console/memory.html"
    ordering = ["-id"]
    sortable_by = ["stored"]
    search_fields = ["content", "=subject__name"]
    search_help_text = "Ask a question, type some words, or paste an id"

    def rows(self, actor: Actor) -> QuerySet[Memory]:
        return with_spaces(access.memories(actor)).select_related("subject")

    def name_of(self, row: Memory) -> str:
        return f"{row.get_kind_display()} {row.id.hex[-8:]}"

    def note_shown(self, rows: Sequence[Memory], actor: Actor) -> None:
        reading.record(rows, actor=actor)

    @opens_own_transactions
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        actor = actor_of(request)
        ranking = searching.rank(request.GET, actor)
        setattr(request, _RANKING, ranking)
        if ranking and ranking.warning:
            messages.warning(request, ranking.warning)
        with tenant_transaction(actor.tenant.id):
            return super().changelist_view(request, extra_context)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Memory], search_term: str
    ) -> tuple[QuerySet[Memory], bool]:
        if ranking := _ranking(request):
            return ranking.order(queryset), False
        if memory_id := as_id(search_term):
            return queryset.filter(Q(id=memory_id) | Q(subject__name=search_term.strip())), False
        return super().get_search_results(request, queryset, search_term)

    def get_sortable_by(self, request: HttpRequest) -> Any:
        return [] if _ranking(request) else self.sortable_by

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        actor, ranking = actor_of(request), _ranking(request)

        def state(memory: Memory) -> str:
            return marks(memory, actor, even_active=True)

        def score(memory: Memory) -> str:
            return score_badge(ranking.scores[memory.id]) if ranking else ""

        return ["text", *([score] if ranking else []), "about", "kind", "in_space", state, "stored"]

    def facts(self, row: Memory, actor: Actor) -> dict[str, object]:
        wording = versions.wording(row)
        optional = {
            "Written by": links([row.agent] if row.agent else []),
            "Session": row.session and row.session.name,
            "Speaker": ", ".join(filter(None, [row.speaker, row.role])),
            "Document": row.document and link(page_of(row.document), row.document.name),
            "Happens": _period(row.event_start, row.event_end),
            "Holds": row.valid_to and _period(row.valid_from, row.valid_to),
            "Expires": when(row.expires_at),
            "Tags": wording["Tags"],
            "Metadata": wording["Metadata"],
        }
        return {
            "About": subject_link(row.subject),
            **{name: wording[name] for name in ("Space", "Said")},
            "Stored": when(row.created_at),
            **{name: value for name, value in optional.items() if value},
            "Importance": wording["Importance"],
            "Confidence": f"{row.confidence:.2g}",
            "Tier": TIER_NAMES[row.tier],
            "Id": code(row.id),
        }

    def detail_context(self, request: HttpRequest, row: Memory) -> dict[str, Any]:
        actor = actor_of(request)
        return {
            "marks": marks(row, actor, even_active=True),
            **story(row, actor),
            **versions.history(row, request, actor),
        }

    def text(self, memory: Memory) -> str:
        return words(memory)

    def about(self, memory: Memory) -> str:
        return subject_link(memory.subject)

    @display(description="space")
    def in_space(self, memory: Memory) -> str:
        return shortened(space_name(memory.space), 32)

    @display(ordering="id")
    def stored(self, memory: Memory) -> str:
        return ago(memory.created_at)


def _period(start: datetime | None, end: datetime | None) -> str:
    return " to ".join(filter(None, [when(start), when(end)]))
