from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from tenants import access, audit, clock, key_format, secret_keys
from tenants.access import SubjectName
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict, Invalid, NotFound
from tenants.inputs import Identifier, Input, Name, Time
from tenants.models import Agent, ApiKey, Capability, SubjectKind
from tenants.rls import tenant_transaction

USUAL_CAPABILITIES = frozenset({Capability.READ, Capability.WRITE, Capability.DELETE})
_SHORTEST_PREFIX = len("ms_") + 3


class KeyOptions(Input):
    name: Name | None = None
    capabilities: Annotated[frozenset[Capability], Field(min_length=1)] = USUAL_CAPABILITIES
    expires_at: Time | None = None
    user_id: Identifier | None = None


@dataclass(frozen=True)
class IssuedKey:
    row: ApiKey
    secret: str = field(repr=False)


def issue_key(agent: Agent, options: KeyOptions, *, actor: Actor) -> IssuedKey:
    """Make a key. Its secret is returned this once, and stored nowhere."""
    access.require_manager(actor)
    if options.user_id is not None and Capability.ADMIN in options.capabilities:
        raise Invalid("A key that is pinned to a user cannot be 'admin'.", field="capabilities")
    expires_at = actor.tenant.instant(options.expires_at, field="expires_at")
    if expires_at is not None and expires_at <= clock.now():
        raise Invalid("Is in the past. Give a later time, or none.", field="expires_at")
    with tenant_transaction(actor.tenant.id):
        pin = SubjectName(SubjectKind.USER, options.user_id) if options.user_id else None
        pinned_user = subjects.ensure(pin, actor=actor)
        secret = key_format.generate()
        key = ApiKey.objects.create(
            tenant_id=actor.tenant.id,
            agent=agent,
            name=options.name or "",
            prefix=secret[: key_format.PREFIX_LENGTH],
            digest=key_format.digest(secret),
            secret_mark=secret_keys.mark(),
            capabilities=[each.value for each in Capability if each in options.capabilities],
            expires_at=expires_at,
            pinned_user=pinned_user,
        )
        audit.record(actor, "key.created", key.id, agent=agent.id, capabilities=key.capabilities)
    return IssuedKey(key, secret)


def revoke_key(prefix: str, *, actor: Actor) -> ApiKey:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        key = _locked_key(prefix, actor)
        if key.revoked_at is None:
            key.revoked_at = clock.now()
            key.save(update_fields=["revoked_at"])
            audit.record(actor, "key.revoked", key.id)
    return key


def rotate_key(
    prefix: str,
    *,
    grace: timedelta = timedelta(0),
    expires_at: datetime | None = None,
    actor: Actor,
) -> IssuedKey:
    """Replace a key with one like it. The old one goes on working for `grace`."""
    access.require_manager(actor)
    now = clock.now()
    with tenant_transaction(actor.tenant.id):
        old = _locked_key(prefix, actor)
        if old.status != "active":
            raise Conflict("This key no longer works. Make a new one instead.")
        options = KeyOptions(
            name=old.name or None,
            capabilities=frozenset(map(Capability, old.capabilities)),
            expires_at=expires_at or old.expires_at,
            user_id=old.pinned_user.name if old.pinned_user else None,
        )
        new = issue_key(old.agent, options, actor=actor)
        if grace:
            old.expires_at = min(now + grace, old.expires_at or now + grace)
        else:
            old.revoked_at = now
        old.save(update_fields=["expires_at", "revoked_at"])
        audit.record(actor, "key.rotated", old.id, replacement=new.row.id)
    return new


def _locked_key(start: str, actor: Actor) -> ApiKey:
    """The key that begins so: a prefix, the whole key, or enough of it to tell it apart."""
    if len(start) < _SHORTEST_PREFIX or not start.isascii():
        raise Invalid("Give the start of the key, such as ms_Ab3dEf9h.", field="prefix")
    prefix = start[: key_format.PREFIX_LENGTH]
    found = list(access.keys(actor).filter(prefix__startswith=prefix).select_for_update()[:2])
    if not found:
        raise NotFound(f"No key of this tenant starts with '{prefix}'.")
    if len(found) > 1:
        raise Conflict(f"Several keys start with '{prefix}'. Give more of it.")
    return found[0]
