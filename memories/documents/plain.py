"""Plain text: paragraphs between blank lines, lists, and underlined headings."""

import re
from collections.abc import Iterator

from memories.documents.blocks import Block, Reading, Shape, clean_within_limit, table
from memories.documents.decoding import decode
from memories.documents.wrapping import LIST_MARK, Unwrapper

_UNDERLINE = re.compile(r"\s*(?:(={3,})|-{3,}|~{3,})")
_LABELLED = re.compile(r"\W?[\w .'/:-]{1,30}[:\]] ")
# Editors and mail programs wrap within these widths.
_WRAP_WIDTHS = range(50, 121)


def read(data: bytes) -> Reading:
    text = clean_within_limit(decode(data))
    unwrapper = Unwrapper(text)
    stripped = "\n".join(line.rstrip() for line in text.split("\n"))
    blocks: list[Block] = []
    for group in re.split(r"\n{2,}", stripped.strip("\n")):
        lines = [line for line in group.split("\n") if line]
        if len(lines) > 1 and (rule := _UNDERLINE.fullmatch(lines[1])):
            blocks.append(Block(Shape.HEADING, lines[0].strip(), 1 if rule[1] else 2))
            lines = lines[2:]
        blocks.extend(
            _blocks([line for line in lines if not _UNDERLINE.fullmatch(line)], unwrapper)
        )
    return Reading(blocks)


def _blocks(lines: list[str], unwrapper: Unwrapper) -> Iterator[Block]:
    if len(lines) > 1 and all("\t" in line.strip() and not LIST_MARK.match(line) for line in lines):
        yield table(line.split("\t") for line in lines)
        return
    width = max(map(len, lines), default=0)
    runs: list[list[str]] = []
    for line in lines:
        if runs and _was_wrapped(runs[-1][-1], line, width):
            runs[-1].append(line)
        else:
            runs.append([line])
    for run in runs:
        yield Block(Shape.ITEM if LIST_MARK.match(run[0]) else Shape.PARAGRAPH, unwrapper.join(run))


def _was_wrapped(line: str, following: str, width: int) -> bool:
    """A line that had no room for the next word runs on. Records and turns of a chat do not."""
    if LIST_MARK.match(following) or _LABELLED.match(following):
        return False
    first_word = following.split()[0]
    if len(line.split()) == 1 and line.isascii():
        return False
    is_full = len(line) + 1 + len(first_word) > width * 0.9
    return is_full and (width in _WRAP_WIDTHS or first_word[0].islower())
