import re
from zoneinfo import available_timezones

from django.contrib.auth.models import Group
from django.db import IntegrityError

from tenants import audit, authentication
from tenants.actions import grants
from tenants.actors import Actor
from tenants.errors import Conflict, Invalid
from tenants.models import Permission, Scope, Space, Tenant
from tenants.rls import tenant_transaction

_SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}")


def create_tenant(tenant: Tenant) -> Actor:
    """Save a new tenant with its shared and public spaces, and return its operator."""
    if not _SLUG.fullmatch(tenant.slug):
        raise Invalid("Use 1 to 63 letters, digits, hyphens and underscores.", field="slug")
    if tenant.time_zone not in available_timezones():
        raise Invalid("Is not known. Use a name such as Europe/Paris.", field="time zone")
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
