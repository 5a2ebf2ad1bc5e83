"""Secrets that have to be read again, such as a provider's key, as they are kept at rest."""

from base64 import urlsafe_b64encode
from uuid import UUID

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def encrypt(secret: str, tenant_id: UUID) -> str:
    return _fernet(tenant_id).encrypt(secret.encode()).decode()


def decrypt(token: str, tenant_id: UUID) -> str | None:
    """None if it was made for another tenant, or under another secret key."""
    try:
        return _fernet(tenant_id).decrypt(token).decode()
    except InvalidToken:
        return None


def _fernet(tenant_id: UUID) -> Fernet:
    key = salted_hmac("tenants.encryption", tenant_id.bytes, algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
