"""The People page: members, invitations, and leaving."""

from collections.abc import Callable
from typing import TypeVar
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from unfold.widgets import UnfoldAdminRadioSelectWidget

from tenants import access, mail
from tenants.actions import invitations, people
from tenants.actors import Actor
from tenants.admin import accounts, display, fields, visits
from tenants.admin.forms import ConsoleForm, Done, RowForm, ShownOnce
from tenants.admin.page import Menu, Page
from tenants.admin.sent import posted
from tenants.admin.site import opens_own_transactions
from tenants.models import Invitation, Membership, Role
from tenants.rls import tenant_transaction

Row = TypeVar("Row", Membership, Invitation)

ROLES = {
    Role.OWNER: "Everything, including making and removing owners.",
    Role.ADMIN: "Everything but making and removing owners.",
    Role.REVIEWER: "Reads every memory, and decides conflicts.",
    Role.VIEWER: "Reads shared and public memories.",
}


def _role_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(coerce=Role, widget=UnfoldAdminRadioSelectWidget)


def _offer_roles(form: ConsoleForm, chosen: str) -> None:
    theirs = [role for role in Role if access.has_charge_of(form.actor, role)]
    fields.offer(form.fields["role"], [(role, f"{role.label}. {ROLES[role]}") for role in theirs])
    form.initial["role"] = chosen


def _told(sent: invitations.Sent) -> Done | ShownOnce:
    if sent.link is None:
        return Done(f"An invitation was sent to {sent.invitation.email}.")
    context = {"title": "Pass this link on", "sent": sent, "days": invitations.VALID_FOR.days}
    return ShownOnce("console/people_link.html", context)


class Invite(ConsoleForm):
    title, button = "Invite someone", "Invite"
    explanation = f"They get a link that works once, within {invitations.VALID_FOR.days} days."

    email = accounts.email_field()
    role = _role_field()

    def prepare(self) -> None:
        _offer_roles(self, Role.VIEWER)

    def perform(self) -> Done | ShownOnce:
        given = self.cleaned_data
        return _told(invitations.invite(given["email"], given["role"], actor=self.actor))


class _MemberForm(RowForm[Membership]):
    @property
    def quotation(self) -> str:
        return str(self.row.person)


class ChangeRole(_MemberForm):
    title, explanation = "Change role", "It holds from their next request."

    role = _role_field()

    def prepare(self) -> None:
        _offer_roles(self, self.row.role)

    def perform(self) -> Done:
        member = people.change_role(self.row.person_id, self.cleaned_data["role"], actor=self.actor)
        return Done(f"{self.row.person} has the role of {member.role}.")


class Remove(_MemberForm):
    title, button, is_destructive = "Remove from this tenant", "Remove", True
    explanation = (
        "Their access ends at once, and their open invitations are withdrawn. "
        "API keys belong to agents and go on working: rotate any that this person knows."
    )

    def perform(self) -> Done:
        people.remove_person(self.row.person_id, actor=self.actor)
        return Done(f"{self.row.person} was removed.")


class _InvitationForm(RowForm[Invitation]):
    @property
    def quotation(self) -> str:
        return self.row.email


class Resend(_InvitationForm):
    title, button = "Send the invitation again", "Resend"
    explanation = "The old link stops working."

    def perform(self) -> Done | ShownOnce:
        return _told(invitations.resend(self.row.id, actor=self.actor))


class Revoke(_InvitationForm):
    title, button, is_destructive = "Revoke the invitation", "Revoke", True
    explanation = "Its link stops working."

    def perform(self) -> Done:
        invitations.revoke(self.row.id, actor=self.actor)
        return Done(f"The invitation to {self.row.email} was revoked.")


class Leave(ConsoleForm):
    title, button, is_destructive = "Leave this tenant", "Leave", True
    explanation = "Your access ends at once. To come back, you will need an invitation."

    @property
    def quotation(self) -> str:
        return self.actor.tenant.slug

    def perform(self) -> Done:
        people.leave(actor=self.actor)
        return Done(f"You have left {self.actor.tenant.slug}.")


class PeoplePage(Page):
    slug, heading, icon, menu = "people", "People", "badge", Menu.SETTINGS
    is_for_managers = True

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route("invite/", self.invite, "invite"),
            self.route("<uuid:person_id>/role/", self.change_role, "role"),
            self.route("<uuid:person_id>/remove/", self.remove, "remove"),
            self.route("invitations/<uuid:invitation_id>/resend/", self.resend, "resend"),
            self.route("invitations/<uuid:invitation_id>/revoke/", self.revoke, "revoke"),
            # Open to every role, from the account menu.
            path("leave/", self.admin_site.admin_view(self.leave), name="leave"),
        ]

    def view(self, request: HttpRequest) -> HttpResponse:
        actor = visits.actor_of(request)
        members = list(access.memberships(actor).order_by("person__email"))
        owners = [each for each in members if each.role == Role.OWNER]
        invited = access.invitations(actor).select_related("invited_by").order_by("email")
        context = {
            "members": [
                {
                    "row": each,
                    "is_you": each.person_id == actor.id,
                    "joined": display.ago(each.created_at),
                    "is_last_owner": owners == [each],
                    "may_change": access.has_charge_of(actor, Role(each.role)),
                }
                for each in members
            ],
            "invitations": [
                {
                    "row": each,
                    "expires": display.ago(each.expires_at),
                    "may_change": access.has_charge_of(actor, Role(each.role)),
                }
                for each in invited
            ],
            "roles": {role.label: meaning for role, meaning in ROLES.items()},
            "sends_mail": mail.is_set_up(),
        }
        return self.render(request, "console/people.html", context)

    @opens_own_transactions
    def invite(self, request: HttpRequest) -> HttpResponse:
        return self._form(request, Invite.from_request(request))

    @opens_own_transactions
    def change_role(self, request: HttpRequest, person_id: UUID) -> HttpResponse:
        return self._row_form(request, ChangeRole, access.membership, person_id)

    @opens_own_transactions
    def remove(self, request: HttpRequest, person_id: UUID) -> HttpResponse:
        return self._row_form(request, Remove, access.membership, person_id)

    @opens_own_transactions
    def resend(self, request: HttpRequest, invitation_id: UUID) -> HttpResponse:
        return self._row_form(request, Resend, access.invitation, invitation_id)

    @opens_own_transactions
    def revoke(self, request: HttpRequest, invitation_id: UUID) -> HttpResponse:
        return self._row_form(request, Revoke, access.invitation, invitation_id)

    @opens_own_transactions
    def leave(self, request: HttpRequest) -> HttpResponse:
        return self._form(request, Leave.from_request(request))

    def _row_form(
        self,
        request: HttpRequest,
        form_class: type[RowForm[Row]],
        find: Callable[[Actor, UUID], Row],
        row_id: UUID,
    ) -> HttpResponse:
        actor = visits.actor_of(request)
        with tenant_transaction(actor.tenant.id):
            row = find(actor, row_id)
        access.require_charge_of(actor, Role(row.role))
        return self._form(request, form_class(posted(request), row=row, actor=actor))

    def _form(self, request: HttpRequest, form: ConsoleForm) -> HttpResponse:
        match form.submit():
            case ShownOnce(template, context):
                return self.render(request, template, context)
            case Done(message):
                # The change may have been to the person's own role.
                visits.renew(request)
                messages.success(request, message)
                return redirect(self._way_back(request))
        context = {"title": form.title, "form": form, "back": self._way_back(request)}
        return self.render(request, "console/form.html", context)

    def _way_back(self, request: HttpRequest) -> str:
        if (visit := visits.find(request)) is None:
            return reverse("admin:login")
        return self.url() if self.is_open_to(visit.actor) else reverse("admin:index")
