"""How an API key is made and hashed."""

import re
import secrets
import string

from tenants import secret_keys

_ALPHABET = string.ascii_letters + string.digits
_KEY = re.compile(r"ms_[A-Za-z0-9]{8}_[A-Za-z0-9]{40}")
PREFIX_LENGTH = len("ms_") + 8


def generate() -> str:
    public, secret = ("".join(secrets.choice(_ALPHABET) for _ in range(n)) for n in (8, 40))
    return f"ms_{public}_{secret}"


def is_well_formed(key: str) -> bool:
    return _KEY.fullmatch(key) is not None


def digest(key: str) -> str:
    """Keyed with the secret key, so a copy of the database cannot check or plant a key."""
    return digests(key)[0]


def digests(key: str) -> list[str]:
    return secret_keys.digests("memorysite.api-key", key)
