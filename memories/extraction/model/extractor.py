from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from memories.chat import ChatModel
from memories.extraction.contract import Extraction, Statement, Turn
from memories.extraction.model import prompts
from memories.extraction.model.batches import CONTEXT_CHARACTERS, Piece, batches, pieces_of
from memories.extraction.model.evidence import Reason, Source, Unsupported
from memories.extraction.model.proposals import Proposal, Proposals
from memories.extraction.model.statements import statement_from

# How far back a pronoun is taken to reach.
CONTEXT_TURNS = 6


@dataclass(frozen=True, slots=True)
class _Reading:
    """The turns of one extraction, and how they are to be read."""

    sources: Sequence[Source]
    opening: str
    purpose: str
    is_conversation: bool

    def pieces(self) -> Iterator[Piece]:
        for place, source in enumerate(self.sources):
            may_yield = source.turn.role == "user" or not self.is_conversation
            is_source = may_yield and source.number is not None
            yield from pieces_of(place, source.turn, is_source=is_source)

    def context_of(self, place: int) -> Sequence[Source]:
        return self.sources[max(0, place - CONTEXT_TURNS) : place] if self.is_conversation else ()


class ModelExtractor:
    def __init__(self, model: ChatModel, instructions: str = "") -> None:
        self._model = model
        self._instructions = instructions

    @property
    def name(self) -> str:
        return self._model.name

    def extract(self, turns: Sequence[Turn], *, earlier: Sequence[Turn] = ()) -> Extraction:
        before = [Source(turn, None) for turn in earlier if turn.role != "system"]
        sources = before[-CONTEXT_TURNS:] + _citable(turns)
        return self._read(_Reading(sources, prompts.CONVERSATION, "extraction", True))

    def analyse(self, memories: Sequence[Turn]) -> Extraction:
        return self._read(_Reading(_citable(memories), prompts.STANDALONE, "analysis", False))

    def _read(self, reading: _Reading) -> Extraction:
        task = prompts.task(reading.opening, self._instructions)
        pieces = list(reading.pieces())
        first = sum(reading.sources[piece.turn].number is None for piece in pieces)
        statements: dict[tuple[str, tuple[int, ...]], Statement] = {}
        dropped: Counter[str] = Counter()
        for run in batches(pieces, start=first):
            batch, before = pieces[run], pieces[max(0, run.start - CONTEXT_TURNS) : run.start]
            data = _data(batch, before if reading.is_conversation else [], reading.sources)
            reply = self._model.ask(task, data, Proposals, purpose=reading.purpose)
            for proposal in reply.statements:
                try:
                    statement = _checked(proposal, batch, reading)
                except Unsupported as refusal:
                    dropped[refusal.reason.value] += 1
                else:
                    statements.setdefault((statement.text, statement.sources), statement)
        return Extraction(list(statements.values()), dropped=dict(dropped))


def _citable(turns: Sequence[Turn]) -> list[Source]:
    return [Source(turn, number) for number, turn in enumerate(turns) if turn.role != "system"]


def _data(batch: list[Piece], before: list[Piece], sources: Sequence[Source]) -> JsonValue:
    def described(piece: Piece, text: str) -> dict[str, JsonValue]:
        source = sources[piece.turn]
        is_person = piece.is_source or source.turn.role == "user"
        speaker = source.speaker if is_person else source.turn.speaker
        return {"role": source.turn.role, "speaker": speaker, "text": text}

    return {
        "earlier": [described(piece, piece.text[-CONTEXT_CHARACTERS:]) for piece in before],
        "turns": [{"id": id_, **described(piece, piece.text)} for id_, piece in enumerate(batch)],
    }


def _checked(proposal: Proposal | None, batch: list[Piece], reading: _Reading) -> Statement:
    if proposal is None:
        raise Unsupported(Reason.MALFORMED)
    if not 0 <= proposal.turn < len(batch):
        raise Unsupported(Reason.UNKNOWN_TURN)
    piece = batch[proposal.turn]
    if not piece.is_source:
        raise Unsupported(Reason.NOT_A_USER_TURN)
    return statement_from(proposal, reading.sources[piece.turn], reading.context_of(piece.turn))
