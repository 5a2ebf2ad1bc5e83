"""The admin site. Every view of it runs as a person, inside that person's tenant."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar, cast

from django.contrib import auth, messages
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse, TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters
from unfold.sites import UnfoldAdminSite

from tenants.admin import visits
from tenants.admin.entry import LoginForm, OwnPasswordForm, SwitchForm
from tenants.admin.forms import database_refusal
from tenants.admin.page import Menu, Page
from tenants.admin.sent import posted
from tenants.errors import NotFound, Problem
from tenants.rls import tenant_transaction

View = Callable[..., HttpResponseBase]
V = TypeVar("V", bound=View)

_OPENS_TRANSACTIONS = "opens_own_transactions"
# These would find rows by routes of their own, and not through `access`.
_UNUSED_ROUTES = {"autocomplete", "search", "view_on_site"}


def opens_own_transactions(view: V) -> V:
    """For a view that may call a model, across which no transaction may stay open."""
    setattr(view, _OPENS_TRANSACTIONS, True)
    return view


class ConsoleSite(UnfoldAdminSite):
    login_form = LoginForm
    index_title = "Overview"
    home: Page

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self._entries: list[Any] = []

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        super().register(model_or_iterable, admin_class, **options)
        self._entries.append(self._registry[model_or_iterable])

    def add_page(self, page_class: type[Page]) -> None:
        self._entries.append(page_class(self))

    def set_home(self, page_class: type[Page]) -> None:
        self.home = page_class(self)

    def has_permission(self, request: HttpRequest) -> bool:
        return visits.find(request) is not None

    def admin_view(
        self, view: V, cacheable: bool = False, admit: Callable[[HttpRequest], None] | None = None
    ) -> V:
        @wraps(view)
        def as_person(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            tenant = visits.actor_of(request).tenant
            with timezone.override(tenant.zone):
                try:
                    if admit:
                        admit(request)
                    if not getattr(view, _OPENS_TRANSACTIONS, False):
                        with tenant_transaction(tenant.id):
                            return _rendered(view(request, *args, **kwargs))
                    response = view(request, *args, **kwargs)
                except Http404:
                    response = self._refusal(request, NotFound("There is no such page."))
                except Problem as problem:
                    response = self._refusal(request, problem)
                except OperationalError as error:
                    response = self._refusal(request, database_refusal(error))
                with tenant_transaction(tenant.id):
                    return _rendered(response)

        return cast(V, super().admin_view(as_person, cacheable))

    def get_urls(self) -> list[Any]:
        switch = path("switch/", self.admin_view(self.switch_tenant), name="switch_tenant")
        inherited = [
            route
            for route in super().get_urls()
            if not (isinstance(route, URLPattern) and route.name in _UNUSED_ROUTES)
        ]
        pages = [url for each in self._entries if isinstance(each, Page) for url in each.get_urls()]
        return [switch, *pages, *inherited]

    def page(
        self, request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
    ) -> TemplateResponse:
        request.current_app = self.name
        return TemplateResponse(
            request, template, self.each_context(request) | context, status=status
        )

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        if visit := visits.find(request):
            context["site_subheader"] = f"{visit.actor.tenant.slug} · {visit.actor.role}"
        return context

    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        visit = visits.require(request)
        menus: dict[Menu, list[dict[str, Any]]] = {menu: [] for menu in Menu}
        home = reverse("admin:index")
        menus[Menu.WORK].append(_link(self.index_title, "space_dashboard", home, request))
        # A view that opens its own transactions comes here outside one, and badges count rows.
        with tenant_transaction(visit.actor.tenant.id):
            for each in self._entries:
                if each.is_open_to(visit.actor):
                    url = each.url() if isinstance(each, Page) else each.url("changelist")
                    link = _link(each.heading, each.icon, url, request)
                    menus[each.menu].append(link | {"badge": each.badge(visit.actor)})
        if len(visit.memberships) > 1:
            switch = _link(SwitchForm.title, "swap_horiz", reverse("admin:switch_tenant"), request)
            menus[Menu.SETTINGS].append(switch)
        return [{"title": menu.value, "items": links} for menu, links in menus.items() if links]

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self.home.view(request)

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        """Django links to a page for each app, a division that means nothing to a person."""
        return redirect("admin:index")

    @method_decorator(sensitive_post_parameters())
    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        form = OwnPasswordForm(request.user, posted(request))
        if form.is_valid():
            auth.update_session_auth_hash(request, form.save())
            messages.success(request, "Your password was changed.")
            return redirect("admin:index")
        return self._form_page(request, form)

    def switch_tenant(self, request: HttpRequest) -> HttpResponse:
        form = SwitchForm(posted(request), visit=visits.require(request))
        if form.is_valid():
            visits.choose_tenant(request, form.cleaned_data["tenant"])
            return redirect("admin:index")
        return self._form_page(request, form)

    def _form_page(self, request: HttpRequest, form: OwnPasswordForm | SwitchForm) -> HttpResponse:
        context = {"title": form.title, "form": form, "back": reverse("admin:index")}
        return self.page(request, "console/form.html", context)

    def _refusal(self, request: HttpRequest, problem: Problem) -> HttpResponse:
        title = HTTPStatus(problem.status).phrase.capitalize()
        context = {"title": title, "detail": problem.detail}
        return self.page(request, "console/refusal.html", context, problem.status)


def _link(title: str, icon: str, url: str, request: HttpRequest) -> dict[str, Any]:
    is_inside = url != reverse("admin:index") and request.path.startswith(url)
    return {"title": title, "icon": icon, "link": url, "active": is_inside or request.path == url}


def _rendered(response: HttpResponseBase) -> HttpResponseBase:
    """Django would render a template after the transaction, when tenant tables look empty."""
    if isinstance(response, SimpleTemplateResponse):
        response.render()
    return response
