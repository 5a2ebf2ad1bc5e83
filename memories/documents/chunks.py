"""Cutting a document into chunks. A chunk never crosses a heading or a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from memories.documents import refusals
from memories.documents.blocks import Block, Shape
from memories.summaries.length import count_words, word_ends
from memories.text.sentences import sentence_ends
from tenants import limits

# Enough to answer a question alone, and few enough that ten results fit a prompt.
CHUNK_WORDS = 150
HEADING_SEPARATOR = " > "
_HEADING_CHARACTERS = 200
_HEADER_ROW_WORDS = CHUNK_WORDS // 4


@dataclass(frozen=True, slots=True)
class Chunk:
    body: str
    heading: str  # the path down to its section, or ""
    page: int | None

    @property
    def content(self) -> str:
        """The heading leads, so that its words find every chunk of the section."""
        return "\n\n".join(filter(None, [self.heading, self.body]))


def chunks_of(blocks: Sequence[Block]) -> list[Chunk]:
    chunks: list[Chunk] = []
    for heading, page, section in _sections(blocks):
        chunks += [Chunk(body, heading, page) for body in list(_bodies(section)) or [""]]
        if len(chunks) > limits.DOCUMENT_CHUNKS:
            raise refusals.too_large(limits.DOCUMENT_CHUNKS, "chunks")
    return chunks


def passages_of(content: str, heading: str | None) -> list[str]:
    """The paragraphs of a chunk's content, less the heading if that is given."""
    return (content.removeprefix(f"{heading}\n\n") if heading else content).split("\n\n")


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[str, int | None, list[Block]]]:
    """Runs of blocks with one heading and page. A heading with nothing under it is an empty run."""
    path: list[Block] = []
    run: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if _is_heading(block):
            path = [*(above for above in path if above.level < block.level), block]
            ends = following is None or (_is_heading(following) and following.level <= block.level)
        else:
            run.append(block)
            ends = following is None or _is_heading(following) or following.page != block.page
        if ends:
            yield HEADING_SEPARATOR.join(each.text for each in path), block.page, run
            run = []


def _is_heading(block: Block) -> bool:
    # People also use a heading's style to make a paragraph large.
    return block.shape == Shape.HEADING and len(block.text) <= _HEADING_CHARACTERS


def _bodies(blocks: Sequence[Block]) -> Iterator[str]:
    body, size, before = "", 0, None
    for block in blocks:
        for piece in _pieces(block):
            words = count_words(piece)
            if body and size + words > CHUNK_WORDS:
                yield body
                body, size = "", 0
            gap = "\n" if before == block.shape == Shape.ITEM else "\n\n"
            body = f"{body}{gap}{piece}" if body else piece
            size, before = size + words, block.shape
    if body:
        yield body


def _pieces(block: Block) -> Iterator[str]:
    """A block whole if it fits, or else cut between its rows, lines or sentences."""
    text, header = block.text, ""
    if count_words(text) > CHUNK_WORDS and block.shape == Shape.TABLE:
        first, _, rest = text.partition("\n")
        if rest and count_words(first) <= _HEADER_ROW_WORDS:
            text, header = rest, f"{first}\n"
    if block.shape in (Shape.TABLE, Shape.CODE):
        units = text.splitlines(keepends=True)
    else:
        units = _cut(text, sentence_ends(text))
    for packed in _packed(units, CHUNK_WORDS - count_words(header)):
        piece = header + (packed.lstrip(" ") if block.shape == Shape.PARAGRAPH else packed)
        if piece := piece.strip("\n").rstrip():
            yield piece


def _packed(units: Iterable[str], room: int) -> Iterator[str]:
    packed, size = "", 0
    for unit in units:
        for part in _cut(unit, word_ends(unit)[room - 1 : -1 : room]):
            words = count_words(part)
            if packed and size + words > room:
                yield packed
                packed, size = "", 0
            packed, size = packed + part, size + words
    yield packed


def _cut(text: str, offsets: Iterable[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *offsets, len(text)]) if start < end]
