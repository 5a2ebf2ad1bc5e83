"""Logging in, and choosing among one's tenants."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.base_user import AbstractBaseUser
from unfold.forms import AuthenticationForm
from unfold.widgets import UnfoldAdminRadioSelectWidget

from tenants import authentication
from tenants.admin import visits


class LoginForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "The e-mail address or the password is wrong, or it opens no tenant.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "E-mail address"

    def confirm_login_allowed(self, user: AbstractBaseUser) -> None:
        if not visits.admitted(user):
            raise self.get_invalid_login_error()


class SwitchForm(forms.Form):
    title = "Switch tenant"
    button = "Switch"
    explanation = "The choice holds for every tab of this browser."

    def __init__(self, data: Any, *, visit: visits.Visit) -> None:
        super().__init__(data)
        slugs = authentication.tenant_slugs(visit.memberships)
        self.fields["tenant"] = forms.TypedChoiceField(
            choices=[
                (each.tenant_id, f"{slugs[each.tenant_id]} ({each.role})")
                for each in visit.memberships
            ],
            coerce=UUID,
            initial=visit.actor.tenant.id,
            widget=UnfoldAdminRadioSelectWidget,
        )
