"""Founding a tenant of one's own. Nothing is stored until the address has been confirmed."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from unfold.widgets import UnfoldAdminSelectWidget

from memorysite import onboarding
from tenants import clock, directory, logins, mail, throttles
from tenants.actions import people, tenants
from tenants.admin import accounts, fields
from tenants.errors import Conflict, Problem

_VALID_HOURS = 24
_SALT = "memorysite.sign-up"
_ROUTE = "sign_up_finish"

View = Callable[..., HttpResponse]


class SignUpForm(forms.Form):
    email = accounts.email_field()
    slug = fields.line(
        label="Name of your tenant",
        max_length=63,
        help_text="Letters, digits, hyphens and underscores, such as acme-support.",
    )
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in sorted(available_timezones())],
        initial="UTC",
        widget=UnfoldAdminSelectWidget,
    )


def _if_switched_on(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if settings.CONFIG.sign_up:
            return view(request, **arguments)
        text = "Ask an owner or an admin of your tenant for an invitation."
        return accounts.notice(request, "Sign-up is off", text, 404)

    return guarded


@_if_switched_on
def start(request: HttpRequest) -> HttpResponse:
    form = SignUpForm(request.POST if request.method == "POST" else None)
    context = {
        "title": "Sign up",
        "text": "Start a tenant of your own. We will send a link to confirm your address.",
        "form": form,
        "button": "Send the link",
    }
    response = accounts.page(request, "form", context)
    if not form.is_valid():
        return response
    try:
        _send_link(request, **form.cleaned_data)
    except Problem as problem:
        return accounts.refused(response, form, problem)
    text = f"Follow the link that we have sent you, within {_VALID_HOURS} hours."
    return accounts.notice(request, "Check your e-mail", text)


def _send_link(request: HttpRequest, email: str, slug: str, time_zone: str) -> None:
    email, slug = people.checked_email(email), slug.lower()
    tenants.check_names(slug, time_zone)
    # Before the name is looked up, so that the form cannot list the customers.
    throttles.SIGN_UPS_FROM_CLIENT.attempt(logins.client_address(request))
    if directory.tenant_exists(slug):
        raise Conflict("Is taken. Choose another.", field="slug")
    throttles.SIGN_UPS_FOR_ADDRESS.attempt(email)
    expires = (clock.now() + timedelta(hours=_VALID_HOURS)).timestamp()
    link = mail.link("sign_up_link", signing.dumps([email, slug, time_zone, expires], salt=_SALT))
    mail.send(email, "sign_up", {"link": link, "tenant": slug, "hours": _VALID_HOURS})


@_if_switched_on
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    return accounts.keep_token(request, token, _ROUTE)


@_if_switched_on
def finish(request: HttpRequest) -> HttpResponse:
    wish = _open_wish(request.session.get(_ROUTE, ""))
    if wish is None:
        text = "It has been used or has expired, or the name has been taken since. Sign up again."
        return accounts.notice(request, "This link does not work", text, 404)
    email, slug, time_zone = wish
    form = accounts.JoinForm(request, email)
    context = {
        "title": f"Create {slug}",
        "text": f"{email} will be its owner.",
        "form": form,
        "button": "Create the tenant",
    }
    response = accounts.page(request, "form", context)
    if not form.is_valid():
        return response
    try:
        person = form.existing_login()
        with transaction.atomic():
            person = person or people.create_login(email, form.password, is_confirmed=True)
            founded, membership = onboarding.found_for(person, slug, time_zone=time_zone)
    except Problem as problem:
        return accounts.refused(response, form, problem)
    del request.session[_ROUTE]
    accounts.enter(request, membership)
    return accounts.page(request, "founded", {"title": f"{slug} is ready", "key": founded.key})


def _open_wish(token: str) -> tuple[str, str, str] | None:
    """The address, name and zone in a token. Using one takes its name, so it works once."""
    try:
        email, slug, time_zone, expires = signing.loads(token, salt=_SALT)
    except signing.BadSignature:
        return None
    if expires <= clock.now().timestamp() or directory.tenant_exists(slug):
        return None
    return email, slug, time_zone
