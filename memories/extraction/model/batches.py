"""Cutting turns into calls that are small enough for the reply to fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memories.extraction.contract import Turn
from memories.extraction.model.cues import sentences_of

# About 500 tokens in any script. Were it all short facts, the reply would be some 14 times that.
BATCH_BYTES = 2_000
BATCH_PIECES = 20
# Of a turn that is there only to explain others. Its end is what the next turn answers.
CONTEXT_CHARACTERS = 400
# No character takes more than four bytes.
_SURE_TO_FIT = BATCH_BYTES // 4


@dataclass(frozen=True, slots=True)
class Piece:
    """A turn, or part of a long one."""

    turn: int
    text: str
    is_source: bool

    @property
    def size(self) -> int:
        return _size(self.text) if self.is_source else 0


def pieces_of(number: int, turn: Turn, *, is_source: bool) -> Iterator[Piece]:
    if turn.role == "system" or not turn.text.strip():
        return
    if not is_source:
        yield Piece(number, turn.text[-CONTEXT_CHARACTERS:], is_source=False)
        return
    text = ""
    for part in _parts(turn.text):
        if _size(text + part) > BATCH_BYTES:
            yield Piece(number, text, is_source=True)
            text = ""
        text += part
    yield Piece(number, text, is_source=True)


def batches(pieces: Sequence[Piece], start: int) -> Iterator[slice]:
    """Runs of pieces from `start` on, leaving out any that holds nothing to extract from."""
    while start < len(pieces):
        end, size = start + 1, pieces[start].size
        while end < min(len(pieces), start + BATCH_PIECES):
            if (size := size + pieces[end].size) > BATCH_BYTES:
                break
            end += 1
        if any(piece.is_source for piece in pieces[start:end]):
            yield slice(start, end)
        start = end


def _parts(text: str) -> Iterator[str]:
    """Sentences, and one that is too long by itself in runs of whole words."""
    for sentence in sentences_of(text):
        start = 0
        while _size(sentence[start : start + BATCH_BYTES + 1]) > BATCH_BYTES:
            limit = start + _SURE_TO_FIT
            end = sentence.rfind(" ", start, limit) + 1 or limit
            yield sentence[start:end]
            start = end
        yield sentence[start:]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
