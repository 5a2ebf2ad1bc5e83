"""What people see of a tenant as a whole. It adds to `access`, and is read the same way."""

from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from tenants import access
from tenants.actors import Actor
from tenants.models import (
    Agent,
    AgentGrant,
    AuditEntry,
    GroupGrant,
    Job,
    Permission,
    Role,
)


def reads_every_space(actor: Actor) -> bool:
    return actor.manages_tenant or actor.role == Role.REVIEWER


def jobs(actor: Actor) -> QuerySet[Job]:
    rows = Job.objects.filter(tenant=actor.tenant.id)
    return rows if actor.manages_tenant else rows.none()


def audit_entries(actor: Actor) -> QuerySet[AuditEntry]:
    rows = AuditEntry.objects.filter(tenant=actor.tenant.id)
    return rows if actor.manages_tenant else rows.none()


def agent_grants(actor: Actor) -> QuerySet[AgentGrant]:
    """What agents were given by name, in spaces that the actor reads, other than their own."""
    readable = actor.space_ids(Permission.READ)
    rows = AgentGrant.objects.filter(tenant=actor.tenant.id, content_object__in=readable)
    return rows.filter(Q(content_object__agent=None) | ~Q(content_object__agent=F("user__agent")))


def readers(actor: Actor, space_id: UUID) -> QuerySet[Agent]:
    """The agents that may read a space, each with whether it `is_granted` that by name."""
    reading = Q(content_object=space_id, permission__codename=Permission.READ.codename)
    by_name = AgentGrant.objects.filter(reading, user=OuterRef("user"))
    by_group = GroupGrant.objects.filter(reading, group__user=OuterRef("user"))
    rows = access.agents(actor).annotate(is_granted=Exists(by_name))
    return rows.filter(Exists(by_name) | Exists(by_group))
