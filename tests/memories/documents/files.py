"""Files for the tests to read, written by other libraries than those that read them."""

import io
import zipfile

import docx
from PIL import Image
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from memories.documents import reading
from memories.documents.chunks import chunks_of
from memories.documents.formats import identify

SCAN = "a page that is a picture"


def chunks(data, name=""):
    data = data.encode() if isinstance(data, str) else data
    return chunks_of(reading.read(data, identify(data, name)).blocks)


def sections(data, name=""):
    return [(chunk.heading, chunk.body) for chunk in chunks(data, name)]


def picture():
    buffer = io.BytesIO()
    Image.new("L", (40, 60), 200).save(buffer, "PNG")
    return buffer.getvalue()


def pdf(*pages, header=None, font="Helvetica", **options):
    """Each page is SCAN, or its lines. A line that starts with "# " is set large."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=A4, **options)
    for number, lines in enumerate(pages, 1):
        if lines == SCAN:
            canvas.drawImage(ImageReader(io.BytesIO(picture())), 0, 0, *A4)
            lines = []
        if header:
            canvas.setFont(font, 9)
            canvas.drawString(72, 810, header)
            canvas.drawString(280, 30, f"Page {number} of {len(pages)}")
        for row, line in enumerate(lines):
            canvas.setFont(font, 16 if line.startswith("# ") else 11)
            for column, cell in enumerate(line.removeprefix("# ").split("\t")):
                canvas.drawString(72 + 120 * column, 740 - 14 * row, cell)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def word(*paragraphs, build=None):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if build:
        build(document)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return buffer.getvalue()
