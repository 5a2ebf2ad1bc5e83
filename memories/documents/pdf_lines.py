"""A program that reads a PDF from standard input, and prints its lines as JSON.

PDFium is not thread-safe, and a file can crash it, stall it or make it take all memory. In a
process of its own that costs one document, and not the worker with every tenant's jobs.
Its arguments are the most pages and the most characters to accept.
"""

import ctypes
import json
import math
import resource
import sys
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

MEMORY_BYTES = 2 * 1024**3
# From the start of one character to the start of the next, in units of the font's size.
COLUMN_GAP = 2.3
# PDFium puts this for a hyphen that ends a line, and leaves the line break out.
_END_HYPHEN = 2
_BOLD_WEIGHT = 600

Character = tuple[int, str]


def main(most_pages: int, most_characters: int) -> dict[str, object]:
    try:
        document = pdfium.PdfDocument(sys.stdin.buffer.read())
        if len(document) > most_pages:
            return {"fault": "pages"}
        pages, characters = [], 0
        for number in range(len(document)):
            with closing(document[number]) as page, closing(page.get_textpage()) as text:
                characters += text.count_chars()
                if characters > most_characters:
                    return {"fault": "characters"}
                pages.append(_page(page, text))
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"fault": "encrypted" if is_locked else "corrupt"}
    return {"pages": pages}


def _page(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> dict[str, object]:
    left, bottom, right, top = page.get_bbox()
    pictured = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        x0, y0, x1, y1 = image.get_bounds()
        pictured += (x1 - x0) * (y1 - y0)
    return {
        "lines": [_line(text.raw, characters, bottom, top) for characters in _lines(text)],
        "is_blank": raw.FPDFPage_CountObjects(page) == 0,
        "is_pictured": pictured > (right - left) * (top - bottom) / 2,
    }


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


def _line(handle: object, words: list[list[Character]], bottom: float, top: float) -> object:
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
    return {
        "cells": [_paired(" ".join(cell)) for cell in cells],
        "size": round(abs(size), 1),
        "is_bold": all(_is_bold(handle, word[0][0]) for word in (words[0], words[-1])),
        "left": place(words[0][0][0])[0],
        "right": end,
        "baseline": baseline,
        "height": (baseline - bottom) / (top - bottom or 1),
    }


def _is_bold(handle: object, index: int) -> bool:
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    return (
        b"bold" in name.value.lower() or raw.FPDFText_GetFontWeight(handle, index) >= _BOLD_WEIGHT
    )


def _paired(text: str) -> str:
    """A character beyond the basic plane arrives as two surrogates. A lone one is dropped."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


if __name__ == "__main__":
    with suppress(ValueError, OSError):  # macOS does not take this limit
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    json.dump(main(*map(int, sys.argv[1:])), sys.stdout)
