"""From texts to the trees of their segments, in one batch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from memories.extraction.parser import fragments, language, prose, repairs, understudy
from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.pipeline import Pipeline
from memories.extraction.parser.segments import Segment, segments
from memories.extraction.parser.tree import Word


@dataclass(frozen=True, slots=True)
class ParsedSegment:
    segment: Segment
    roots: list[Word]
    # Its subject is `fragments.NOTED_SPEAKER`.
    is_about_speaker: bool


# None for a text that is not English.
Passage = list[ParsedSegment] | None


def parse(
    pipeline: Pipeline, texts: Sequence[str], *, names: Collection[str] = (), are_notes: bool
) -> list[Passage]:
    """`names` are those by which the speakers may address each other."""
    dictionary = pipeline.dictionary
    cut = [_english_segments(text, names, dictionary) for text in texts]
    written = {segment.text for passage in cut for segment in passage or ()}
    # What may be a fragment is parsed both as it was written and with a subject.
    completions = {
        text: completion
        for text in written
        if (completion := fragments.completed(text, dictionary, is_note=are_notes))
    }
    batch = sorted({*written, *completions.values()}, key=lambda text: (len(text), text))
    trees = dict(zip(batch, pipeline.parse(batch), strict=True))
    _read_again(pipeline, trees)

    def parsed(segment: Segment) -> ParsedSegment:
        text, completion = segment.text, completions.get(segment.text)
        is_fragment = (
            completion is not None
            and not fragments.is_whole(trees[text][0], text, is_note=are_notes)
            and fragments.is_sound(trees[completion][0])
        )
        chosen = completions[text] if is_fragment else text
        return ParsedSegment(
            segment,
            [repairs.repaired(root.copy(), dictionary) for root in trees[chosen]],
            is_about_speaker=is_fragment and chosen.startswith(fragments.NOTED_SPEAKER),
        )

    return [None if passage is None else list(map(parsed, passage)) for passage in cut]


def _read_again(pipeline: Pipeline, trees: dict[str, list[Word]]) -> None:
    recast = {
        text: other
        for text, roots in trees.items()
        if roots and (other := understudy.recast(text, roots[0], pipeline.dictionary))
    }
    if recast:
        for text, roots in zip(recast, pipeline.parse(list(recast.values())), strict=True):
            if root := understudy.restored(text, roots[0], pipeline.dictionary):
                trees[text] = [root, *roots[1:]]


def _english_segments(
    text: str, names: Collection[str], dictionary: Dictionary
) -> list[Segment] | None:
    english, english_length, foreign_length = [], 0, 0
    for sentence in prose.sentences(text):
        if language.is_foreign(sentence[: prose.LONGEST_SENTENCE], dictionary):
            foreign_length += len(sentence)
            continue
        english_length += len(sentence)
        if len(sentence) <= prose.LONGEST_SENTENCE:
            english.append(prose.without_vocatives(sentence, names))
    return None if foreign_length > english_length else list(segments(english))
