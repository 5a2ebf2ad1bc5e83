"""E-mail to people, in plain text, from the templates in accounts/mail/."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.template.loader import render_to_string
from django.urls import reverse

from tenants import mail_server
from tenants.errors import Unavailable

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10

_background = ThreadPoolExecutor(2, thread_name_prefix="mail")


def is_set_up() -> bool:
    return settings.CONFIG.smtp_url is not None


def link(route: str, *arguments: str) -> str:
    """From the configured address. Whoever sends a request chooses its Host header."""
    return f"{settings.CONFIG.link_base}{reverse(route, args=arguments)}"


def send(to: str, template: str, context: dict[str, Any]) -> None:
    """A template's first line is the subject. Call this outside any transaction."""
    if (url := settings.CONFIG.smtp_url) is None:
        raise Unavailable("This installation sends no e-mail: MEMORYSITE_SMTP_URL is not set.")
    server = mail_server.parse(url)
    backend = EmailBackend(
        server.host,
        server.port,
        server.username,
        server.password,
        use_tls=server.scheme == "smtp+starttls",
        use_ssl=server.scheme == "smtps",
        timeout=TIMEOUT_SECONDS,
    )
    subject, _, body = render_to_string(f"accounts/mail/{template}.txt", context).partition("\n")
    message = EmailMessage(subject, body.lstrip(), settings.CONFIG.mail_from, [to])
    try:
        backend.send_messages([message])
    except (OSError, ValueError) as error:  # smtplib's own errors are OSErrors
        logger.error("The mail server did not take a message (%s): %r", template, error)
        raise Unavailable("The mail server did not take the message. The log says why.") from None


def send_unnoticed(to: str, template: str, context: dict[str, Any]) -> None:
    """For when neither a delay nor a failure may show that there was someone to write to."""

    def deliver() -> None:
        with suppress(Unavailable):  # it has been logged
            send(to, template, context)

    _background.submit(deliver)
