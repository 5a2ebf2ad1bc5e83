"""The link to a deleted tenant's receipt. Nobody is left who could log in to see it."""

from uuid import UUID

from django.core import signing

from tenants import mail
from tenants.errors import NotFound
from tenants.models import TenantDeletion

ROUTE = "deletion_receipt"


def token(tenant_id: UUID) -> str:
    return signing.Signer(salt=ROUTE).sign(tenant_id.hex)


def link(tenant_id: UUID) -> str:
    return mail.link(ROUTE, token(tenant_id))


def presented(token: str) -> TenantDeletion:
    try:
        return TenantDeletion.objects.get(id=signing.Signer(salt=ROUTE).unsign(token))
    except (signing.BadSignature, TenantDeletion.DoesNotExist):
        raise NotFound("This is not the link to a receipt. Copy it whole.") from None
