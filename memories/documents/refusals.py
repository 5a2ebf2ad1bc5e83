"""Why a file cannot be read, in words for the person who uploaded it."""

from tenants import limits
from tenants.errors import Invalid, TooLarge

_FIELD = "file"


def empty() -> Invalid:
    return Invalid("Is empty: it holds no text.", field=_FIELD)


def scanned() -> Invalid:
    return Invalid(
        "Is scanned: its pages are images, with no text. Run OCR on it, and upload the result.",
        field=_FIELD,
    )


def encrypted() -> Invalid:
    return Invalid("Is encrypted. Remove its password, and upload it again.", field=_FIELD)


def corrupt(kind: str) -> Invalid:
    return Invalid(
        f"Is corrupt or cut off: it is not a readable {kind}. Save or export it again.",
        field=_FIELD,
    )


def unsupported(what: str, remedy: str = "Upload text, Markdown, HTML, PDF or DOCX.") -> Invalid:
    return Invalid(f"Is {what}, an unsupported type. {remedy}", field=_FIELD)


def too_large(limit: int, unit: str) -> TooLarge:
    return TooLarge(f"Is too large: over the limit of {limit:,} {unit}. Split it.", field=_FIELD)


def check_length(characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise too_large(limits.DOCUMENT_CHARACTERS, "characters")


def check_elements(markup: bytes) -> None:
    """Before parsing: as a tree, HTML or XML can take sixty times its size."""
    if markup.count(b"<") - markup.count(b"</") > limits.DOCUMENT_ELEMENTS:
        raise too_large(limits.DOCUMENT_ELEMENTS, "elements")
