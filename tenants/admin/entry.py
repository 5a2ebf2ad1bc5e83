"""Logging in, changing one's password, and choosing among one's tenants."""

from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from unfold.forms import AdminOwnPasswordChangeForm, AuthenticationForm
from unfold.widgets import UnfoldAdminRadioSelectWidget

from tenants import authentication, logins
from tenants.admin import visits
from tenants.errors import Problem
from tenants.models import Tenant

NEW_PASSWORD_HELP = "At least 8 characters, not all digits, and not a common password."


class LoginForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "E-mail address"
        self.offers_sign_up = settings.CONFIG.sign_up

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if self.errors or self.request is None:
            return given
        try:
            person = logins.check_password(self.request, given["username"], given["password"])
        except Problem as problem:
            raise forms.ValidationError(problem.detail) from None
        if not visits.admitted(person):
            raise forms.ValidationError(logins.WRONG)
        self.user_cache = person
        return given


class OwnPasswordForm(AdminOwnPasswordChangeForm):
    title = "Change your password"
    button = "Change it"
    explanation = "It holds for all of your tenants. Other browsers are logged out."

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].label = "Your present password"
        self.fields["new_password1"].help_text = NEW_PASSWORD_HELP
        self.fields["new_password2"].label = "The same again"
        self.fields["new_password2"].help_text = ""


class SwitchForm(forms.Form):
    title = "Switch tenant"
    button = "Switch"
    explanation = "The choice holds for every tab of this browser."

    def __init__(self, data: Any, *, visit: visits.Visit) -> None:
        super().__init__(data)
        tenants = authentication.tenants_joined(visit.memberships)
        self.fields["tenant"] = forms.TypedChoiceField(
            choices=[
                (each.tenant_id, _label(tenants[each.tenant_id], each.role))
                for each in visit.memberships
            ],
            coerce=UUID,
            initial=visit.actor.tenant.id,
            widget=UnfoldAdminRadioSelectWidget,
        )


def _label(tenant: Tenant, role: str) -> str:
    return f"{tenant.slug} ({role}{', suspended' if tenant.suspended_at else ''})"
