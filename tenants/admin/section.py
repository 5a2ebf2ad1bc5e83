"""One model in the console: a list, a page for each row, and forms that call actions.

Django's add, change, delete and history views are left out. They save models directly, copy
names into a log that all tenants share, and hold a transaction from start to end.
"""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, ClassVar, Generic
from uuid import UUID

from django.contrib import messages
from django.contrib.admin import ShowFacets
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.text import capfirst
from unfold.admin import ModelAdmin

from tenants import access
from tenants.actors import Actor
from tenants.admin.display import page_of
from tenants.admin.filters import Filter
from tenants.admin.forms import ConsoleForm, Done, M, RowForm, ShownOnce
from tenants.admin.listing import Listing
from tenants.admin.page import Entry
from tenants.admin.sent import posted
from tenants.admin.site import ConsoleSite, View, opens_own_transactions
from tenants.admin.visits import actor_of, find
from tenants.rls import tenant_transaction


class Section(Entry, ModelAdmin, Generic[M]):  # type: ignore[misc]  # Unfold's own bases disagree
    summary: ClassVar[str]
    # What an empty list says of how rows come to be there.
    when_empty: ClassVar[str] = ""
    add_form: ClassVar[type[ConsoleForm] | None] = None
    # By the last part of their address.
    row_forms: ClassVar[Mapping[str, type[RowForm[Any]]]] = {}
    filters: ClassVar[Sequence[type[Filter]]] = ()
    detail_template: ClassVar[str] = "console/detail.html"

    admin_site: ConsoleSite
    actions = None
    change_list_template = "console/list.html"
    list_per_page = 50
    show_facets = ShowFacets.NEVER

    def rows(self, actor: Actor) -> QuerySet[M]:
        """All that the actor may see, from `access`."""
        raise NotImplementedError

    def facts(self, row: M, actor: Actor) -> dict[str, object]:
        """The labels and values on a row's page."""
        return {}

    def name_of(self, row: M) -> str:
        return str(row)

    def detail_context(self, request: HttpRequest, row: M) -> dict[str, Any]:
        return {}

    def note_shown(self, rows: Sequence[M], actor: Actor) -> None:
        """Called with the rows that a page is about to show."""

    def more_urls(self) -> list[URLPattern]:
        """Make each with `route`."""
        return []

    @property
    def heading(self) -> str:
        return capfirst(str(self.opts.verbose_name_plural))

    def url(self, name: str, *arguments: UUID) -> str:
        return reverse(f"admin:{self._route_name(name)}", args=arguments)

    def route(self, pattern: str, view: View, name: str, **options: Any) -> URLPattern:
        guarded = self.admin_site.admin_view(view, admit=self.admit)
        return path(pattern, guarded, options, self._route_name(name))

    def get_urls(self) -> list[URLPattern]:
        adding = [self.add_form] if self.add_form else []
        return [
            self.route("", self.changelist_view, "changelist"),
            *(self.route("add/", self.add_page, "add", form_class=each) for each in adding),
            # Django's lists and breadcrumbs link to a row by the name "change".
            self.route("<uuid:row_id>/", self.detail_page, "change"),
            *(
                self.route(f"<uuid:row_id>/{name}/", self.row_form_page, name, form_class=each)
                for name, each in self.row_forms.items()
            ),
            *self.more_urls(),
        ]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return Listing

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        return self.rows(actor_of(request))

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return list(self.filters)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would let an address filter by any column, a key's digest included."""
        return any(lookup == each.parameter_name for each in self.filters)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        visit = find(request)
        return visit is not None and self.is_open_to(visit.actor)

    def has_add_permission(self, request: HttpRequest) -> bool:
        if self.add_form is None or not self.has_view_permission(request):
            return False
        return self.add_form.is_open_to(actor_of(request))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        context: dict[str, Any] = {
            "title": self.heading,
            "summary": self.summary,
            "crumbs": self._crumbs(),
            "add_label": self.add_form.title if self.add_form else "",
        }
        response = super().changelist_view(request, context | (extra_context or {}))
        if changelist := (getattr(response, "context_data", None) or {}).get("cl"):
            self.note_shown(list(changelist.result_list), actor_of(request))
        return response

    def detail_page(self, request: HttpRequest, row_id: UUID) -> HttpResponse:
        row = self._row(row_id, actor_of(request))
        self.note_shown([row], actor_of(request))
        return self.row_page(request, row, self.detail_template, self.detail_context(request, row))

    def row_page(
        self, request: HttpRequest, row: M, template: str, context: dict[str, Any]
    ) -> HttpResponse:
        """A page that extends console/detail.html."""
        actor = actor_of(request)
        shared = {
            "title": self.name_of(row),
            "original": row,
            "tenant_id": actor.tenant.id,
            "facts": self.facts(row, actor),
            "buttons": [
                (self.url(name, row.pk), form_class.link, _manner(form_class))
                for name, form_class in self.row_forms.items()
                if form_class.is_open_to(actor) and form_class.applies_to(row)
            ],
        }
        return self._page(request, template, shared | context)

    @opens_own_transactions
    def add_page(self, request: HttpRequest, form_class: type[ConsoleForm]) -> HttpResponse:
        self.admit(request, form_class)
        form = form_class.from_request(request)
        return self._submit(request, form) or self._form_page(request, form, self.url("changelist"))

    @opens_own_transactions
    def row_form_page(
        self, request: HttpRequest, row_id: UUID, form_class: type[RowForm[M]]
    ) -> HttpResponse:
        self.admit(request, form_class)
        actor = actor_of(request)
        with tenant_transaction(actor.tenant.id):
            row = self._row(row_id, actor)
            # A refused action may leave its changes on the object that it was given.
            form = form_class(posted(request), row=copy(row), actor=actor)
        if response := self._submit(request, form):
            return response
        with tenant_transaction(actor.tenant.id):
            self.note_shown([row], actor)
        return self._form_page(request, form, self.url("change", row_id), row)

    def _submit(self, request: HttpRequest, form: ConsoleForm) -> HttpResponse | None:
        """What follows a form that went through, or None if it is to be shown."""
        match form.submit():
            case ShownOnce(template, context):
                return self._page(request, template, context)
            case Done(message, row):
                messages.success(request, message)
                return redirect(page_of(row) if row else self.url("changelist"))
        return None

    def _row(self, row_id: UUID, actor: Actor) -> M:
        missing = f"There is no {self.opts.verbose_name} with this id that you may see."
        return access.one(self.rows(actor).filter(pk=row_id), missing)

    def _form_page(
        self, request: HttpRequest, form: ConsoleForm, back: str, row: M | None = None
    ) -> HttpResponse:
        context = {"title": form.title, "form": form, "back": back, "original": row}
        return self._page(request, "console/form.html", context)

    def _page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        shared = {"opts": self.opts, "crumbs": self._crumbs(context.get("original"))}
        return self.admin_site.page(request, template, shared | context)

    def _crumbs(self, row: M | None = None) -> list[tuple[str, str]]:
        crumbs = [(self.heading, self.url("changelist"))]
        return [*crumbs, (self.name_of(row), page_of(row))] if row else crumbs

    def _route_name(self, name: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{name}"


class WatchedSection(Section[M]):
    """For rows that a worker changes. Their page loads again when `stage_of` has changed."""

    def stage_of(self, row: M) -> str:
        """Empty once the work has ended."""
        raise NotImplementedError

    def more_urls(self) -> list[URLPattern]:
        return [self.route("<uuid:row_id>/stage/", self.stage_view, "stage")]

    def detail_context(self, request: HttpRequest, row: M) -> dict[str, Any]:
        return {"stage": self.stage_of(row), "stage_url": self.url("stage", row.pk)}

    def stage_view(self, request: HttpRequest, row_id: UUID) -> HttpResponse:
        return JsonResponse({"stage": self.stage_of(self._row(row_id, actor_of(request)))})


def _manner(form_class: type[RowForm[Any]]) -> str:
    return "instant" if form_class.is_instant else "danger" if form_class.is_destructive else ""
