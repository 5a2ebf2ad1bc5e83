"""Digests under the secret key, and under those that it is replacing."""

from django.conf import settings
from django.utils.crypto import salted_hmac


def digests(purpose: str, value: str | bytes) -> list[str]:
    """The first is under the present key. Store that one, and look for any."""
    return [
        salted_hmac(purpose, value, secret, algorithm="sha256").hexdigest()
        for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    ]


def mark(secret: str | None = None) -> str:
    """Tells one secret key from another, and says nothing of it. By default the present one's."""
    return salted_hmac("mark", "", secret, algorithm="sha256").hexdigest()[:16]
