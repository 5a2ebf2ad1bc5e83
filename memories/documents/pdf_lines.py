"""The lines of a PDF, from the characters that PDFium finds on its pages."""

import ctypes
import math
import re
import sys
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from memories.documents import refusals
from memories.documents.blocks import clean, one_line
from memories.documents.pdf_page import Line, Page
from tenants import limits

# From the start of one character to the start of the next, in units of the font's size.
COLUMN_GAP = 2.3
# PDFium puts this for a hyphen that ends a line, and leaves the line break out.
_END_HYPHEN = 2
_BOLD_WEIGHT = 600
# Word's bullets are private characters of the Symbol and Wingdings fonts.
_PRIVATE_BULLET = re.compile("^[\x7f\uf0a7\uf0b7\uf0d8\uf0fc]")
_DOT_LEADER = re.compile(r"(?: ?\.){5,} ?(?=\w)")
# A tab follows the mark of a list item or the number of a section, and makes no table of it.
_LONE_MARK = re.compile(r"\W|\(?\w{1,3}[.)]|\d+(?:\.\d+)+\.?")

Character = tuple[int, str]


def pages_of(data: bytes) -> list[Page]:
    pages, characters = [], 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > limits.DOCUMENT_PAGES:
                raise refusals.too_large(limits.DOCUMENT_PAGES, "pages")
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    refusals.check_length(characters)
                    pages.append(_page(page, text))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise (refusals.encrypted() if is_locked else refusals.corrupt("PDF file")) from None
    return pages


def _page(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Page:
    left, bottom, right, top = page.get_bbox()
    pictured = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        x0, y0, x1, y1 = image.get_bounds()
        pictured += (x1 - x0) * (y1 - y0)
    lines = (_line(text.raw, words, bottom, top) for words in _lines(text))
    return Page(
        lines=[line for line in lines if line.cells],
        is_blank=raw.FPDFPage_CountObjects(page) == 0,
        is_pictured=pictured > (right - left) * (top - bottom) / 2,
    )


def _lines(text: pdfium.PdfTextPage) -> Iterator[list[list[Character]]]:
    """Each line as its words, and each word as its characters with their indexes."""
    words: list[list[Character]] = [[]]
    count = text.count_chars()
    for index in range(count):
        code = raw.FPDFText_GetUnicode(text.raw, index)
        is_hyphen = code == _END_HYPHEN and raw.FPDFText_IsHyphen(text.raw, index) == 1
        character = "-" if is_hyphen else chr(code) if code <= sys.maxunicode else " "
        if character.isspace():
            words.append([])
        else:
            words[-1].append((index, character))
        if is_hyphen or character == "\n" or index == count - 1:
            if line := [word for word in words if word]:
                yield line
            words = [[]]


def _line(handle: object, words: list[list[Character]], bottom: float, top: float) -> Line:
    # Not the first character or the last, which may be a bullet or a footnote's mark.
    typical = max(words, key=len)[0][0]
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, typical, matrix)
    size = raw.FPDFText_GetFontSize(handle, typical) * math.hypot(matrix.c, matrix.d) or 1.0
    angle = math.atan2(matrix.b, matrix.a)

    def place(index: int) -> tuple[float, float]:
        """Along the line, and up from it, whichever way the text is turned."""
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        cos, sin = math.cos(angle), math.sin(angle)
        return x.value * cos + y.value * sin, y.value * cos - x.value * sin

    cells: list[list[str]] = []
    end = -math.inf
    for word in words:
        if abs(place(word[0][0])[0] - end) > COLUMN_GAP * abs(size):
            cells.append([])
        cells[-1].append("".join(character for _, character in word))
        end = place(word[-1][0])[0]
    baseline = place(typical)[1]
    return Line(
        cells=_tidied([_paired(" ".join(cell)) for cell in cells]),
        size=round(abs(size), 1),
        is_bold=all(_is_bold(handle, word[0][0]) for word in (words[0], words[-1])),
        left=place(words[0][0][0])[0],
        right=end,
        baseline=baseline,
        height=(baseline - bottom) / (top - bottom or 1),
    )


def _tidied(cells: list[str]) -> list[str]:
    cleaned = (one_line(clean(_PRIVATE_BULLET.sub("•", cell))) for cell in cells)
    cells = [part for cell in cleaned for part in _DOT_LEADER.split(cell) if part]
    return [" ".join(cells)] if len(cells) == 2 and _LONE_MARK.fullmatch(cells[0]) else cells


def _is_bold(handle: object, index: int) -> bool:
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return (
        b"bold" in name.value.lower() or raw.FPDFText_GetFontWeight(handle, index) >= _BOLD_WEIGHT
    )


def _paired(text: str) -> str:
    """A character beyond the basic plane arrives as two surrogates. A lone one is dropped."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
