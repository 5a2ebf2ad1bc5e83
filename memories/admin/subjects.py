"""End users and user groups: all that is known of one, and what agents asked about them."""

from typing import Any
from uuid import UUID

from django.contrib.admin import display
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from memories import access, oversight
from memories.admin import subject_tabs
from tenants.actions import erasure
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.display import ago, code, count_up_to, links, shortened, when
from tenants.admin.filters import ChoiceFilter
from tenants.admin.forms import Done, RowForm
from tenants.admin.page import Menu
from tenants.admin.section import Section
from tenants.admin.visits import actor_of
from tenants.errors import Forbidden, Invalid
from tenants.models import Subject, SubjectKind
from tenants.oversight import reads_every_space

_KINDS: dict[str, str] = {SubjectKind.USER: "End user", SubjectKind.GROUP: "User group"}
_NAME_CHARACTERS = 80
_MEMBERS_SHOWN = 30
_TABS = {
    "timeline": subject_tabs.timeline,
    "sessions": subject_tabs.sessions,
    "searches": subject_tabs.searches,
}
_CONFIRMATION = "erase"


class EraseSubject(RowForm[Subject]):
    title = "Erase everything about them"
    link = button = "Erase"
    explanation = (
        "Their memories, conversations, documents, searches and graph are hidden at once, in every "
        "space, and then deleted. Keys pinned to them stop working. This cannot be undone."
    )
    is_destructive = True

    confirmation = fields.line(label=f"Type “{_CONFIRMATION}” to go on")

    @property
    def quotation(self) -> str:
        return f"{_KINDS[self.row.kind]}: {self.row}"

    def perform(self) -> Done:
        if self.cleaned_data["confirmation"].lower() != _CONFIRMATION:
            raise Invalid(f"Is not “{_CONFIRMATION}”.", field="confirmation")
        job = erasure.erase_subject(SubjectKind(self.row.kind), str(self.row), actor=self.actor)
        return Done("Everything about them is now hidden.", job)


class ByKind(ChoiceFilter):
    title = parameter_name = "kind"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return list(_KINDS.items())


class SubjectSection(Section[Subject]):
    icon = "person"
    menu = Menu.KNOWLEDGE
    heading = "End users"
    summary = "The people, and groups of people, whom memories are about."
    when_empty = "An end user appears with the first memory or message that gives their user_id."
    row_forms = {"erase": EraseSubject}
    filters = [ByKind]
    detail_template = "console/subject_profile.html"
    list_display = ["who", "sort", "last_memory", "first_seen"]
    ordering = ["-id"]
    sortable_by = ["first_seen"]
    search_fields = ["name"]
    search_help_text = "Search by user_id or group name"

    def rows(self, actor: Actor) -> QuerySet[Subject]:
        latest = oversight.about(actor, OuterRef("id")).order_by("-id").values("created_at")
        return oversight.subjects(actor).annotate(last_stored=Subquery(latest[:1]))

    def name_of(self, row: Subject) -> str:
        return shortened(str(row), _NAME_CHARACTERS)

    def more_urls(self) -> list[URLPattern]:
        return [self.route(f"<uuid:row_id>/{tab}/", self.tab_page, tab, tab=tab) for tab in _TABS]

    def tab_page(self, request: HttpRequest, row_id: UUID, tab: str) -> HttpResponse:
        actor = actor_of(request)
        if tab not in _tabs_of(actor):
            raise Forbidden(f"The role '{actor.role}' may not read agents' searches.")
        row = self._row(row_id, actor)
        context = self._heading(row, actor) | _TABS[tab](row, request, actor)
        return self.row_page(request, row, f"console/subject_{tab}.html", context)

    def detail_context(self, request: HttpRequest, row: Subject) -> dict[str, Any]:
        actor = actor_of(request)
        known = oversight.subjects(actor).order_by("name")
        is_user = row.kind == SubjectKind.USER
        tied = known.filter(members__user=row) if is_user else known.filter(memberships__group=row)
        shown = list(tied[:_MEMBERS_SHOWN])
        facts = {
            "user_id" if is_user else "Name": code(row.name),
            "User groups" if is_user else "Members": links(shown),
            "Memories": count_up_to(oversight.about(actor, row.id)),
            "Sessions": count_up_to(access.sessions(actor).filter(subject=row)),
            "Documents": count_up_to(access.documents(actor).filter(subject=row)),
            "First seen": when(row.created_at),
            "Last memory": self.last_memory(row),
        }
        if len(shown) == _MEMBERS_SHOWN:
            facts["In all"] = count_up_to(tied)
        return self._heading(row, actor) | subject_tabs.profile(row, actor) | {"facts": facts}

    def _heading(self, row: Subject, actor: Actor) -> dict[str, Any]:
        tabs = [(tab.capitalize(), self.url(tab, row.id)) for tab in _tabs_of(actor)]
        return {
            "summary": self.sort(row),
            "tabs": [("Profile", self.url("change", row.id)), *tabs],
            "offers_playground": actor.manages_tenant and row.kind == SubjectKind.USER,
        }

    @display(description="name")
    def who(self, subject: Subject) -> str:
        return self.name_of(subject)

    @display(description="kind")
    def sort(self, subject: Subject) -> str:
        return _KINDS[subject.kind]

    def last_memory(self, subject: Subject) -> str:
        return ago(vars(subject)["last_stored"])

    @display(ordering="id")
    def first_seen(self, subject: Subject) -> str:
        return ago(subject.created_at)


def _tabs_of(actor: Actor) -> list[str]:
    return [tab for tab in _TABS if tab != "searches" or reads_every_space(actor)]
