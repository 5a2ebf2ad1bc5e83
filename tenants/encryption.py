"""Secrets that have to be read again, such as a provider's key, as they are kept at rest."""

from base64 import urlsafe_b64encode
from uuid import UUID

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from tenants import secret_keys


def encrypt(secret: str, tenant_id: UUID) -> str:
    return _fernet(tenant_id).encrypt(secret.encode()).decode()


def decrypt(token: str, tenant_id: UUID) -> str | None:
    """None if it was made for another tenant, or under another secret key."""
    try:
        return _fernet(tenant_id).decrypt(token).decode()
    except InvalidToken:
        return None


def _fernet(tenant_id: UUID) -> MultiFernet:
    keys = secret_keys.digests("tenants.encryption", tenant_id.bytes)
    return MultiFernet([Fernet(urlsafe_b64encode(bytes.fromhex(key))) for key in keys])
