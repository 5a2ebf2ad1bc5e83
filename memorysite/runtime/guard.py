"""End the children of a process that is killed before it can stop them."""

import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress

# Remembers the last line that it read, and acts on it when the pipe closes, which the kernel
# sees to however we die. A shell costs under a megabyte, and unlike Linux's parent-death
# signal it also reaches grandchildren.
SCRIPT = """
while read -r line; do orders=$line; done
for order in $orders; do kill -s "${order%:*}" -- "-${order#*:}"; done
"""


class Guard:
    def __init__(self) -> None:
        self._process = _spawn()
        self._orders = b"\n"

    def watch(self, groups: Mapping[int, signal.Signals]) -> None:
        """Name the process groups to end, each with its signal, in place of the earlier ones."""
        orders = (f"{how.name.removeprefix('SIG')}:{group}" for group, how in groups.items())
        self._orders = " ".join(orders).encode() + b"\n"
        self._send()

    def revive(self) -> None:
        if self._process.poll() is not None:
            self.close()
            self._process = _spawn()
            self._send()

    def close(self) -> None:
        self._process.communicate()

    def _send(self) -> None:
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):  # `revive` sends them again
            self._process.stdin.write(self._orders)


def _spawn() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", SCRIPT, "memorysite-guard"],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
