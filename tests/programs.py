"""Servers that tests start for themselves, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest

from memories import installs
from tests.service import PATIENCE_SECONDS, eventually


def from_conda_forge(package, program):
    """The program's path. It is installed once, beside the service's own."""
    prefix = installs.cache_folder() / f"tests-{program}"
    if not installs.is_complete(prefix):
        tool = installs.conda_tool() or pytest.skip(f"{program} is installed with micromamba")
        installs.fill(prefix, lambda: installs.from_conda_forge(tool, prefix, package))
    return prefix / "bin" / program


def on_path(program):
    found = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin")
    return found or pytest.skip(f"{program} is not installed")


def as_(account):
    """Options to `started` for a server that refuses to run as root."""
    return {"user": account.uid, "group": account.gid} if account.is_other else {}


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def started(command, log, *, port=None, **options):
    """A process that is ended afterwards. With a port, from when it listens there."""
    with log.open("a") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        if port:
            eventually(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()


class Server(ExitStack):
    """A context in which a program listens at a URL. It can be killed, and started again."""

    def __init__(self, url, command, log, **options):
        super().__init__()
        self.url, self._command, self._log, self._options = url, command, log, options
        self.start()

    def start(self):
        running = started(self._command, self._log, port=urlsplit(self.url).port, **self._options)
        self._process = self.enter_context(running)

    def kill(self):
        self._process.kill()
        self._process.wait()
