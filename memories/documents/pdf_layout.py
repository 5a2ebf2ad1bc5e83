"""Finding headings, paragraphs, lists and tables in a PDF, which knows only where lines stand."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

from memories.documents.blocks import Block, Shape
from memories.documents.pdf_page import Line, Page
from memories.documents.wrapping import LIST_MARK, Unwrapper
from memories.text.sentences import sentence_ends

# Judgements, not fits.
HEADING_SIZE = 1.12  # of the body's
HEADING_CHARACTERS = 120
PARAGRAPH_GAP = 1.25  # of the usual distance between lines
FULL_LINE = 0.75  # of the widest on its page
LONGEST_CARRY = 400  # characters that may move back a page to finish their sentence

_FINISHED = re.compile(r"""[.!?:。！？]["'”’)」]*$""")


@dataclass(frozen=True)
class _Body:
    """How the document sets its ordinary text."""

    size: float
    is_bold: bool
    leading: float  # in units of the size

    @classmethod
    def of(cls, pages: Sequence[Page]) -> "_Body":
        amounts: Counter[tuple[float, bool]] = Counter()
        for page in pages:
            for line in page.lines:
                amounts[line.size, line.is_bold] += len(line.text)
        [((size, is_bold), _)] = amounts.most_common(1)
        drops = [
            drop
            for page in pages
            for above, line in pairwise(page.lines)
            if line.size == above.size == size and (drop := _drop(above, line)) > 0.5
        ]
        return cls(size, is_bold, median_low(drops) if drops else 1.2)

    def shape_of(self, line: Line) -> Shape:
        is_larger = line.size >= self.size * HEADING_SIZE
        if len(line.cells) > 1 and not (is_larger and line.cells[0].isdigit()):
            return Shape.TABLE
        is_bolder = line.is_bold and not self.is_bold and line.size >= self.size
        stands_out = is_larger or (is_bolder and not line.text.endswith((".", ",", "。")))
        if stands_out and len(line.text) <= HEADING_CHARACTERS and re.search(r"\w\w", line.text):
            return Shape.HEADING
        return Shape.ITEM if LIST_MARK.match(line.text) else Shape.PARAGRAPH


def blocks_of(pages: Sequence[Page]) -> list[Block]:
    body = _Body.of(pages)
    lines = [line for page in pages for line in page.lines]
    unwrapper = Unwrapper("\n".join(line.text for line in lines))
    sizes = {round(line.size) for line in lines if body.shape_of(line) == Shape.HEADING}
    levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 1)}
    blocks: list[Block] = []
    for number, page in enumerate(pages, 1):
        on_page = []
        for shape, run in _runs(page.lines, body):
            if shape == Shape.TABLE:
                text = "\n".join(line.text for line in run)
            else:
                text = unwrapper.join(" ".join(line.cells) for line in run)
            level = levels[round(run[0].size)] if shape == Shape.HEADING else 0
            on_page.append(Block(shape, text, level, number))
        if blocks and on_page and blocks[-1].page == number - 1:
            blocks[-1], on_page[0] = _finish_sentence(blocks[-1], on_page[0], unwrapper)
        blocks += [block for block in on_page if block.text]
    return blocks


def _runs(lines: Sequence[Line], body: _Body) -> list[tuple[Shape, list[Line]]]:
    """Lines that make one block."""
    widest = max((abs(line.right - line.left) for line in lines), default=0.0)
    runs: list[tuple[Shape, list[Line]]] = []
    for line in lines:
        shape = body.shape_of(line)
        if runs and _continues(*runs[-1], shape, line, body, widest):
            runs[-1][1].append(line)
        else:
            runs.append((shape, [line]))
    return runs


def _continues(
    begun: Shape, run: list[Line], shape: Shape, line: Line, body: _Body, widest: float
) -> bool:
    above = run[-1]
    if Shape.TABLE in (begun, shape):
        return begun == shape
    if shape == Shape.ITEM or (begun == Shape.HEADING) != (shape == Shape.HEADING):
        return False
    if abs(above.size - line.size) > 1:
        return False
    drop = _drop(above, line)
    is_close = 0 < drop <= max(body.leading, 1.2) * PARAGRAPH_GAP
    if shape == Shape.HEADING:
        return is_close
    is_finished = bool(_FINISHED.search(above.text))
    if line.text[0].islower() and not is_finished:
        return True  # even at the top of the next column
    is_full = abs(above.right - above.left) >= widest * FULL_LINE
    is_indented = line.left - above.left > line.size and begun != Shape.ITEM
    return is_close and is_full and not (is_finished and is_indented)


def _drop(above: Line, line: Line) -> float:
    return (above.baseline - line.baseline) / (line.size or 1)


def _finish_sentence(last: Block, first: Block, unwrapper: Unwrapper) -> tuple[Block, Block]:
    """A sentence that crosses to the next page belongs to the page where it began."""
    is_prose = last.shape in (Shape.PARAGRAPH, Shape.ITEM) and first.shape == Shape.PARAGRAPH
    if not is_prose or _FINISHED.search(last.text) or not first.text[0].islower():
        return last, first
    end = next(sentence_ends(first.text))
    if end > LONGEST_CARRY:
        return last, first
    return (
        replace(last, text=unwrapper.join([last.text, first.text[:end]])),
        replace(first, text=first.text[end:].strip()),
    )
