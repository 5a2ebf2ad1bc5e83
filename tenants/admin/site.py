"""The admin site. Every view of it runs as a person, inside that person's tenant."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar, cast

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse, TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from unfold.sites import UnfoldAdminSite

from tenants.admin import visits
from tenants.admin.entry import LoginForm, SwitchForm
from tenants.errors import Forbidden, NotFound, Problem
from tenants.rls import tenant_transaction

View = Callable[..., HttpResponseBase]
V = TypeVar("V", bound=View)

_OPENS_TRANSACTIONS = "opens_own_transactions"
# These would find rows by routes of their own, and not through `access`.
_UNUSED_ROUTES = {"autocomplete", "search", "view_on_site"}
# Unfold's Alpine evaluates its attributes, and its theme is an inline style.
_CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def opens_own_transactions(view: V) -> V:
    """For a view that may call a model, across which no transaction may stay open."""
    setattr(view, _OPENS_TRANSACTIONS, True)
    return view


class ConsoleSite(UnfoldAdminSite):
    login_form = LoginForm
    index_title = "Overview"
    index_template = "console/overview.html"

    def has_permission(self, request: HttpRequest) -> bool:
        return visits.find(request) is not None

    def admin_view(self, view: V, cacheable: bool = False) -> V:
        @wraps(view)
        def as_person(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            tenant = visits.actor_of(request).tenant
            with timezone.override(tenant.zone):
                try:
                    if not getattr(view, _OPENS_TRANSACTIONS, False):
                        with tenant_transaction(tenant.id):
                            return _finished(view(request, *args, **kwargs))
                    response = view(request, *args, **kwargs)
                except Http404:
                    response = self._refusal(request, NotFound("There is no such page."))
                except (Forbidden, NotFound) as problem:
                    response = self._refusal(request, problem)
                with tenant_transaction(tenant.id):
                    return _finished(response)

        return cast(V, super().admin_view(as_person, cacheable))

    def get_urls(self) -> list[Any]:
        switch = path("switch/", self.admin_view(self.switch_tenant), name="switch_tenant")
        inherited = [
            route
            for route in super().get_urls()
            if not (isinstance(route, URLPattern) and route.name in _UNUSED_ROUTES)
        ]
        return [switch, *inherited]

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
        links = [("Overview", "home", reverse("admin:index"))]
        links += [(each.heading, each.icon, each.url("changelist")) for each in self._open(request)]
        if len(visits.require(request).memberships) > 1:
            links.append((SwitchForm.title, "swap_horiz", reverse("admin:switch_tenant")))
        items = [{"title": title, "icon": icon, "link": link} for title, icon, link in links]
        return [{"items": self._get_navigation_items(request, items)}]

    def index(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        sections = [
            (each, each.url("changelist"), each.get_queryset(request).count())
            for each in self._open(request)
        ]
        return super().index(request, {"sections": sections})

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        """Django links to a page for each app, a division that means nothing to a person."""
        return redirect("admin:index")

    def switch_tenant(self, request: HttpRequest) -> HttpResponse:
        data = request.POST if request.method == "POST" else None
        form = SwitchForm(data, visit=visits.require(request))
        if form.is_valid():
            visits.choose_tenant(request, form.cleaned_data["tenant"])
            return redirect("admin:index")
        context = {"title": form.title, "form": form, "back": reverse("admin:index")}
        return self.page(request, "console/form.html", context)

    def _open(self, request: HttpRequest) -> list[Any]:
        """The sections that this person may see, in the order of their registration."""
        return [each for each in self._registry.values() if each.has_view_permission(request)]

    def _refusal(self, request: HttpRequest, problem: Problem) -> HttpResponse:
        title = HTTPStatus(problem.status).phrase.capitalize()
        context = {"title": title, "detail": problem.detail}
        return self.page(request, "console/refusal.html", context, problem.status)


def _finished(response: HttpResponseBase) -> HttpResponseBase:
    """Django would render a template after the transaction, when tenant tables look empty."""
    if isinstance(response, SimpleTemplateResponse):
        response.render()
    response.headers.setdefault("Content-Security-Policy", _CONTENT_SECURITY_POLICY)
    return response
