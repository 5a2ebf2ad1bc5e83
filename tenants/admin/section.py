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
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.text import capfirst
from unfold.admin import ModelAdmin

from tenants import access
from tenants.actors import Actor
from tenants.admin.filters import ChoiceFilter
from tenants.admin.forms import ConsoleForm, Done, M, RowForm, ShownOnce
from tenants.admin.page import Entry
from tenants.admin.site import ConsoleSite, View, opens_own_transactions
from tenants.admin.visits import actor_of, find
from tenants.errors import Forbidden, Problem
from tenants.rls import tenant_transaction


class Section(Entry, ModelAdmin, Generic[M]):
    summary: ClassVar[str]
    add_form: ClassVar[type[ConsoleForm] | None] = None
    # By the last part of their address.
    row_forms: ClassVar[Mapping[str, type[RowForm[Any]]]] = {}
    filters: ClassVar[Sequence[type[ChoiceFilter]]] = ()
    detail_template: ClassVar[str] = "console/detail.html"

    admin_site: ConsoleSite
    actions = None
    list_per_page = 50
    show_facets = ShowFacets.NEVER
    show_full_result_count = False

    def rows(self, actor: Actor) -> QuerySet[M]:
        """All that the actor may see, from `access`."""
        raise NotImplementedError

    def facts(self, row: M, actor: Actor) -> dict[str, object]:
        """The labels and values on a row's page."""
        raise NotImplementedError

    def detail_context(self, request: HttpRequest, row: M) -> dict[str, Any]:
        return {}

    def note_shown(self, rows: Sequence[M], actor: Actor) -> None:
        """Called with the rows that a page is about to show."""

    @property
    def heading(self) -> str:
        return capfirst(str(self.opts.verbose_name_plural))

    def url(self, name: str, *arguments: UUID) -> str:
        return reverse(f"admin:{self._route_name(name)}", args=arguments)

    def get_urls(self) -> list[URLPattern]:
        def route(pattern: str, view: View, name: str, **options: Any) -> URLPattern:
            guarded = self.admin_site.admin_view(view)
            return path(pattern, guarded, options, self._route_name(name))

        return [
            route("", self.changelist_view, "changelist"),
            *(
                [route("add/", self.add_page, "add", form_class=self.add_form)]
                if self.add_form
                else []
            ),
            # Django's lists and breadcrumbs link to a row by the name "change".
            route("<uuid:row_id>/", self.detail_page, "change"),
            *(
                route(f"<uuid:row_id>/{name}/", self.row_form_page, name, form_class=form_class)
                for name, form_class in self.row_forms.items()
            ),
        ]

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
        actor = self._admit(request)
        response = super().changelist_view(request, {"title": self.heading})
        if changelist := (getattr(response, "context_data", None) or {}).get("cl"):
            self.note_shown(list(changelist.result_list), actor)
            if not (changelist.query or changelist.has_active_filters):
                # Unless the two are equal, Unfold offers to "show all".
                changelist.full_result_count = changelist.result_count
        return response

    def detail_page(self, request: HttpRequest, row_id: UUID) -> HttpResponse:
        actor = self._admit(request)
        row = self._row(row_id, actor)
        self.note_shown([row], actor)
        context = {
            "title": capfirst(str(row)),
            "original": row,
            "facts": self.facts(row, actor),
            "buttons": [
                (form_class.link, self.url(name, row_id), form_class.is_destructive)
                for name, form_class in self.row_forms.items()
                if form_class.is_open_to(actor) and form_class.applies_to(row)
            ],
        }
        return self._page(
            request, self.detail_template, context | self.detail_context(request, row)
        )

    @opens_own_transactions
    def add_page(self, request: HttpRequest, form_class: type[ConsoleForm]) -> HttpResponse:
        actor = self._admit(request, form_class)
        with tenant_transaction(actor.tenant.id):
            form = form_class(_submitted(request), actor=actor)
        return self._submit(request, form) or self._form_page(request, form, self.url("changelist"))

    @opens_own_transactions
    def row_form_page(
        self, request: HttpRequest, row_id: UUID, form_class: type[RowForm[M]]
    ) -> HttpResponse:
        actor = self._admit(request, form_class)
        with tenant_transaction(actor.tenant.id):
            row = self._row(row_id, actor)
            # A refused action may leave its changes on the object that it was given.
            form = form_class(_submitted(request), row=copy(row), actor=actor)
        if response := self._submit(request, form):
            return response
        with tenant_transaction(actor.tenant.id):
            self.note_shown([row], actor)
        return self._form_page(request, form, self.url("change", row_id), row)

    def _submit(self, request: HttpRequest, form: ConsoleForm) -> HttpResponse | None:
        """What follows a form that went through, or None if it is to be shown."""
        with tenant_transaction(form.actor.tenant.id):
            if not form.is_valid():
                return None
        try:
            outcome = form.perform()
        except Problem as problem:
            form.refuse(problem)
            return None
        match outcome:
            case ShownOnce(template, context):
                return self._page(request, template, context)
            case Done(message, row):
                messages.success(request, message)
                return redirect(self.url("change", row.pk) if row else self.url("changelist"))

    def _admit(self, request: HttpRequest, form_class: type[ConsoleForm] | None = None) -> Actor:
        """Comes before a row is looked for, so that the refusal says nothing of its id."""
        actor = actor_of(request)
        if not self.is_open_to(actor) or (form_class and not form_class.is_open_to(actor)):
            raise Forbidden(f"The role '{actor.role}' may not do this. Ask an owner or an admin.")
        return actor

    def _row(self, row_id: UUID, actor: Actor) -> M:
        missing = f"There is no {self.opts.verbose_name} with this id that you may see."
        return access.one(self.rows(actor).filter(pk=row_id), missing)

    def _form_page(
        self, request: HttpRequest, form: ConsoleForm, back: str, row: M | None = None
    ) -> HttpResponse:
        context = {"title": form.title, "form": form, "back": back, "original": row}
        return self._page(request, "console/form.html", context)

    def _page(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return self.admin_site.page(request, template, {"opts": self.opts, **context})

    def _route_name(self, name: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{name}"


def _submitted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None
