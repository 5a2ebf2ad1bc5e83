"""Logins, and their roles in a tenant."""

import secrets
from uuid import UUID

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction

from tenants import access, audit, logins
from tenants.actors import Actor
from tenants.errors import Conflict, Forbidden, Invalid, NotFound
from tenants.models import ActorKind, Invitation, Membership, Role, User
from tenants.rls import tenant_transaction

LONGEST_EMAIL = 254


def add_person(
    email: str, role: Role, *, reset_password: bool = False, actor: Actor
) -> tuple[User, str | None]:
    """Give a person a role in the tenant. Returns their password if a new one was made."""
    if actor.kind != ActorKind.OPERATOR:
        # A login may serve several tenants, so no one tenant may learn or reset its password.
        raise Forbidden("Only the operator may make logins, with `memorysite addperson`.")
    email = checked_email(email)
    with tenant_transaction(actor.tenant.id):
        person, is_new = User.objects.get_or_create(email=email)
        _, has_joined = Membership.objects.update_or_create(
            tenant_id=actor.tenant.id, person=person, defaults={"role": role}
        )
        # Another tenant's inviter may have chosen its password, and must not get in here with it.
        is_doubtful = has_joined and not person.is_confirmed
        password = secrets.token_urlsafe(18) if is_new or reset_password or is_doubtful else None
        if password:
            person.set_password(password)
            person.is_confirmed = True
            person.save(update_fields=["password", "is_confirmed"])
            logins.forget_failures(person)
        access.invitations(actor).filter(email=email).delete()
        _withdraw_invitations(person.id, role, actor)
        audit.record(actor, "person.added", person.id, role=role, new_password=bool(password))
    return person, password


def add_founder(person: User, *, actor: Actor) -> Membership:
    access.require_operator(actor)
    with tenant_transaction(actor.tenant.id):
        audit.record(actor, "person.signed_up", person.id, role=Role.OWNER)
        return Membership.objects.create(tenant_id=actor.tenant.id, person=person, role=Role.OWNER)


def create_login(email: str, password: str, *, is_confirmed: bool) -> User:
    """For someone who holds a link that was made for this address."""
    check_new_password(password)
    person = User(email=email, is_confirmed=is_confirmed)
    person.set_password(password)
    try:
        with transaction.atomic():
            person.save(force_insert=True)
    except IntegrityError:
        raise Conflict("This address has a login. Give its password.", field="password") from None
    return person


def confirm_by_reset(person: User) -> None:
    """Whoever set the password has read this address's e-mail."""
    User.objects.filter(id=person.id).update(is_confirmed=True)
    logins.forget_failures(person)


def change_role(person_id: UUID, role: Role, *, actor: Actor) -> Membership:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        member = _hold_for_change(person_id, role, actor)
        if member.role != role:
            audit.record(actor, "person.role_changed", person_id, role=role, was=member.role)
            member.role = role
            member.save(update_fields=["role"])
            _withdraw_invitations(person_id, role, actor)
    return member


def remove_person(person_id: UUID, *, actor: Actor) -> None:
    """Their next request is refused. The login stays, since it may serve other tenants."""
    access.require_manager(actor)
    _end_membership(person_id, "person.removed", actor)


def leave(*, actor: Actor) -> None:
    if actor.person_id is None:
        raise Forbidden("Only a person can leave a tenant.")
    _end_membership(actor.person_id, "person.left", actor)


def _end_membership(person_id: UUID, action: str, actor: Actor) -> None:
    with tenant_transaction(actor.tenant.id):
        member = _hold_for_change(person_id, None, actor)
        audit.record(actor, action, person_id, was=member.role)
        member.delete()
        _withdraw_invitations(person_id, None, actor)


def hold_roles(actor: Actor) -> dict[UUID, Membership]:
    """Lock the tenant's memberships, by person, and see that the actor's own still stands."""
    rows = Membership.objects.filter(tenant=actor.tenant.id).order_by("id").select_for_update()
    members = {member.person_id: member for member in rows}
    if actor.person_id:
        own = members.get(actor.person_id)
        if not own or own.role != actor.role:
            raise Forbidden("Your own role changed a moment ago. Nothing was saved.")
    return members


def _hold_for_change(person_id: UUID, new_role: Role | None, actor: Actor) -> Membership:
    members = hold_roles(actor)
    if (member := members.get(person_id)) is None:
        raise NotFound(access.NO_SUCH_PERSON)
    if new_role:
        access.require_charge_of(actor, new_role)
    if member.role == Role.OWNER:
        access.require_charge_of(actor, Role.OWNER)
        owners = sum(each.role == Role.OWNER for each in members.values())
        if owners == 1 and new_role != Role.OWNER:
            raise Conflict("A tenant needs an owner. Make someone else an owner first.")
    return member


def _withdraw_invitations(person_id: UUID, role: Role | None, actor: Actor) -> None:
    """Those that the person could no longer make. One to their other address would let them in."""
    made = Invitation.objects.filter(tenant=actor.tenant.id, invited_by=person_id)
    if role != Role.OWNER:
        (made.filter(role=Role.OWNER) if role == Role.ADMIN else made).delete()


def check_new_password(password: str) -> None:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), field="password") from None


def checked_email(email: str) -> str:
    email = email.strip().lower()
    if len(email) > LONGEST_EMAIL:
        raise Invalid(f"Is longer than {LONGEST_EMAIL} characters.", field="email")
    try:
        validate_email(email)
    except ValidationError:
        raise Invalid("Is not an e-mail address.", field="email") from None
    return email
