"""A throwaway `memorysite up` with the shipped defaults."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import django
import psycopg

from benchmarks.client import Client, ServiceError
from memorysite import config

HOST = "127.0.0.1"
# A first start may have to install PostgreSQL.
START_SECONDS = 600
STOP_SECONDS = 60
JOBS_SECONDS = 900
POLL_SECONDS = 0.25
LOG_LINES_SHOWN = 30

_BUSY = """
    SELECT FROM tenants_job WHERE status = 'running' OR (status = 'queued' AND due_at <= now())
"""
COMMAND = str(Path(sys.executable).with_name("memorysite"))


@dataclass(frozen=True)
class Service:
    home: Path
    port: int

    @property
    def environment(self) -> dict[str, str]:
        """The caller's, less whatever could change a default or name a real database."""
        settings = {*config.variables(), "DJANGO_SETTINGS_MODULE"}
        kept = {name: value for name, value in os.environ.items() if name.upper() not in settings}
        return kept | {"MEMORYSITE_HOME": str(self.home), "MEMORYSITE_PORT": str(self.port)}

    def command(self, *arguments: str) -> str:
        """What `memorysite` prints for these arguments."""
        ran = subprocess.run(
            [COMMAND, *arguments], env=self.environment, capture_output=True, text=True
        )
        if ran.returncode:
            raise ServiceError(f"memorysite {arguments[0]} failed:\n{ran.stderr}")
        return ran.stdout

    @contextmanager
    def tenant(self, slug: str, embedder: str) -> Iterator[Client]:
        """Create a tenant, and act as its first agent."""
        made = self.command("createtenant", slug, "--json", "--embedder", embedder)
        with closing(Client(HOST, self.port, json.loads(made)["key"])) as client:
            yield client

    def attach(self) -> None:
        """Set Django up in this process, on the service's database."""
        environment = self.environment | {"DJANGO_SETTINGS_MODULE": "memorysite.settings"}
        os.environ.clear()
        os.environ.update(environment)
        django.setup()

    def connect_as_owner(self) -> psycopg.Connection[Any]:
        with patch.dict(os.environ, self.environment, clear=True):
            owner = config.load().databases()["owner"]
        return psycopg.connect(
            dbname=owner["NAME"],
            user=owner["USER"],
            host=owner["HOST"],
            port=owner["PORT"],
            autocommit=True,
        )

    def is_ready(self) -> bool:
        with closing(HTTPConnection(HOST, self.port, timeout=5)) as connection:
            try:
                connection.request("GET", "/readyz")
                return connection.getresponse().status == HTTPStatus.OK
            except (OSError, HTTPException):
                return False


@contextmanager
def running_service(**variables: str) -> Iterator[Service]:
    """Start the service in a temporary home; afterwards stop it and remove the home."""
    with TemporaryDirectory(prefix="memorysite-bench-") as folder:
        service = Service(Path(folder) / "home", _free_port())
        log = Path(folder) / "up.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [COMMAND, "up"],
                env=service.environment | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            _wait_until_ready(service, process)
            yield service
        except ServiceError as error:
            lines = log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
            error.add_note("\n".join(["The end of the service's log:", *lines]))
            raise
        finally:
            _stop(process)


def wait_for_jobs(database: psycopg.Connection[Any], pause: float = POLL_SECONDS) -> None:
    deadline = time.monotonic() + JOBS_SECONDS
    while database.execute(_BUSY).rowcount:
        if time.monotonic() > deadline:
            raise ServiceError(f"The worker was still busy after {JOBS_SECONDS} s.")
        time.sleep(pause)
    if failed := database.execute("SELECT error FROM tenants_job WHERE error <> ''").fetchone():
        raise ServiceError(f"A job failed: {failed[0]}")


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def _wait_until_ready(service: Service, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not service.is_ready():
        if process.poll() is not None:
            raise ServiceError(f"memorysite up ended with status {process.returncode}.")
        if time.monotonic() > deadline:
            raise ServiceError(f"memorysite up was not ready within {START_SECONDS} s.")
        time.sleep(POLL_SECONDS)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
