"""Offering a role to an address. Nothing on the tenant's side looks at whether it has a login."""

import secrets
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.db import transaction

from tenants import access, audit, authentication, clock, key_format, mail, throttles
from tenants.actions import people
from tenants.actors import Actor
from tenants.errors import Conflict, Forbidden, NotFound, Unavailable
from tenants.models import Invitation, Membership, Role, User
from tenants.rls import tenant_transaction

VALID_FOR = timedelta(days=7)

_DEAD_LINK = "This invitation has been used, replaced or revoked, or has expired. Ask for another."


@dataclass(frozen=True)
class Sent:
    invitation: Invitation
    # Only if it could not be mailed, for the reason in `fault`. Show it once.
    link: str | None = field(default=None, repr=False)
    fault: str = ""


def invite(email: str, role: Role, *, actor: Actor) -> Sent:
    """Replaces an earlier invitation to the address. Call it outside any transaction."""
    access.require_charge_of(actor, role)
    email = people.checked_email(email)
    throttles.INVITATIONS_FROM_TENANT.attempt(actor.tenant.id)
    token = f"{actor.tenant.id.hex}-{secrets.token_urlsafe(32)}"
    with tenant_transaction(actor.tenant.id):
        people.hold_roles(actor)
        if access.memberships(actor).filter(person__email=email).exists():
            raise Conflict("Belongs to this tenant already.", field="email")
        if earlier := access.invitations(actor).filter(email=email).first():
            access.require_charge_of(actor, Role(earlier.role))
        invitation, _ = Invitation.objects.update_or_create(
            tenant_id=actor.tenant.id,
            email=email,
            defaults={
                "role": role,
                "digest": key_format.digest(token),
                "expires_at": clock.now() + VALID_FOR,
                "invited_by_id": actor.person_id,
                "was_mailed": False,
            },
        )
        action = "invitation.renewed" if earlier else "invitation.created"
        audit.record(actor, action, invitation.id, email=email, role=role)
    return _deliver(invitation, mail.link("invitation", token), actor)


def _deliver(invitation: Invitation, link: str, actor: Actor) -> Sent:
    context = {
        "inviter": actor.name if invitation.invited_by_id else "The operator",
        "tenant": actor.tenant.slug,
        "role": invitation.role,
        "link": link,
        "days": VALID_FOR.days,
    }
    try:
        mail.send(invitation.email, "invitation", context)
    except Unavailable as fault:
        return Sent(invitation, link, fault.detail)
    with tenant_transaction(actor.tenant.id):
        access.invitations(actor).filter(digest=invitation.digest).update(was_mailed=True)
    invitation.was_mailed = True
    return Sent(invitation)


def resend(invitation_id: UUID, *, actor: Actor) -> Sent:
    """With a new link and a new term. The old link stops working."""
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        invitation = access.invitation(actor, invitation_id)
    return invite(invitation.email, Role(invitation.role), actor=actor)


def revoke(invitation_id: UUID, *, actor: Actor) -> None:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        people.hold_roles(actor)
        invitation = access.invitation(actor, invitation_id)
        access.require_charge_of(actor, Role(invitation.role))
        audit.record(actor, "invitation.revoked", invitation.id, email=invitation.email)
        invitation.delete()


def presented(token: str) -> Invitation:
    """The open invitation, with its tenant, for whoever holds its token."""
    tenant_id = _tenant_of(token)
    with tenant_transaction(tenant_id):
        open_ones = Invitation.objects.filter(tenant=tenant_id, expires_at__gt=clock.now())
        rows = open_ones.filter(digest__in=key_format.digests(token)).select_related("tenant")
        invitation = access.one(rows, _DEAD_LINK)
    if invitation.tenant.suspended_at:
        raise Forbidden("This tenant is suspended. Its invitations wait until it is resumed.")
    return invitation


def accept_as(token: str, person: User) -> Membership:
    """For a login whose password has been checked."""
    with tenant_transaction(_tenant_of(token)):
        invitation = presented(token)
        # Of two requests with one link, only one deletes the row.
        if person.email != invitation.email or not _use_up(invitation):
            raise NotFound(_DEAD_LINK)
        membership, _ = Membership.objects.get_or_create(
            tenant_id=invitation.tenant_id, person=person, defaults={"role": invitation.role}
        )
        actor = authentication.actor_for_person(membership)
        audit.record(actor, "invitation.accepted", invitation.id, role=membership.role)
    return membership


def accept_with_new_login(token: str, password: str) -> Membership:
    with transaction.atomic():
        invitation = presented(token)
        person = people.create_login(invitation.email, password, is_confirmed=invitation.was_mailed)
        return accept_as(token, person)


def _use_up(invitation: Invitation) -> bool:
    deleted, _ = Invitation.objects.filter(digest=invitation.digest).delete()
    return bool(deleted)


def _tenant_of(token: str) -> UUID:
    """A token names its tenant, so finding it needs no way across tenants."""
    try:
        return UUID(token.partition("-")[0])
    except ValueError:
        raise NotFound(_DEAD_LINK) from None
