"""Resetting a password, with Django's views and tokens."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import forms, views
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy

from tenants import logins, mail, throttles
from tenants.actions import people
from tenants.admin import accounts
from tenants.admin.entry import NEW_PASSWORD_HELP
from tenants.errors import Problem
from tenants.models import User

_MINUTES = settings.PASSWORD_RESET_TIMEOUT // 60


class ResetForm(forms.PasswordResetForm):
    email = accounts.email_field()

    def send_mail(  # type: ignore[override]
        self, subject: str, body: str, context: dict[str, Any], *others: Any, **options: Any
    ) -> None:
        link = mail.link("password_reset_confirm", context["uid"], context["token"])
        mail.send_unnoticed(context["email"], "reset", {"link": link, "minutes": _MINUTES})


class ResetView(views.PasswordResetView):
    form_class = ResetForm
    template_name = "accounts/form.html"
    title = "Reset your password"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not mail.is_set_up():
            return accounts.page(request, "no_mail", {"title": self.title})
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        words = {"text": "We will send you a link to choose a new one.", "button": "Send the link"}
        return accounts.look(self.request) | super().get_context_data(**kwargs) | words

    def form_valid(self, form: forms.PasswordResetForm) -> HttpResponse:
        try:
            email = people.checked_email(form.cleaned_data["email"])
            throttles.RESETS_FROM_CLIENT.attempt(logins.client_address(self.request))
            throttles.RESETS_FOR_ADDRESS.attempt(email)
        except Problem as problem:
            return accounts.refused(self.form_invalid(form), form, problem)
        return super().form_valid(form)


def reset_sent(request: HttpRequest) -> HttpResponse:
    text = (
        "If that address has a login, a link is on its way. "
        f"It works once, within {_MINUTES} minutes."
    )
    return accounts.notice(request, "Check your e-mail", text)


class NewPasswordForm(forms.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = accounts.password_field("New password", "new")
    new_password1.help_text = NEW_PASSWORD_HELP
    new_password2 = accounts.password_field("The same again", "new")


class NewPasswordView(views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    success_url = reverse_lazy("admin:login")
    template_name = "accounts/form.html"
    title = "Choose a new password"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return accounts.look(self.request) | super().get_context_data(**kwargs) | {"button": "Save"}

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            text = "It has been used, or has expired. Ask for another from the login page."
            return accounts.notice(self.request, "This link does not work", text, 404)
        return super().render_to_response(context, **options)

    def form_valid(self, form: "forms.SetPasswordForm[User]") -> HttpResponse:
        response = super().form_valid(form)
        people.confirm_by_reset(form.user)
        messages.success(self.request, "Your password is changed. Log in with it.")
        return response
