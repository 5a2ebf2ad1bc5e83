"""The private PostgreSQL of a home.

It has no TCP port and no passwords: its socket lies in a folder that only our user can enter.
"""

import fcntl
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
from psycopg import sql

from memorysite.runtime import binaries
from memorysite.runtime.account import Account
from memorysite.runtime.binaries import Origin, Source
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import DATABASE_NAME, OWNER_ROLE, SOCKET_PORT, Home, write_private
from memorysite.runtime.supervisor import Program, Supervisor

SOURCE_FILE = "MEMORYSITE_SOURCE"
# Sorting by bytes survives upgrades of the C library; the character type folds all of Unicode.
CHARACTER_TYPE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
PREVIOUS_SERVER_WAIT_SECONDS = 30
STOP_GRACE_SECONDS = 30
# Written once, so that an operator can change them in postgresql.conf.
INITIAL_SETTINGS = """
# Memorysite
shared_buffers = 256MB
maintenance_work_mem = 256MB  # for building vector indexes
work_mem = 16MB
random_page_cost = 1.1        # solid-state disks
jit = off                     # compiling takes longer than our queries
timezone = 'UTC'
log_checkpoints = off
# Failed statements and their details would put memory text into the log.
log_min_messages = log
log_min_error_statement = panic
log_error_verbosity = terse
"""


def origin_of(home: Home) -> Origin | None:
    """What made the home's data folder, or None if there is none yet."""
    if not home.data.exists():
        return None
    try:
        source = Source((home.data / SOURCE_FILE).read_text().strip())
        return Origin(source, int((home.data / "PG_VERSION").read_text()))
    except (OSError, ValueError) as error:
        raise StartError(
            f"{home.data} is not a data folder that Memorysite can open ({error}): "
            "restore it, or set MEMORYSITE_HOME to another folder."
        ) from None


class PrivatePostgres:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.account = Account.for_postgres()
        self.binaries = binaries.find(self.account, origin_of(home))

    def start(self, supervisor: Supervisor) -> None:
        """Return once the database exists and answers. The caller has claimed the home."""
        _make_private(self.home.postgres)
        if not self.home.data.exists():
            self._initialise()
        self.account.take(self.home.data)
        # SIGINT is the fast shutdown, which does not wait for clients to leave.
        supervisor.start(
            Program(
                "database",
                self._launch,
                stop_signal=signal.SIGINT,
                orphan_signal=signal.SIGINT,
                grace_seconds=STOP_GRACE_SECONDS,
                stops_last=True,
            )
        )
        # No time limit: recovery after a crash takes as long as it takes.
        while not self._create_database():
            if supervisor.ended():
                raise StartError(f"PostgreSQL did not start: {self._last_complaint()}")
            time.sleep(0.05)

    def _initialise(self) -> None:
        # Built beside its place and then renamed, so that a data folder is never half made.
        draft = self.home.data.with_suffix(".new")
        draft.mkdir(mode=0o700, exist_ok=True)
        self.account.take(draft)
        with _opened(draft) as descriptor:
            _wait_for_lock(draft, descriptor)
            for leftover in draft.iterdir():
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()
            command: list[str | Path] = [
                self.binaries.folder / "initdb",
                f"--pgdata={self.account.name_for(draft, descriptor)}",
                f"--username={OWNER_ROLE}",
                "--auth-local=trust",
                "--auth-host=reject",
                "--encoding=UTF8",
                "--locale=C",
                f"--lc-ctype={CHARACTER_TYPE}",
                "--data-checksums",
            ]
            try:
                self.account.run(command, descriptors=[descriptor])
            except subprocess.CalledProcessError as error:
                raise StartError(
                    f"PostgreSQL could not create {self.home.data}: {_complaint(error.output)}"
                ) from None
        with (draft / "postgresql.conf").open("a") as settings:
            settings.write(INITIAL_SETTINGS)
        write_private(draft / SOURCE_FILE, f"{self.binaries.origin.source}\n")
        if self.account.is_other:
            # PostgreSQL opens every file in its folder when it recovers.
            os.chown(draft / SOURCE_FILE, self.account.uid, self.account.gid)
        draft.rename(self.home.data)

    def _launch(self) -> subprocess.Popen[bytes]:
        home = self.home
        _make_private(home.socket.parent)
        home.socket.mkdir(mode=0o700, exist_ok=True)
        self.account.take(home.socket)
        with (
            _opened(home.data) as data,
            _opened(home.socket) as socket,
            home.postgres_log.open("ab") as log,
        ):
            # Every process of the server inherits this lock, and holds it until it ends.
            _wait_for_lock(home.data, data)
            self._remove_stale_locks()
            command: list[str | Path] = [
                self.binaries.folder / "postgres",
                *("-D", self.account.name_for(home.data, data)),
                *("-k", self.account.name_for(home.socket, socket)),
                *("-p", str(SOCKET_PORT)),
                "--listen_addresses=",
            ]
            return self.account.spawn(command, output=log, descriptors=[data, socket])

    def _remove_stale_locks(self) -> None:
        """After a power cut, the process id in PostgreSQL's lock files may be anyone's."""
        pid_file = self.home.data / "postmaster.pid"
        with suppress(OSError, ValueError, psutil.Error):
            server = psutil.Process(int(pid_file.read_text().partition("\n")[0]))
            if server.name() == "postgres" and self.home.data.samefile(server.cwd()):
                return  # started by hand, so without our lock
        pid_file.unlink(missing_ok=True)
        (self.home.socket / f".s.PGSQL.{SOCKET_PORT}.lock").unlink(missing_ok=True)

    def _create_database(self) -> bool:
        """Create the database if it is missing. False while the server does not answer."""
        try:
            connection = psycopg.connect(
                host=str(self.home.socket),
                port=SOCKET_PORT,
                user=OWNER_ROLE,
                dbname="postgres",
                autocommit=True,
            )
        except psycopg.OperationalError:
            return False
        with connection:
            found = connection.execute(
                "SELECT 1 FROM pg_database WHERE datname = %s", [DATABASE_NAME]
            )
            if not found.fetchone():
                name = sql.Identifier(DATABASE_NAME)
                connection.execute(sql.SQL("CREATE DATABASE {}").format(name))
        return True

    def _last_complaint(self) -> str:
        log = self.home.postgres_log
        return f"{_complaint(log.read_text(errors='replace'))} (see {log})."


def _complaint(output: str) -> str:
    lines = output.strip().splitlines() or ["it gave no reason"]
    grave = [line for line in lines[-10:] if any(w in line for w in ("FATAL", "PANIC", "error"))]
    return (grave or lines)[-1]


def _make_private(folder: Path) -> None:
    """Create a folder for this user alone. In /tmp, somebody else may have got there first."""
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode):
        raise StartError(f"{folder} is not this user's own folder: run as its owner.")
    folder.chmod(0o700)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _wait_for_lock(folder: Path, descriptor: int) -> None:
    deadline = time.monotonic() + PREVIOUS_SERVER_WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(0.05)
    raise StartError(f"An earlier PostgreSQL still uses {folder}: stop it and try again.")
