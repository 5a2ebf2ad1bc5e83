import io

import pytest

from tenants import limits
from tenants.errors import Invalid, TooLarge
from tests.memories.documents.files import SCAN, archive, chunks, pdf, picture, word

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
PICTURED = word(build=lambda document: document.add_picture(io.BytesIO(picture())))
FILES = {
    "scan.pdf": (pdf(SCAN, SCAN), "scanned"),
    "stamped.pdf": (pdf(SCAN, SCAN, header="Made with a scanner"), "scanned"),
    "scan.docx": (PICTURED, "scanned"),
    "locked.pdf": (pdf(["Hello"], encrypt="password"), "encrypted"),
    "locked.docx": (OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
    "cut.pdf": (pdf(["Hello"])[:300], "corrupt"),
    "cut.docx": (word("Hello")[:3000], "corrupt"),
    "bad.docx": (archive({"word/document.xml": "<a><b></a>"}), "corrupt"),
    "download.pdf": (b"<html>Not found</html>", "corrupt"),
    "deep.html": (b"<div>a" * 3000, "corrupt"),
    "nothing.txt": (b"", "empty"),
    "blank.txt": (" \r\n".encode("utf-16"), "empty"),
    "blank.pdf": (pdf([]), "empty"),
    "blank.docx": (word(), "empty"),
    "script.html": (b"<html><script>start()</script></html>", "empty"),
    "comment.html": (b"<!-- nothing -->", "empty"),
    "old.doc": (OLE, r"\.doc.*unsupported"),
    "letter.doc": (rb"{\rtf1 Hello}", "RTF.*unsupported"),
    "photo.txt": (picture(), "image.*unsupported"),
    "sheet.xlsx": (archive({"xl/workbook.xml": ""}), "Excel.*unsupported"),
    "noise.txt": (bytes(range(256)) * 8, "binary.*unsupported"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_cannot_be_read_is_told_why(name):
    data, reason = FILES[name]
    with pytest.raises(Invalid, match=reason):
        chunks(data, name)


@pytest.mark.parametrize(
    ("limit", "data", "unit"),
    [
        ("DOCUMENT_BYTES", b"Hello", "bytes"),
        ("DOCUMENT_UNPACKED_BYTES", word("Hello"), "bytes unpacked"),
        ("DOCUMENT_PAGES", pdf(["A"], ["B"], ["C"]), "pages"),
        ("DOCUMENT_CHARACTERS", pdf(["Hello"]), "characters"),
        ("DOCUMENT_CHARACTERS", word("Hello"), "characters"),
        ("DOCUMENT_CHARACTERS", b"Hello", "characters"),
        ("DOCUMENT_CHUNKS", b"## A\n## B\n## C", "chunks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_too_large_is_told_which_limit(monkeypatch, limit, data, unit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(TooLarge, match=rf"limit of 2 {unit}\."):
        chunks(data)
