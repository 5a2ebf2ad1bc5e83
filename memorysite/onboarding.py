"""A new tenant with all that it needs to be used."""

from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction

from memories import embedders
from tenants import access, authentication, directory
from tenants.actions import agents, grants, keys, people, tenants
from tenants.actors import Actor
from tenants.errors import Conflict, Invalid, NotFound
from tenants.models import Capability, Membership, Permission, Role, Scope, Tenant, User
from tenants.rls import tenant_transaction

FIRST_AGENT = "default"
FIRST_TENANT = "main"
FIRST_OWNER = "owner@localhost"
LOCAL_KEY = "local"


@dataclass(frozen=True)
class Founded:
    operator: Actor
    key: str = field(repr=False)


@dataclass(frozen=True)
class Welcome:
    tenant: str
    email: str
    password: str = field(repr=False)
    key: str = field(repr=False)


def found_tenant(slug: str, *, embedder: str | None = None, time_zone: str = "UTC") -> Founded:
    """A tenant and its first agent, which may write public memories, with a key to everything."""
    try:
        model = embedders.canonical_name(settings.CONFIG.embedder if embedder is None else embedder)
    except ValueError as error:
        raise Invalid(str(error), field="embedder") from None
    tenant = Tenant(slug=slug, embedder=model, time_zone=time_zone)
    tenant.quotas = settings.CONFIG.quotas_of_new_tenants
    with tenant_transaction(tenant.id):
        actor = tenants.create_tenant(tenant)
        agent = agents.create_agent(FIRST_AGENT, actor=actor)
        public = access.space_for(actor, Scope.PUBLIC, None, Permission.SHARE)
        grants.set_grant(public, agent.name, Permission, actor=actor)
        options = keys.KeyOptions(capabilities=frozenset(Capability))
        return Founded(actor, keys.issue_key(agent, options, actor=actor).secret)


def found_for(person: User, slug: str, *, time_zone: str) -> tuple[Founded, Membership]:
    """A tenant whose owner is this person."""
    with transaction.atomic():
        founded = found_tenant(slug, time_zone=time_zone)
        return founded, people.add_founder(person, actor=founded.operator)


def first_start() -> Welcome | None:
    """Make the first tenant and its owner, unless there is a tenant."""
    if directory.all_tenant_ids():
        return None
    try:
        with transaction.atomic():
            founded = found_tenant(FIRST_TENANT)
            _, password = people.add_person(
                FIRST_OWNER, Role.OWNER, reset_password=True, actor=founded.operator
            )
    except Conflict:
        return None  # another machine started first
    return Welcome(FIRST_TENANT, FIRST_OWNER, password or "", founded.key)


def issue_local_key() -> str | None:
    """A key of the first tenant's first agent, or None if that agent is gone."""
    first = min(directory.all_tenants(), key=lambda tenant: tenant.id, default=None)
    if first is None:
        return None
    actor = authentication.operator(first.slug)
    with tenant_transaction(first.id):
        try:
            agent = access.agent(actor, FIRST_AGENT)
        except NotFound:
            return None
        return keys.issue_key(agent, keys.KeyOptions(name=LOCAL_KEY), actor=actor).secret
