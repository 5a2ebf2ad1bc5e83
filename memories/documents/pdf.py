"""PDF: its lines come from another process, and are put back together here."""

import logging
import signal
import subprocess
import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from memories.documents import pdf_layout, refusals
from memories.documents.blocks import Reading
from memories.documents.pdf_page import Page, without_running_lines
from tenants import limits

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 120
# A scanner's stamp or a page number is shorter than this.
_STAMP_CHARACTERS = 60
_PROGRAM = Path(__file__).with_name("pdf_lines.py")
_CRASHES = {-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGTRAP}


class _Output(BaseModel):
    fault: Literal["encrypted", "corrupt", "pages", "characters"] | None = None
    pages: list[Page] = []


def read(data: bytes) -> Reading:
    pages = _pages(data)
    if all(page.is_blank for page in pages):
        raise refusals.empty()
    pages = without_running_lines(pages)
    unread = [
        number
        for number, page in enumerate(pages, 1)
        if not page.lines or (page.is_pictured and len(page.text) < _STAMP_CHARACTERS)
    ]
    distinct_text = "".join({page.text for page in pages})
    if len(unread) == len(pages) and len(distinct_text) < _STAMP_CHARACTERS:
        raise refusals.scanned()
    return Reading(pdf_layout.blocks_of(pages), len(pages), unread)


def _pages(data: bytes) -> list[Page]:
    most = (limits.DOCUMENT_PAGES, limits.DOCUMENT_CHARACTERS)
    # -P keeps this folder off the path, where html.py would hide the standard library's.
    command = [sys.executable, "-P", str(_PROGRAM), *map(str, most)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise refusals.too_large(TIMEOUT_SECONDS, "seconds of reading") from None
    if done.returncode in _CRASHES:
        logger.warning("The PDF reader crashed on a file, with signal %d", -done.returncode)
        raise refusals.corrupt("PDF file")
    if done.returncode:
        # Stopped from outside, or broken: neither is the file's fault, so the job tries again.
        detail = done.stderr.decode(errors="replace")[-2000:]
        raise RuntimeError(f"The PDF reader ended with status {done.returncode}.\n{detail}")
    output = _Output.model_validate_json(done.stdout)
    match output.fault:
        case "encrypted":
            raise refusals.encrypted()
        case "corrupt":
            raise refusals.corrupt("PDF file")
        case "pages":
            raise refusals.too_large(limits.DOCUMENT_PAGES, "pages")
        case "characters":
            raise refusals.too_large(limits.DOCUMENT_CHARACTERS, "characters")
    return output.pages
