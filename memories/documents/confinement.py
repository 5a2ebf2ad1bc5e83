"""Reading a file in a process of its own, with a limit on time and on memory.

A small file can crash PDFium, which is not thread-safe either, and can stall any parser or make it
take all memory. That must cost one document, and not the worker with every tenant's jobs.
"""

import json
import logging
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from memories.documents import reading, refusals
from memories.documents.blocks import Block, Reading, Shape
from memories.documents.formats import Format
from tenants import limits
from tenants.errors import Invalid, TooLarge

logger = logging.getLogger(__name__)

_CRASHES = {-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGTRAP}
_REFUSALS = {each.__name__: each for each in (Invalid, TooLarge)}
_MEBIBYTE = 1024**2
# The worst notes that were tried within these took about a second.
_NOTE_BYTES, _NOTE_CELLS = 16 * 1024, 20_000


def read(data: bytes, format: Format) -> Reading:
    """As `reading.read`."""
    if _is_surely_cheap(data, format):
        return reading.read(data, format)
    answer = json.loads(_run(data, format))
    if "refusal" in answer:
        raise _REFUSALS[answer["refusal"]](answer["detail"], field=answer["field"])
    blocks = [Block(Shape[shape], *rest) for shape, *rest in answer["blocks"]]
    return Reading(blocks, answer["pages"], answer["pages_without_text"])


def _is_surely_cheap(data: bytes, format: Format) -> bool:
    """A process takes a tenth of a second to start, which would add up over a folder of notes."""
    if format == Format.MARKDOWN and len(data) <= _NOTE_BYTES:
        # A table's short rows are filled up, so it may have a cell for each bar and each line.
        return data.count(b"|") * len(data.splitlines()) <= _NOTE_CELLS
    return format == Format.TEXT  # its size bounds its cost


def _run(data: bytes, format: Format) -> bytes:
    seconds, mebibytes = limits.DOCUMENT_READING_SECONDS, limits.DOCUMENT_READING_MEBIBYTES
    try:
        done = subprocess.run(
            [sys.executable, "-m", __name__, format, str(seconds), str(mebibytes)],
            input=data,
            capture_output=True,
            timeout=seconds,
            cwd=Path(__file__).parents[2],  # so that it runs this very code
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # NumPy reserves memory for each core
        )
    except subprocess.TimeoutExpired:
        raise refusals.too_large(seconds, "seconds of reading") from None
    if done.returncode in _CRASHES:
        logger.warning("The %s reader crashed on a file, with signal %d", format, -done.returncode)
        raise refusals.corrupt(f"{format.name} file")
    if done.returncode:
        # Stopped from outside, or broken: neither is the file's fault, so the job tries again.
        detail = done.stderr.decode(errors="replace")[-2000:]
        raise RuntimeError(f"The {format} reader ended with status {done.returncode}.\n{detail}")
    return done.stdout


def _answer(format: Format, seconds: int, mebibytes: int) -> dict[str, Any]:
    # The limit on the processor's time ends a reader that has outlived its worker.
    caps = {resource.RLIMIT_AS: mebibytes * _MEBIBYTE, resource.RLIMIT_CPU: 2 * seconds}
    for kind, cap in caps.items():
        with suppress(ValueError, OSError):  # macOS takes no limit on memory
            resource.setrlimit(kind, (cap, cap))
    try:
        with suppress(MemoryError):
            found = reading.read(sys.stdin.buffer.read(), format)
            blocks = [(each.shape.name, each.text, each.level, each.page) for each in found.blocks]
            pages = {"pages": found.pages, "pages_without_text": found.pages_without_text}
            return {"blocks": blocks, **pages}
        raise refusals.too_large(mebibytes, "MiB of memory to read it")
    except (Invalid, TooLarge) as refusal:
        return {"refusal": type(refusal).__name__, "detail": refusal.detail, "field": refusal.field}


if __name__ == "__main__":
    print(json.dumps(_answer(Format(sys.argv[1]), *map(int, sys.argv[2:]))))
