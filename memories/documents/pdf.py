"""PDF: the text of its pages, or the reason that it has none."""

from memories.documents import pdf_layout, pdf_lines, refusals
from memories.documents.blocks import Reading
from memories.documents.pdf_page import without_running_lines

# A scanner's stamp or a page number is shorter than this.
_STAMP_CHARACTERS = 60


def read(data: bytes) -> Reading:
    pages = pdf_lines.pages_of(data)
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
