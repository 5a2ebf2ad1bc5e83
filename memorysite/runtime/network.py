"""Questions about the service's own port."""

import errno
import http.client
import socket
from contextlib import closing
from http import HTTPStatus

from memorysite.config import Config
from memorysite.runtime.errors import StartError

PROBE_TIMEOUT_SECONDS = 5


def require_free_port(config: Config) -> None:
    """Granian binds with SO_REUSEPORT, so two services would share a port without a word."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in config.host else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((config.host, config.port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartError(
                f"Port {config.port} is already in use: "
                "stop what listens there, or set MEMORYSITE_PORT to another."
            ) from None
        raise StartError(
            f"Cannot listen on {config.host} port {config.port} ({error.strerror}): "
            "change MEMORYSITE_HOST or MEMORYSITE_PORT."
        ) from None


def is_ready(url: str) -> bool:
    # http.client, since the others would ask a proxy named in the environment.
    address = url.removeprefix("http://")
    try:
        with closing(http.client.HTTPConnection(address, timeout=PROBE_TIMEOUT_SECONDS)) as web:
            web.request("GET", "/readyz")
            return web.getresponse().status == HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
