from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from tenants import access
from tenants.actions import invitations, people
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, paginate
from tenants.inputs import Input
from tenants.models import Invitation, Membership, Role
from tenants.rest.routing import Routes

routes = Routes("people", needs=access.require_manager)


class RoleChoice(Input):
    role: Role


class NewInvitation(RoleChoice):
    email: str


class PersonOut(BaseModel):
    id: UUID
    email: str
    role: Role
    joined_at: datetime

    @classmethod
    def of(cls, member: Membership) -> "PersonOut":
        return cls(
            id=member.person_id,
            email=str(member.person),
            role=Role(member.role),
            joined_at=member.created_at,
        )


class InvitationOut(BaseModel):
    id: UUID
    email: str
    role: Role
    invited_by_id: UUID | None = Field(description="Null if the operator made it")
    was_mailed: bool
    has_expired: bool
    expires_at: datetime


class InvitationSent(InvitationOut):
    link: str | None = Field(description="Only if it could not be mailed, and only this once")
    fault: str | None = Field(description="Why it could not be mailed")


def _invitation_out(invitation: Invitation) -> InvitationOut:
    return InvitationOut.model_validate(invitation, from_attributes=True)


def _sent_out(sent: invitations.Sent) -> InvitationSent:
    fields = dict(_invitation_out(sent.invitation))
    return InvitationSent(**fields, link=sent.link, fault=sent.fault or None)


@routes.get("people/")
def list_people(actor: Actor, query: PageQuery) -> Page[PersonOut]:
    return paginate(access.memberships(actor), query, PersonOut.of)


@routes.get("people/<uuid:person_id>/")
def get_person(actor: Actor, person_id: UUID) -> PersonOut:
    return PersonOut.of(access.membership(actor, person_id))


@routes.patch("people/<uuid:person_id>/")
def change_role(actor: Actor, person_id: UUID, body: RoleChoice) -> PersonOut:
    """Only an owner makes or unmakes an owner, and the last one stays."""
    return PersonOut.of(people.change_role(person_id, body.role, actor=actor))


@routes.delete("people/<uuid:person_id>/")
def remove_person(actor: Actor, person_id: UUID) -> None:
    """Their access ends at once, and their open invitations are withdrawn."""
    people.remove_person(person_id, actor=actor)


@routes.post("leave/", needs=None, is_open_when_suspended=True)
def leave_tenant(actor: Actor) -> None:
    people.leave(actor=actor)


@routes.get("invitations/")
def list_invitations(actor: Actor, query: PageQuery) -> Page[InvitationOut]:
    return paginate(access.invitations(actor), query, _invitation_out)


@routes.post("invitations/", status=201, opens_own_transactions=True)
def invite(actor: Actor, body: NewInvitation) -> InvitationSent:
    """It replaces an earlier invitation to the address."""
    return _sent_out(invitations.invite(body.email, body.role, actor=actor))


@routes.post("invitations/<uuid:invitation_id>/resend/", opens_own_transactions=True)
def resend_invitation(actor: Actor, invitation_id: UUID) -> InvitationSent:
    """The old link stops working."""
    return _sent_out(invitations.resend(invitation_id, actor=actor))


@routes.delete("invitations/<uuid:invitation_id>/")
def revoke_invitation(actor: Actor, invitation_id: UUID) -> None:
    invitations.revoke(invitation_id, actor=actor)
