"""Which tenants there are, for sweeps, sign-ups and the operator's commands."""

from uuid import UUID

from tenants.models import Tenant
from tenants.rls import Crossing, across_tenants


def all_tenant_ids() -> list[UUID]:
    with across_tenants(Crossing.TENANTS):
        return list(Tenant.objects.order_by("id").values_list("id", flat=True))


def active_tenant_ids() -> list[UUID]:
    with across_tenants(Crossing.TENANTS):
        active = Tenant.objects.filter(suspended_at=None)
        return list(active.order_by("id").values_list("id", flat=True))


def suspended_tenant_ids() -> list[UUID]:
    with across_tenants(Crossing.TENANTS):
        return list(Tenant.objects.exclude(suspended_at=None).values_list("id", flat=True))


def tenant_exists(slug: str) -> bool:
    with across_tenants(Crossing.TENANTS):
        return Tenant.objects.filter(slug__iexact=slug).exists()


def all_tenants() -> list[Tenant]:
    with across_tenants(Crossing.TENANTS):
        return list(Tenant.objects.order_by("slug"))
