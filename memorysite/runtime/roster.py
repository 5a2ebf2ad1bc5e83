"""What `up` is running, written down in the home for `doctor` and for operators."""

import json
from contextlib import suppress
from dataclasses import dataclass

import psutil

from memorysite.runtime.home import Home, write_private


@dataclass(frozen=True)
class Roster:
    url: str
    pids: dict[str, int]
    mcp_origin: str | None
    secret_mark: str | None


def write(home: Home, roster: Roster) -> None:
    # The start time tells a process from a later one that was given the same id.
    processes = {name: {"pid": pid, "started": _started(pid)} for name, pid in roster.pids.items()}
    record = {
        "url": roster.url,
        "mcp_origin": roster.mcp_origin,
        "secret_mark": roster.secret_mark,
        "processes": processes,
    }
    with suppress(OSError):  # a full disk must not stop the service
        write_private(home.processes, json.dumps(record, indent=2))


def read(home: Home) -> Roster | None:
    """The processes that are still alive, or None if `up` is not among them."""
    try:
        record = json.loads(home.processes.read_text())
    except (OSError, ValueError):
        return None
    alive = {
        name: process["pid"]
        for name, process in record["processes"].items()
        if process["started"] and process["started"] == _started(process["pid"])
    }
    if "up" not in alive:
        return None
    return Roster(record["url"], alive, record.get("mcp_origin"), record.get("secret_mark"))


def _started(pid: int) -> float | None:
    """Seconds from boot, which a change of the clock does not move."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return round(process.create_time() - psutil.boot_time(), 2)
    return None
