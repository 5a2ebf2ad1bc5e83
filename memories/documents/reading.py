"""One way in to the readers. Jobs come through `confinement`."""

from dataclasses import replace
from importlib import import_module

from memories.documents import refusals
from memories.documents.blocks import Reading, clean
from memories.documents.formats import Format

# Imported on first use, so that a process loads only the parser that it needs.
_READERS = {
    Format.TEXT: "plain",
    Format.MARKDOWN: "markdown",
    Format.HTML: "html",
    Format.PDF: "pdf",
    Format.DOCX: "docx",
}


def read(data: bytes, format: Format) -> Reading:
    """At least one block, all fit to store. Otherwise `Invalid` or `TooLarge` says why not."""
    reading: Reading = import_module(f"{__package__}.{_READERS[format]}").read(data)
    refusals.check_length(sum(len(block.text) for block in reading.blocks))
    cleaned = (replace(block, text=clean(block.text).rstrip()) for block in reading.blocks)
    blocks = [block for block in cleaned if block.text]
    if not blocks:
        raise refusals.empty()
    return replace(reading, blocks=blocks)
