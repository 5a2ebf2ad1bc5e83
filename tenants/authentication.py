"""The ways to become an `Actor`: by API key, as a signed-in person, or from the command line."""

import json
from functools import lru_cache
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import OperationalError, connection

from tenants import access, clock, key_format, secret_keys, sql
from tenants.actors import Actor, Pin, SpaceAccess, TenantInfo
from tenants.errors import NotFound, Suspended, Unauthenticated
from tenants.models import (
    ActorKind,
    ApiKey,
    Capability,
    Membership,
    Permission,
    Role,
    Scope,
    Space,
    Tenant,
    User,
)
from tenants.quotas import Quotas
from tenants.redaction import Redaction, Sensitive
from tenants.rls import Crossing, across_tenants, tenant_transaction

_REFUSALS = {
    "unknown": "This API key is not known. Copy it whole, or make one with `memorysite createkey`.",
    "revoked": "This API key was revoked. Make a new one with `memorysite createkey`.",
    "expired": "This API key has expired. Make a new one with `memorysite createkey`.",
    "inactive": "This key's agent is switched off. An admin can switch it on in the console.",
}


def actor_for_key(key: str) -> Actor:
    """Ask the database every time, so that a revoked key or grant fails on the next request."""
    if not key_format.is_well_formed(key):
        raise Unauthenticated(_REFUSALS["unknown"])
    present, *earlier = key_format.digests(key)
    try:
        answer = _ask(present)
    except OperationalError:
        # As a request's first statement, it stands in for a health check of the kept connection.
        connection.close()
        answer = _ask(present)
    if answer == "unknown" and earlier:
        answer = _under_old_secret(earlier, present)
    if answer in _REFUSALS:
        raise Unauthenticated(_REFUSALS[answer])
    return _unless_suspended(_actor_from(answer))


def _ask(digest: str) -> str:
    return str(sql.rows("SELECT authenticate_key(%s, %s)", [digest, clock.now()])[0][0])


def _under_old_secret(earlier: list[str], present: str) -> str:
    """Only a key's holder can supply what its new digest is made from, so it is made now."""
    for digest in earlier:
        if (answer := _ask(digest)) == "unknown":
            continue
        if answer not in _REFUSALS:
            actor = _actor_from(answer)
            with tenant_transaction(actor.tenant.id):
                key = ApiKey.objects.filter(digest=digest)
                key.update(digest=present, secret_mark=secret_keys.mark())
        return answer
    return _ask(present)  # a parallel request may just have made it


def _unless_suspended(actor: Actor) -> Actor:
    if actor.tenant.is_suspended:
        raise Suspended(
            f"The tenant '{actor.tenant.slug}' is suspended. Its data is kept. "
            "Ask the operator of this service to resume it."
        )
    return actor


# Only the parsing is cached: a change to a key, a grant or the tenant changes the text.
@lru_cache(maxsize=1024)
def _actor_from(answer: str) -> Actor:
    found = json.loads(answer)
    return Actor(
        tenant=TenantInfo(
            UUID(found["tenant_id"]),
            found["slug"],
            ZoneInfo(found["time_zone"]),
            found["embedder"],
            Quotas(**found["quotas"]),
            found["suspended"],
            Redaction(frozenset(map(Sensitive, found["redacts"]))),
        ),
        kind=ActorKind.AGENT,
        id=UUID(found["agent_id"]),
        name=found["agent"],
        key_id=UUID(found["key_id"]),
        capabilities=frozenset(map(Capability, found["capabilities"])),
        pin=Pin(UUID(found["pin_id"]), found["pin"]) if found["pin_id"] else None,
        spaces=tuple(
            SpaceAccess(
                id=UUID(space["id"]),
                scope=Scope(space["scope"]),
                agent_id=UUID(space["agent_id"]) if space["agent_id"] else None,
                group=space["group_name"],
                permissions=frozenset(map(Permission.from_codename, space["codenames"])),
            )
            for space in found["spaces"] or ()
        ),
    )


def memberships_of(person: User) -> list[Membership]:
    with across_tenants(Crossing.MEMBERSHIPS):
        return list(Membership.objects.filter(person=person).order_by("id"))


def tenants_joined(memberships: list[Membership]) -> dict[UUID, Tenant]:
    with across_tenants(Crossing.TENANTS):
        return Tenant.objects.in_bulk([each.tenant_id for each in memberships])


def actor_for_person(membership: Membership, *, even_if_suspended: bool = False) -> Actor:
    role = Role(membership.role)
    writes = role in (Role.OWNER, Role.ADMIN)
    tenant, spaces = _tenant_and_spaces(
        membership.tenant_id,
        scopes=[Scope.SHARED, Scope.PUBLIC] if role == Role.VIEWER else list(Scope),
        permissions=frozenset(Permission if writes else [Permission.READ]),
    )
    actor = Actor(
        tenant=tenant,
        kind=ActorKind.PERSON,
        id=membership.person_id,
        name=str(membership.person),
        role=role,
        capabilities=frozenset(Capability if writes else [Capability.READ]),
        spaces=spaces,
    )
    return actor if even_if_suspended else _unless_suspended(actor)


def operator(slug: str) -> Actor:
    """Whoever runs a command, and so holds the database's password."""
    with across_tenants(Crossing.TENANTS):
        tenant_id = Tenant.objects.filter(slug=slug).values_list("id", flat=True).first()
    if tenant_id is None:
        raise NotFound(f"There is no tenant '{slug}'. Make it with `memorysite createtenant`.")
    return _unrestricted(tenant_id, ActorKind.OPERATOR)


def system(tenant_id: UUID) -> Actor:
    """The service itself, in a job."""
    return _unrestricted(tenant_id, ActorKind.SYSTEM)


def _unrestricted(tenant_id: UUID, kind: ActorKind) -> Actor:
    tenant, spaces = _tenant_and_spaces(
        tenant_id, scopes=list(Scope), permissions=frozenset(Permission)
    )
    return Actor(
        tenant=tenant, kind=kind, name=kind.value, capabilities=frozenset(Capability), spaces=spaces
    )


def _tenant_and_spaces(
    tenant_id: UUID, *, scopes: list[Scope], permissions: frozenset[Permission]
) -> tuple[TenantInfo, tuple[SpaceAccess, ...]]:
    with tenant_transaction(tenant_id):
        tenant = Tenant.objects.get(id=tenant_id)
        spaces = Space.objects.filter(tenant=tenant, scope__in=scopes)
        return (
            TenantInfo(
                tenant.id,
                tenant.slug,
                ZoneInfo(tenant.time_zone),
                tenant.embedder,
                tenant.quotas,
                tenant.suspended_at is not None,
                Redaction(frozenset(map(Sensitive, tenant.redacts))),
            ),
            access.spaces_with(spaces, lambda _: permissions),
        )
