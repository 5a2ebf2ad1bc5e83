import re
from dataclasses import asdict, replace
from functools import partial
from zoneinfo import available_timezones

from django.contrib.auth.models import Group
from django.db import IntegrityError, transaction

from tenants import access, audit, authentication, clock, jobs, quotas
from tenants.actions import grants
from tenants.actors import Actor
from tenants.errors import Conflict, Invalid
from tenants.models import Permission, RateWindow, Scope, Space, Tenant, TenantDeletion
from tenants.quotas import Quotas
from tenants.rls import tenant_transaction

_SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")
_LONGEST_REASON = 500


def check_names(slug: str, time_zone: str) -> None:
    if not _SLUG.fullmatch(slug):
        raise Invalid("Use 1 to 63 letters, digits, hyphens and underscores.", field="slug")
    if time_zone not in available_timezones():
        raise Invalid("Is not known. Use a name such as Europe/Paris.", field="time zone")


def create_tenant(tenant: Tenant) -> Actor:
    """Save a new tenant with its shared and public spaces, and return its operator."""
    check_names(tenant.slug, tenant.time_zone)
    with tenant_transaction(tenant.id):
        tenant.everyone = Group.objects.create(name=f"tenant:{tenant.id}")
        try:
            tenant.save(force_insert=True)
        except IntegrityError:
            raise Conflict(f"The tenant '{tenant.slug}' exists already.") from None
        shared = Space.objects.create(tenant=tenant, scope=Scope.SHARED)
        public = Space.objects.create(tenant=tenant, scope=Scope.PUBLIC)
        grants.assign(tenant.everyone, shared, Permission)
        grants.assign(tenant.everyone, public, [Permission.READ])
        actor = authentication.operator(tenant.slug)
        audit.record(actor, "tenant.created", tenant.id)
    return actor


def suspend(*, reason: str = "", actor: Actor) -> Tenant:
    """Keys and people are refused from their next request, and jobs wait. Nothing is deleted."""
    access.require_operator(actor)
    if len(reason) > _LONGEST_REASON:
        raise Invalid(f"Is longer than {_LONGEST_REASON} characters.", field="reason")
    with tenant_transaction(actor.tenant.id):
        tenant = _held(actor)
        tenant.suspended_at, tenant.suspension_reason = tenant.suspended_at or clock.now(), reason
        tenant.save()
        audit.record(actor, "tenant.suspended", tenant.id, reason=reason)
    return tenant


def resume(*, actor: Actor) -> Tenant:
    access.require_operator(actor)
    with tenant_transaction(actor.tenant.id):
        tenant = _held(actor)
        if TenantDeletion.objects.filter(id=tenant.id).exists():
            raise Conflict("This tenant is being deleted, which cannot be undone.")
        if tenant.suspended_at:
            tenant.suspended_at, tenant.suspension_reason = None, ""
            tenant.save()
            audit.record(actor, "tenant.resumed", tenant.id)
            transaction.on_commit(partial(jobs.wake_everywhere, tenant.id))
    return tenant


def set_quotas(*, actor: Actor, **limits: int) -> Quotas:
    """Change the fields of `Quotas` that are named. One below what is in use deletes nothing."""
    access.require_operator(actor)
    for name, limit in limits.items():
        least = 1 if name == "requests_per_minute" else 0
        if not least <= limit <= quotas.LARGEST:
            raise Invalid(f"Must be from {least} to {quotas.LARGEST:,}.", field=name)
    with tenant_transaction(actor.tenant.id):
        tenant = _held(actor)
        before, tenant.quotas = tenant.quotas, replace(tenant.quotas, **limits)
        if tenant.quotas != before:
            tenant.save()
            audit.record(actor, "tenant.quotas_set", tenant.id, **asdict(tenant.quotas))
        if tenant.quotas.requests_per_minute != before.requests_per_minute:
            # Its blocks were cut for the old limit, and processes now drop them.
            RateWindow.objects.filter(tenant=tenant).delete()
    return tenant.quotas


def _held(actor: Actor) -> Tenant:
    return Tenant.objects.select_for_update(no_key=True).get(id=actor.tenant.id)
