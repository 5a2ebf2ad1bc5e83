"""Start child processes, restart those that end, and stop them in order."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from memorysite.runtime import signals
from memorysite.runtime.errors import StartError
from memorysite.runtime.guard import Guard

FIRST_DELAY_SECONDS = 0.5
LONGEST_DELAY_SECONDS = 15.0
# A child that ran this long was healthy, so its end starts a new series of delays.
HEALTHY_AFTER_SECONDS = 10.0


@dataclass(frozen=True)
class Program:
    name: str
    # Must start a new session, so that the child and its own children form one process group.
    launch: Callable[[], subprocess.Popen[bytes]]
    stop_signal: signal.Signals = signal.SIGTERM
    orphan_signal: signal.Signals = signal.SIGKILL
    grace_seconds: float = 15.0
    # For a program that the others need while they finish their work.
    stops_last: bool = False


@dataclass
class _Child:
    program: Program
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0.0
    restart_at: float = 0.0
    delay: float = 0.0


def next_delay(previous: float, lifetime: float) -> float:
    if lifetime >= HEALTHY_AFTER_SECONDS:
        return FIRST_DELAY_SECONDS
    return min(max(previous * 2, FIRST_DELAY_SECONDS), LONGEST_DELAY_SECONDS)


class Supervisor:
    """A context manager. No child outlives it, even if this process is killed."""

    def __init__(self) -> None:
        self._children: list[_Child] = []
        self._guard = Guard()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with signals.postponed():
            self._stop([child for child in self._children if not child.program.stops_last])
            self._stop(self._children)
            self._guard.close()

    def start(self, program: Program) -> None:
        child = _Child(program)
        self._children.append(child)
        self._launch(child)

    def pids(self) -> dict[str, int]:
        return {child.program.name: child.process.pid for child in self._children if child.process}

    def ended(self) -> list[str]:
        """The names of the programs that are not running."""
        return [
            child.program.name
            for child in self._children
            if child.process is None or child.process.poll() is not None
        ]

    def tend(self) -> None:
        """Notice the children that ended, and restart those that have waited long enough."""
        self._guard.revive()
        for child in self._children:
            if child.process is None:
                if time.monotonic() >= child.restart_at:
                    self._relaunch(child)
            elif (status := child.process.poll()) is not None:
                self._bury(child)
                how = f"signal {-status}" if status < 0 else f"status {status}"
                self._schedule(child, f"ended with {how}")

    def _launch(self, child: _Child) -> None:
        with signals.postponed():
            child.started_at = time.monotonic()
            child.process = child.program.launch()
            self._brief_guard()

    def _relaunch(self, child: _Child) -> None:
        try:
            self._launch(child)
        except (OSError, StartError) as error:
            self._schedule(child, f"could not start ({error})")

    def _schedule(self, child: _Child, event: str) -> None:
        now = time.monotonic()
        child.delay = next_delay(child.delay, now - child.started_at)
        child.restart_at = now + child.delay
        # A full disk or a closed pipe must not end the supervision.
        with suppress(OSError):
            print(
                f"The {child.program.name} process {event}; restarting it in {child.delay:g} s.",
                file=sys.stderr,
                flush=True,
            )

    def _stop(self, children: list[_Child]) -> None:
        asked_at = time.monotonic()
        running = [(child, child.process) for child in children if child.process]
        for child, process in running:
            process.send_signal(child.program.stop_signal)
        for child, process in running:
            with suppress(subprocess.TimeoutExpired):
                process.wait(asked_at + child.program.grace_seconds - time.monotonic())
            self._bury(child)

    def _bury(self, child: _Child) -> None:
        """Kill what is left of a child's group: a stray web worker would keep the port."""
        assert child.process is not None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.process.pid, signal.SIGKILL)
        child.process.wait()
        child.process = None
        self._brief_guard()

    def _brief_guard(self) -> None:
        self._guard.watch(
            {c.process.pid: c.program.orphan_signal for c in self._children if c.process}
        )
