"""The lines of a PDF's pages, and which of them are only its headers and footers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memories.documents.blocks import CELL_SEPARATOR

# As a share of the page's height.
_MARGIN = 0.1
_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|página|pagina|p\.|стр\.?) ?\d+(?: ?(?:of|von|de|/) ?\d+)?|第 ?\d+ ?[页頁]"
    r"|(?:^|[|·•–—-] )\d{1,4}(?: ?(?:of|/) ?\d+)?(?:$| [|·•–—-])|^[ivx]{1,5}$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    cells: list[str]  # more than one where wide gaps divide it
    size: float
    is_bold: bool
    left: float
    right: float
    baseline: float
    height: float  # 0 at the foot of the page, 1 at its top

    @cached_property
    def text(self) -> str:
        return CELL_SEPARATOR.join(self.cells)


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    is_blank: bool
    is_pictured: bool  # images cover most of it

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def without_running_lines(pages: Sequence[Page]) -> list[Page]:
    """Drop page numbers, and keep only one copy of a line that recurs in the margins."""
    counts = Counter(key for page in pages for key in set(map(_margin_key, page.lines)))
    # A third, since a book's left and right pages have different headers.
    often = max(2, len(pages) / 3)
    running = {key for key, count in counts.items() if key and count >= (often if key[0] else 2)}
    lines = (line for page in pages for line in page.lines)
    said = {"", *(line.text for line in lines if _margin_key(line) not in running)}
    result = []
    for page in pages:
        kept = []
        for line in page.lines:
            key = _margin_key(line)
            if key is None or key not in running or key[0] not in said:
                kept.append(line)
            if key and key in running:
                said.add(key[0])
        result.append(replace(page, lines=kept))
    return result


def _margin_key(line: Line) -> tuple[str, int] | None:
    """What a header says, less its page number, and where it stands."""
    if _MARGIN < line.height < 1 - _MARGIN:
        return None
    return _PAGE_NUMBER.sub("", line.text).strip(), round(line.baseline)
