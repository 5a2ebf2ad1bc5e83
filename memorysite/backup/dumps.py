"""pg_dump and pg_restore, as the role that owns the tables."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from psycopg.conninfo import make_conninfo

from memorysite.config import Config
from memorysite.runtime import binaries, postgres
from memorysite.runtime.account import Account
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import Home
from memorysite.runtime.provisioning import owner_connection

# Roles differ between installations. `migrate` grants what is needed.
_PORTABLE = ("--no-owner", "--no-privileges", "--no-comments")
_SEES_ALL = "SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"


def server_major() -> int:
    return owner_connection().info.server_version // 10_000


def dump(config: Config, sink: IO[bytes]) -> None:
    """One snapshot. It holds up no read or write, but only a migration."""
    owner = owner_connection()
    if owner.execute(_SEES_ALL).fetchone() != (True,):
        raise StartError(
            f"Row-level security hides the tenants' rows from the role {owner.info.user}: "
            "set MEMORYSITE_MIGRATION_DATABASE_URL to a superuser, or a role with BYPASSRLS."
        )
    with _running(config, "pg_dump", "--format=custom", stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        shutil.copyfileobj(process.stdout, sink)


def load(config: Config, source: IO[bytes]) -> None:
    """All of it or none."""
    with _running(config, "pg_restore", "--single-transaction", stdin=subprocess.PIPE) as process:
        assert process.stdin is not None
        with suppress(BrokenPipeError), process.stdin:  # its own complaint says why
            shutil.copyfileobj(source, process.stdin)


@contextmanager
def _running(
    config: Config, name: str, option: str, **pipes: Any
) -> Iterator[subprocess.Popen[bytes]]:
    info = owner_connection().info
    address = make_conninfo("", **info.get_parameters())
    command = [str(_program(config, name)), option, *_PORTABLE, "--no-password", "-d", address]
    # Not in the command line, which every user of the machine can read.
    environment = os.environ | ({"PGPASSWORD": info.password} if info.password else {})
    with TemporaryFile() as complaints:
        with subprocess.Popen(command, stderr=complaints, env=environment, **pipes) as process:
            try:
                yield process
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            complaints.seek(0)
            # Its later lines may quote a row.
            reason = complaints.readline().decode(errors="replace").strip()
            raise StartError(reason or f"{name} ended with status {process.returncode}.")


def _program(config: Config, name: str) -> Path:
    if config.database_url:
        return binaries.client_program(name, server_major())
    origin = postgres.origin_of(Home(config.home))
    return binaries.find(Account.for_postgres(), origin).folder / name
