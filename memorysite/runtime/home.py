"""The folder that holds one installation's state, and what lies where in it."""

import fcntl
import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from memorysite.runtime.errors import StartError

DATABASE_NAME = "memorysite"
APPLICATION_ROLE = "memorysite"
OWNER_ROLE = "memorysite_owner"
# Only a part of the socket's name. It is spelt out so that PGPORT has no say.
SOCKET_PORT = 5432
# A socket's path may have 103 bytes on macOS, of which "/.s.PGSQL.5432" takes 14.
MAX_SOCKET_FOLDER_BYTES = 89


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def secret_key(self) -> Path:
        return self.path / "secret_key"

    @property
    def old_secret_keys(self) -> Path:
        return self.path / "old_secret_keys"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def broker(self) -> Path:
        return self.path / "broker"

    @property
    def welcome(self) -> Path:
        return self.path / "welcome.json"

    @property
    def local_access(self) -> Path:
        return self.path / "local.json"

    @property
    def processes(self) -> Path:
        return self.path / "processes.json"

    @property
    def postgres(self) -> Path:
        return self.path / "postgres"

    @property
    def data(self) -> Path:
        return self.postgres / "data"

    @property
    def postgres_log(self) -> Path:
        return self.postgres / "server.log"

    @property
    def socket(self) -> Path:
        """The folder of the database's socket: in the home, if libpq can take that path."""
        inside = self.postgres / "socket"
        path = os.fsencode(inside)
        if len(path) <= MAX_SOCKET_FOLDER_BYTES and re.fullmatch(rb"[\w/.@+-]+", path):
            return inside
        # Not TMPDIR, which may be long too, and may differ between `up` and a command.
        return Path("/tmp", f"memorysite-{os.geteuid()}", hashlib.sha256(path).hexdigest()[:16])

    def read_secret_key(self) -> str:
        return _text_of(self.secret_key).strip()

    def read_old_secret_keys(self) -> list[str]:
        return _text_of(self.old_secret_keys).split()

    def create_secret_key(self) -> str:
        key = secrets.token_urlsafe(48)
        write_private(self.secret_key, key + "\n")
        return key

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Create the home and keep a second `up` out. The lock dies with this process."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.broker.mkdir(mode=0o700, exist_ok=True)
            lock = (self.path / "up.lock").open("a")
        except OSError as error:
            raise StartError(
                f"Cannot write to {self.path} ({error.strerror}): "
                "set MEMORYSITE_HOME to a folder of your own."
            ) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise StartError(
                    f"Memorysite is already running on {self.path}: "
                    "stop it, or set MEMORYSITE_HOME to another folder."
                ) from None
            yield


def _text_of(path: Path) -> str:
    try:
        return path.read_text()
    except FileNotFoundError:
        return ""


def write_private(path: Path, text: str) -> None:
    with private_file(path) as file:
        file.write(text.encode())


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that only this user can read, whole or not at all, even in a power cut."""
    draft = path.with_name(path.name + ".new")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
