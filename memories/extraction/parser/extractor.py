"""The extractor that needs no language model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from spacy.language import Language

from memories.extraction.contract import UNNAMED_SPEAKER, Extraction, Statement, Turn
from memories.extraction.parser import (
    bonds,
    changes,
    clauses,
    passages,
    prose,
    references,
    speaker,
    substance,
    verdicts,
    voices,
    wording,
)
from memories.extraction.parser.pipeline import Pipeline
from memories.extraction.parser.references import TURNS_REMEMBERED, Discourse, Parties
from memories.extraction.parser.statements import statement
from memories.extraction.parser.tree import Word

_PRONOUN = re.compile(prose.any_of(references.THIRD_PERSON), re.IGNORECASE)


class ParserExtractor:
    def __init__(self, name: str, pipeline: Pipeline) -> None:
        self._name = name
        self._pipeline = pipeline

    @property
    def name(self) -> str:
        return self._name

    @property
    def nlp(self) -> Language:
        """The bare pipeline, for timing. It must not run while another thread extracts."""
        return self._pipeline.nlp

    def extract(self, turns: Sequence[Turn], *, earlier: Sequence[Turn] = ()) -> Extraction:
        cast = voices.Cast([*earlier, *turns])
        context = earlier[-TURNS_REMEMBERED:]
        chat = dict(enumerate([*context, *turns], -len(context)))
        sources = {index for index, turn in enumerate(turns) if cast.is_human(turn)}
        wanted = sorted(sources | _behind_pronouns(chat, sources))
        texts = [chat[index].text for index in wanted]
        parsed = passages.parse(self._pipeline, texts, names=cast.names, are_notes=False)
        discourse, harvest = Discourse(cast.names), _Harvest()
        for index, passage in zip(wanted, parsed, strict=True):
            turn = chat[index]
            parties = Parties(turn.speaker or UNNAMED_SPEAKER, cast.listener(turn), index)
            for part in passage or ():
                for root in part.roots:
                    discourse.read(root, parties)
            if index in sources:
                harvest.add(passage, turn, index, is_guest=turn.role == "assistant")
        return harvest.extraction()

    def analyse(self, memories: Sequence[Turn]) -> Extraction:
        parsed = passages.parse(self._pipeline, [note.text for note in memories], are_notes=True)
        harvest = _Harvest()
        for index, (note, passage) in enumerate(zip(memories, parsed, strict=True)):
            discourse, parties = Discourse(), Parties(note.speaker or UNNAMED_SPEAKER, None, index)
            is_about_speaker = False
            for part in passage or ():
                is_about_speaker = is_about_speaker or part.is_about_speaker
                for root in part.roots:
                    speaker.mark_in_note(root, parties.speaker, is_subject=is_about_speaker)
                    discourse.read(root, parties)
            harvest.add(passage, note, index, is_guest=False)
        return harvest.extraction()


def _behind_pronouns(chat: dict[int, Turn], sources: set[int]) -> set[int]:
    """The turns that may say who a source's "she" is. Other replies need not be parsed."""
    return {
        earlier
        for index in sources
        if _PRONOUN.search(chat[index].text)
        for earlier in range(index - TURNS_REMEMBERED, index)
        if earlier in chat and chat[earlier].role in {"user", "assistant"}
    }


@dataclass(slots=True)
class _Harvest:
    statements: list[Statement] = field(default_factory=list)
    unknown_language: list[int] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    def add(self, passage: passages.Passage, turn: Turn, index: int, *, is_guest: bool) -> None:
        if passage is None:
            self.unknown_language.append(index)
            return
        found: dict[str, Word] = {}
        for clause in _asserted_clauses(passage):
            cue = changes.cue(clause)
            if not is_guest:
                clause = verdicts.attributed(clause, turn.speaker or UNNAMED_SPEAKER)
            wording.tidy(clause)
            if flaw := substance.flaw(clause):
                self.dropped[flaw.value] += 1
                if flaw is substance.Flaw.SMALL_TALK and not is_guest:
                    found |= {wording.sentence(each): each for each in bonds.households(clause)}
            elif not is_guest or voices.is_of_own_life(clause):
                clause.rights += [cue] if cue else []
                found.setdefault(wording.sentence(clause), clause)
        self.statements += [
            statement(clause, text, turn.said_at, index) for text, clause in found.items()
        ]

    def extraction(self) -> Extraction:
        return Extraction(self.statements, self.unknown_language, dict(self.dropped))


def _asserted_clauses(passage: list[passages.ParsedSegment]) -> Iterator[Word]:
    in_doubt = False
    for part in passage:
        segment = part.segment
        in_doubt = not segment.asserted or (in_doubt and segment.continues)
        if not in_doubt:
            in_doubt = clauses.is_doubtful(part.roots[-1])
            for root in part.roots:
                yield from clauses.clauses(root)
