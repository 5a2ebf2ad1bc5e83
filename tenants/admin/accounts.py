"""What the pages outside any tenant share: their look and their password form."""

from typing import Any, Literal

from django import forms
from django.contrib import auth
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import resolve, reverse
from unfold.widgets import UnfoldAdminEmailInputWidget, UnfoldAdminPasswordWidget

from tenants import logins
from tenants.actions import people
from tenants.admin import visits
from tenants.admin.entry import NEW_PASSWORD_HELP
from tenants.admin.sent import posted
from tenants.admin.site import ConsoleSite
from tenants.errors import Problem, Unauthenticated
from tenants.models import Membership, User

_PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


def page(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> TemplateResponse:
    return TemplateResponse(
        request, f"accounts/{template}.html", look(request) | context, status=status
    )


def look(request: HttpRequest) -> dict[str, Any]:
    """The console's styles and colours, with nothing of a tenant."""
    stranger = HttpRequest()
    stranger.user, stranger.path, stranger.META = AnonymousUser(), request.path, request.META
    site: ConsoleSite = vars(resolve(reverse("admin:index")).func)["admin_site"]
    return site.each_context(stranger)


def notice(request: HttpRequest, title: str, text: str, status: int = 200) -> TemplateResponse:
    return page(request, "base", {"title": title, "text": text}, status)


def refused(response: HttpResponse, form: forms.BaseForm, problem: Problem) -> HttpResponse:
    """Put an action's refusal on the form of a page that has yet to be rendered."""
    name = (problem.field or "").replace(" ", "_")
    form.add_error(name if name in form.fields else None, problem.detail)
    if problem.retry_after:
        response.status_code, response["Retry-After"] = problem.status, problem.retry_after
    return response


def keep_token(request: HttpRequest, token: str, route: str) -> HttpResponse:
    """Take a link's token out of the address, where later requests would have it logged."""
    request.session[route] = token
    return redirect(route)


def enter(request: HttpRequest, membership: Membership) -> None:
    auth.login(request, membership.person, _PASSWORD_BACKEND)
    visits.choose_tenant(request, membership.tenant_id)


def email_field(**options: Any) -> forms.CharField:
    widget = UnfoldAdminEmailInputWidget({"autocomplete": "email", "autofocus": True})
    return forms.CharField(
        label="E-mail address", max_length=people.LONGEST_EMAIL, widget=widget, **options
    )


def password_field(label: str, kind: Literal["new", "current"]) -> forms.CharField:
    widget = UnfoldAdminPasswordWidget({"autocomplete": f"{kind}-password"})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget)


class JoinForm(forms.Form):
    """Whoever follows a link gives the password of that address's login, or chooses one."""

    def __init__(self, request: HttpRequest, email: str, *, was_mailed: bool = True) -> None:
        super().__init__(posted(request))
        self.request, self.email, self.was_mailed = request, email, was_mailed
        self.has_login = User.objects.filter(email=email).exists()
        if was_mailed and self.has_login:
            self.fields["password"] = password_field("Your password", "current")
        else:
            self.fields["password"] = password_field("Password", "new")
            self.fields["again"] = password_field("The same again", "new")
            # The inviter has seen a link that was not mailed, and must learn nothing from its page.
            lead = "Choose one." if was_mailed else "Give yours if you have a login, or choose one."
            self.fields["password"].help_text = f"{lead} {NEW_PASSWORD_HELP}"
        self.fields["password"].widget.attrs["autofocus"] = True

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")

    @property
    def password(self) -> str:
        return str(self.cleaned_data["password"])

    def existing_login(self) -> User | None:
        """The login that the password opens, or None if the address has none."""
        if not self.has_login:
            return None
        try:
            return logins.check_password(self.request, self.email, self.password)
        except Unauthenticated:
            if not self.was_mailed:
                people.check_new_password(self.password)
            raise Unauthenticated("Is not this login's password.", field="password") from None
