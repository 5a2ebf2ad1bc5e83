"""Where e-mail is handed over, and in whose name. Free of Django, for the configuration."""

from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import unquote, urlsplit

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)


def parse(url: str) -> MailServer:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in _PORTS and parts.port != 0 and parts.path in ("", "/")
    except ValueError:
        is_valid = False
    if not is_valid or not parts.hostname or parts.query or parts.fragment:
        raise ValueError(
            "it must look like smtp+starttls://USER:PASSWORD@HOST:587, or start with smtps:// or "
            "smtp://, with special characters percent-encoded"
        )
    if parts.scheme == "smtp" and parts.password and parts.hostname not in _LOOPBACK:
        raise ValueError("smtp:// would send the password in the clear, so use smtp+starttls://")
    return MailServer(
        parts.scheme,
        parts.hostname,
        parts.port or _PORTS[parts.scheme],
        unquote(parts.username or ""),
        unquote(parts.password or ""),
    )


def check_url(url: str) -> str:
    parse(url)
    return url


def check_sender(sender: str) -> str:
    mailbox, _, domain = parseaddr(sender)[1].rpartition("@")
    if not (mailbox and domain and sender.isprintable()):
        raise ValueError("it must look like memory@example.com or Name <memory@example.com>")
    return sender
