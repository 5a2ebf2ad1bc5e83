"""Start and stop a service on this machine, from a program that only wants to use one."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sysconfig
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import httpx

from memorysite_client.errors import NotStarted
from memorysite_client.locate import HOME_VARIABLE, LOCAL_FILE, Address, local_home, read_local

# A first start fetches models, and perhaps PostgreSQL.
START_SECONDS = 600.0
POLL_SECONDS = 0.1
PROBE_SECONDS = 5.0
LOG_FILE = "up.log"
# Held by whoever is starting the service, and then by that service. It holds the service's pid.
_STARTED_LOCK = "started.lock"
# Held by any `memorysite up`, whoever started it.
_UP_LOCK = "up.lock"
# In a program that uses the SDK these name that program's own stores, which we must not write to.
_NOT_OURS = ("DATABASE_URL", "REDIS_URL", "OPENSEARCH_URL", "NEO4J_URL")


def start(*, timeout: float = START_SECONDS) -> Address:
    """The local service's address, once it is ready. If none runs, start one that outlives us."""
    home = local_home()
    deadline = time.monotonic() + timeout
    has_launched = False
    while not (address := _ready(home)):
        with _lock_if_free(home, _STARTED_LOCK) as lock:
            if lock and not _is_held(home, _UP_LOCK):
                if has_launched:
                    raise NotStarted(f"`memorysite up` ended: {_last_words(home)}")
                _launch(home, lock)
                has_launched = True
        if time.monotonic() > deadline:
            raise NotStarted(
                f"The service in {home} was not ready after {timeout:g} s, and is left running. "
                "`memorysite doctor` may say why."
            )
        time.sleep(POLL_SECONDS)
    return address


def stop(*, timeout: float = 60) -> bool:
    """Stop the service that `start` started, and say whether one ran. Any other is left alone."""
    home = local_home()
    path = home / _STARTED_LOCK
    deadline = time.monotonic() + timeout
    was_running = False
    while path.exists() and _is_held(home, _STARTED_LOCK):
        if not was_running and (pid := path.read_text()):
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGTERM)
            was_running = True
        if time.monotonic() > deadline:
            raise TimeoutError(f"The service in {home} was still running after {timeout:g} s.")
        time.sleep(POLL_SECONDS)
    return was_running


def _ready(home: Path) -> Address | None:
    try:
        # `up` writes this once it serves. Without it, another home's service could answer.
        running = json.loads((home / "processes.json").read_bytes())
        os.kill(running["processes"]["up"]["pid"], 0)
        probe = httpx.get(f"{running['url']}/readyz", timeout=PROBE_SECONDS, trust_env=False)
    except (OSError, ValueError, LookupError, TypeError, httpx.RequestError):
        return None
    if not probe.is_success:
        return None
    if address := read_local(home):
        return address
    raise NotStarted(f"The service runs, but {home / LOCAL_FILE} is missing. Restart it.")


@contextmanager
def _lock_if_free(home: Path, name: str) -> Iterator[TextIO | None]:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = (home / name).open("a")
    except OSError as error:
        raise NotStarted(
            f"Cannot write to {home} ({error.strerror}): set {HOME_VARIABLE} to a folder of yours."
        ) from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            is_ours = False
        else:
            is_ours = True
            file.truncate(0)  # the pid of a service that has ended
        yield file if is_ours else None


def _is_held(home: Path, name: str) -> bool:
    with _lock_if_free(home, name) as lock:
        return lock is None


def _launch(home: Path, lock: TextIO) -> None:
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    command = shutil.which("memorysite", path=os.pathsep.join(folders))
    if command is None:
        raise NotStarted(
            "No service runs here, and the `memorysite` command is not installed. "
            "Install the server package, or give the client the address of a service."
        )
    # The service reads its variables in any case.
    inherited = {name: value for name, value in os.environ.items() if name.upper() not in _NOT_OURS}
    with open(home / LOG_FILE, "wb", opener=lambda name, how: os.open(name, how, 0o600)) as log:
        try:
            process = subprocess.Popen(
                [command, "up", "--hold-credentials"],
                env=inherited | {HOME_VARIABLE: str(home)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                start_new_session=True,
            )
        except OSError as error:
            raise NotStarted(f"{command} cannot be run: {error.strerror}.") from None
    lock.write(str(process.pid))
    threading.Thread(target=process.wait, name="memorysite-reaper", daemon=True).start()


def _last_words(home: Path) -> str:
    lines = (home / LOG_FILE).read_text(errors="replace").strip().splitlines()
    return f"{lines[-1] if lines else 'It said nothing.'} Its output is in {home / LOG_FILE}."
