"""When two texts are the same memory."""

import hashlib
import re
import unicodedata
from datetime import date

# Only these get compatibility folding. Applied to all, it would make 10² the same as 102.
_WIDTH_VARIANTS = re.compile("[\uff00-\uffef]+")
_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"", "\u200b\u2060\ufeff\u00ad")
_FINAL_STOPS = ".!。 "


def normalise(text: str) -> str:
    """Drop case, spacing, typography and a final stop. Accents stay: they change words."""
    text = _WIDTH_VARIANTS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    text = unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY).casefold())
    text = " ".join(text.split())
    return text.rstrip(_FINAL_STOPS) or text


def fingerprint(text: str, day: date | None = None) -> str:
    """Events pass their day, since the same thing can happen again."""
    return hashlib.sha256(f"{day or ''}\n{normalise(text)}".encode()).hexdigest()[:32]
