"""Run the `memorysite` command as a user does: in its own process, on its own home and port."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from memorysite import config
from memorysite.runtime import roster
from memorysite.runtime.home import Home

COMMAND = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
# Not an expectation of speed: it only turns a hang into a failure.
PATIENCE_SECONDS = 180


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, *, pause=0.05):
    """Wait until the condition gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Installation:
    """A home and its settings. The embedder is `fast` unless given, so nothing is downloaded."""

    def __init__(self, home, **variables):
        self.home = Home(Path(home))
        ours = {*config.variables(), "DJANGO_SETTINGS_MODULE", "PYTHONUNBUFFERED"}
        self.environment = {
            **{name: value for name, value in os.environ.items() if name not in ours},
            "MEMORYSITE_HOME": str(home),
            "MEMORYSITE_PORT": str(free_port()),
            "MEMORYSITE_EMBEDDER": "fast",
            **variables,
        }
        self.port = int(self.environment["MEMORYSITE_PORT"])
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *arguments, **variables):
        return subprocess.run(
            [*COMMAND, *arguments],
            env=self.environment | variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    def command(self, *arguments):
        """What a management command prints with --json."""
        result = self.run(*arguments, "--json")
        assert result.returncode == 0, result.stdout + result.stderr
        return json.loads(result.stdout)

    def up(self, **variables):
        """Run `memorysite up`, from when it says that it is ready."""
        return self.launch([*COMMAND, "up"], self.environment | variables)

    @contextmanager
    def launch(self, command, environment):
        log = self.home.path.with_name(f"{self.home.path.name}-{time.monotonic_ns()}.log")
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        service = Service(self, process, log)
        try:
            eventually(lambda: "is ready at" in service.output or process.poll() is not None)
            assert process.poll() is None, service.output
            yield service
        finally:
            service.stop()


@dataclass
class Service:
    installation: Installation
    process: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text()

    def printed(self, label):
        """A value from the first start's welcome, such as "API key"."""
        return re.search(rf"^ +{label}: +(\S+)$", self.output, re.MULTILINE)[1]

    def client(self, key=None):
        return httpx.Client(
            base_url=self.installation.url,
            headers={"Authorization": f"Bearer {key or self.printed('API key')}"},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )

    def pids(self):
        return roster.read(self.installation.home).pids

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()


def sentence(result):
    """What a failed command said, which has to be a single line."""
    assert result.returncode == 1, result.stdout + result.stderr
    lines = result.stderr.splitlines()
    assert len(lines) == 1, result.stderr
    return lines[0]
