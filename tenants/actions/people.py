import secrets

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from tenants import access, audit
from tenants.actors import Actor
from tenants.errors import Forbidden, Invalid
from tenants.models import ActorKind, Membership, Role, User
from tenants.rls import tenant_transaction

_LONGEST_EMAIL = 254


def add_person(
    email: str, role: Role, *, reset_password: bool = False, actor: Actor
) -> tuple[User, str | None]:
    """Give a person a role in the tenant. Returns their password if a new one was made."""
    access.require_manager(actor)
    if actor.kind != ActorKind.OPERATOR:
        # A login may serve several tenants, so no one tenant may learn or reset its password.
        raise Forbidden("Only the operator may make logins, with `memorysite addperson`.")
    email = _checked_email(email)
    with tenant_transaction(actor.tenant.id):
        person, is_new = User.objects.get_or_create(email=email)
        password = secrets.token_urlsafe(18) if is_new or reset_password else None
        if password:
            person.set_password(password)
            person.save(update_fields=["password"])
        Membership.objects.update_or_create(
            tenant_id=actor.tenant.id, person=person, defaults={"role": role}
        )
        audit.record(actor, "person.added", person.id, role=role, new_password=bool(password))
    return person, password


def _checked_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
    except ValidationError:
        raise Invalid("Is not an e-mail address.", field="email") from None
    if len(email) > _LONGEST_EMAIL:
        raise Invalid(f"Is longer than {_LONGEST_EMAIL} characters.", field="email")
    return email
