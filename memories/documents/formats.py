"""Telling what a file is, from its content and its name. Cheap enough for a request."""

import io
import re
import zipfile
from enum import StrEnum
from pathlib import PurePosixPath

from memories.documents import refusals
from memories.documents.blocks import clean
from memories.documents.decoding import decode, is_binary
from tenants import limits


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    HTML = "html"
    PDF = "pdf"
    DOCX = "docx"


_HEAD_BYTES = 64 * 1024
_BY_SUFFIX = {
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mdx"], Format.MARKDOWN),
    **dict.fromkeys([".html", ".htm", ".xhtml"], Format.HTML),
    ".pdf": Format.PDF,
    ".docx": Format.DOCX,
}
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-\d")
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}"
    rb"|....ftyp(?:hei|avif|mif1)",
    re.DOTALL,
)
_ARCHIVES = {
    "xl": "an Excel workbook",
    "ppt": "a PowerPoint presentation",
    "content.xml": "an OpenDocument file",
}
_PROLOGUE = r"\s*+(?:<\?xml[^>]*>\s*+|<!--.*?-->\s*+)*+"
_HTML_PAGE = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_HTML_FRAGMENT = re.compile(
    rf"{_PROLOGUE}<(?:h[1-6]|p|div|table|ul|ol|article|section|meta|title)[\s>]", re.I | re.S
)
_MARKDOWN = re.compile(r"(?:\A\n?|\n\n)#{1,6} \S.*\n\n|^#{2,6} \S|^```|^\| ?:?-{3,}", re.M)
_SAVE_AS = "Save it as DOCX or PDF."


def identify(data: bytes, *names: str) -> Format:
    """Content decides where it can, and then the first name with a known suffix."""
    if len(data) > limits.DOCUMENT_BYTES:
        raise refusals.too_large(limits.DOCUMENT_BYTES, "bytes")
    suffixes = (PurePosixPath(name).suffix.lower() for name in names)
    named = next(filter(None, map(_BY_SUFFIX.get, suffixes)), None)
    if _PDF.match(data) or (named == Format.PDF and b"%PDF-" in data[:1024]):
        return Format.PDF
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _check_is_docx(data)
        return Format.DOCX
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise refusals.encrypted()
        raise refusals.unsupported("an old Office file (.doc, .xls or .ppt)", _SAVE_AS)
    if _IMAGE.match(data):
        raise refusals.unsupported("an image", "Run OCR on it, and upload the text.")
    return _text_format(data, named)


def _check_is_docx(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise refusals.corrupt("DOCX file") from None
    if any(member.flag_bits & 1 for member in members):
        raise refusals.encrypted()
    outermost = {member.filename.partition("/")[0] for member in members}
    if "word" not in outermost:
        kinds = (what for name, what in _ARCHIVES.items() if name in outermost)
        raise refusals.unsupported(next(kinds, "a ZIP archive"))
    # Pictures are never unpacked, and zipfile unpacks no more than a member declares.
    markup = sum(each.file_size for each in members if each.filename.endswith((".xml", ".rels")))
    if markup > limits.DOCUMENT_UNPACKED_BYTES:
        raise refusals.too_large(limits.DOCUMENT_UNPACKED_BYTES, "bytes unpacked")


def _text_format(data: bytes, named: Format | None) -> Format:
    raw = decode(data[:_HEAD_BYTES])
    head = clean(raw)
    if not head.strip() and len(data) <= _HEAD_BYTES:
        raise refusals.empty()
    if head.startswith("{\\rtf"):
        raise refusals.unsupported("an RTF file", _SAVE_AS)
    if named in (Format.PDF, Format.DOCX):
        # Often the error page of a download that failed, which is not worth remembering.
        raise refusals.corrupt(f"{named.name} file")
    if is_binary(raw):
        raise refusals.unsupported("a binary file")
    if _HTML_PAGE.match(head):
        return Format.HTML
    if named:
        return named
    if _MARKDOWN.search(head):
        return Format.MARKDOWN
    return Format.HTML if _HTML_FRAGMENT.match(head) else Format.TEXT
