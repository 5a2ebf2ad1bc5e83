"""What the console's navigation holds: sections, which list a model, and pages of our own."""

from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, path, reverse

from tenants.actors import Actor
from tenants.admin.forms import ConsoleForm
from tenants.admin.visits import actor_of
from tenants.errors import Forbidden

if TYPE_CHECKING:
    from tenants.admin.site import ConsoleSite, View


class Menu(Enum):
    """The groups of the navigation, in their order."""

    WORK = ""
    KNOWLEDGE = "Knowledge"
    ACTIVITY = "Activity"
    SETTINGS = "Settings"


class Entry:
    icon: ClassVar[str]
    menu: ClassVar[Menu] = Menu.SETTINGS
    # Open to owners and admins alone.
    is_for_managers: ClassVar[bool] = False

    def is_open_to(self, actor: Actor) -> bool:
        return actor.manages_tenant or not self.is_for_managers

    def admit(self, request: HttpRequest, form_class: type[ConsoleForm] | None = None) -> None:
        """Comes before a row is looked for, so that the refusal says nothing of its id."""
        actor = actor_of(request)
        if not self.is_open_to(actor) or (form_class and not form_class.is_open_to(actor)):
            raise Forbidden(f"The role '{actor.role}' may not do this. Ask an owner or an admin.")

    def badge(self, actor: Actor) -> str:
        """A count to show beside it in the navigation."""
        return ""


class Page(Entry):
    """It lies at /admin/SLUG/. Its route is named SLUG, and its further ones SLUG_NAME."""

    slug: ClassVar[str]
    heading: ClassVar[str]

    def __init__(self, admin_site: "ConsoleSite") -> None:
        self.admin_site = admin_site

    def view(self, request: HttpRequest) -> HttpResponseBase:
        raise NotImplementedError

    def more_urls(self) -> list[URLPattern]:
        """Make each with `route`."""
        return []

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.view), *self.more_urls()]

    def route(self, pattern: str, view: "View", name: str = "") -> URLPattern:
        guarded = self.admin_site.admin_view(view, admit=self.admit)
        return path(f"{self.slug}/{pattern}", guarded, name=self._route_name(name))

    def url(self, name: str = "", *arguments: object) -> str:
        return reverse(f"admin:{self._route_name(name)}", args=arguments)

    def render(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return self.admin_site.page(request, template, {"title": self.heading, **context})

    def form_page(self, request: HttpRequest, form: ConsoleForm) -> HttpResponse:
        crumbs = [(self.heading, self.url())]
        context = {"title": form.title, "form": form, "back": self.url(), "crumbs": crumbs}
        return self.render(request, "console/form.html", context)

    def _route_name(self, name: str) -> str:
        return f"{self.slug}_{name}" if name else self.slug
