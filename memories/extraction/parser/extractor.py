"""The extractor that needs no language model."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from spacy.language import Language

from memories.extraction.contract import UNNAMED_SPEAKER, Extraction, Statement, Turn
from memories.extraction.parser import (
    clauses,
    fragments,
    language,
    prose,
    references,
    repairs,
    substance,
    voices,
    wording,
)
from memories.extraction.parser.pipeline import Pipeline
from memories.extraction.parser.references import Discourse, Parties
from memories.extraction.parser.segments import Segment, segments
from memories.extraction.parser.statements import statement
from memories.extraction.parser.tree import Word

_PRONOUN = re.compile(prose.any_of(references.THIRD_PERSON), re.IGNORECASE)


@dataclass(slots=True)
class _Reading:
    """A turn on its way through the extractor."""

    turn: Turn
    parties: Parties
    # False for a turn that is read only for what later pronouns may mean.
    is_source: bool
    is_foreign: bool = False
    segments: list[Segment] = field(default_factory=list)
    trees: list[list[Word]] = field(default_factory=list)


class ParserExtractor:
    def __init__(self, name: str, pipeline: Pipeline) -> None:
        self._name = name
        self._pipeline = pipeline

    @property
    def name(self) -> str:
        return self._name

    @property
    def nlp(self) -> Language:
        """The bare pipeline, for timing. It must not run while a thread extracts."""
        return self._pipeline.nlp

    def extract(self, turns: Sequence[Turn], *, earlier: Sequence[Turn] = ()) -> Extraction:
        context = earlier[-references.TURNS_REMEMBERED :]
        chat = [*context, *turns]
        cast = voices.Cast([*earlier, *turns])
        readings = [
            _Reading(
                turn,
                Parties(turn.speaker or UNNAMED_SPEAKER, cast.listener(turn), index),
                is_source=index >= 0 and cast.is_human(turn),
            )
            for index, turn in enumerate(chat, -len(context))
        ]
        readings = [reading for i, reading in enumerate(readings) if _is_needed(readings, i)]
        self._parse(readings, are_notes=False)
        discourse = Discourse(cast.names)
        return _gather([(reading, discourse) for reading in readings])

    def analyse(self, memories: Sequence[Turn]) -> Extraction:
        readings = [
            _Reading(turn, Parties(turn.speaker or UNNAMED_SPEAKER, None, index), is_source=True)
            for index, turn in enumerate(memories)
        ]
        self._parse(readings, are_notes=True)
        return _gather([(reading, Discourse()) for reading in readings])

    def _parse(self, readings: list[_Reading], *, are_notes: bool) -> None:
        dictionary = self._pipeline.dictionary
        for reading in readings:
            self._segment(reading)
        # A possible fragment is parsed both as it is and completed, in the same batch.
        texts = [segment.text for reading in readings for segment in reading.segments]
        completions = [fragments.completed(text, dictionary, is_note=are_notes) for text in texts]
        trees = self._pipeline.parse([*texts, *filter(None, completions)])
        as_written = zip(trees, completions, strict=False)
        as_completed = iter(trees[len(texts) :])
        for reading in readings:
            for segment in reading.segments:
                roots, completion = next(as_written)
                if completion:
                    completed = next(as_completed)
                    if fragments.is_whole(
                        roots, segment.text, is_note=are_notes
                    ) or not fragments.is_sound(completed):
                        completion = None
                    else:
                        roots = completed
                roots = [repairs.repaired(root, dictionary) for root in roots]
                for root in roots:
                    if are_notes:
                        references.mark_noted_speaker(
                            root,
                            reading.parties.speaker,
                            is_subject=(completion or "").startswith(fragments.NOTED_SPEAKER),
                        )
                reading.trees.append(roots)

    def _segment(self, reading: _Reading) -> None:
        english, foreign_length = [], 0
        for sentence in prose.sentences(reading.turn.text):
            if language.is_foreign(sentence[: prose.LONGEST_SENTENCE], self._pipeline.dictionary):
                foreign_length += len(sentence)
            elif len(sentence) <= prose.LONGEST_SENTENCE:
                english.append(sentence)
        reading.is_foreign = foreign_length > sum(map(len, english))
        if not reading.is_foreign:
            reading.segments = list(segments(english))


def _is_needed(readings: list[_Reading], index: int) -> bool:
    reading = readings[index]
    if reading.is_source or reading.turn.role not in {"user", "assistant"}:
        return reading.is_source
    following = readings[index + 1 : index + 1 + references.TURNS_REMEMBERED]
    return any(later.is_source and _PRONOUN.search(later.turn.text) for later in following)


def _gather(readings: list[tuple[_Reading, Discourse]]) -> Extraction:
    dropped: Counter[str] = Counter()
    statements = {
        (found.text, found.sources): found
        for reading, discourse in readings
        for found in _statements(reading, discourse, dropped)
    }
    foreign = [r.parties.turn for r, _ in readings if r.is_foreign and r.is_source]
    return Extraction(list(statements.values()), foreign, dict(dropped))


def _statements(
    reading: _Reading, discourse: Discourse, dropped: Counter[str]
) -> Iterator[Statement]:
    in_doubt = False
    for segment, roots in zip(reading.segments, reading.trees, strict=True):
        in_doubt = not segment.asserted or (in_doubt and segment.continues)
        for root in roots:
            discourse.read(root, reading.parties)
            if in_doubt or not reading.is_source:
                continue
            in_doubt = clauses.is_doubtful(root)
            is_hedged = substance.is_hedged(segment.text)
            in_doubt = in_doubt or is_hedged
            for clause in clauses.clauses(root):
                wording.tidy(clause)
                flaw = substance.Flaw.UNCERTAIN if is_hedged else substance.flaw(clause)
                if flaw:
                    dropped[flaw.value] += 1
                elif reading.turn.role != "assistant" or voices.is_of_own_life(clause):
                    text = wording.sentence(clause)
                    yield statement(clause, text, reading.turn.said_at, reading.parties.turn)
