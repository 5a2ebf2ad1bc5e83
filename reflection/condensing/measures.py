"""The measures that a summary must pass, all read from the texts and not from their writer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from memories.extraction.model import cues
from memories.extraction.model.wording import Sort, Vocabulary, words_of
from memories.text import fold
from memories.text.sentences import sentences
from reflection.condensing import claims
from reflection.condensing.claims import Claim
from reflection.condensing.sources import Source

LEAST_RPR = 0.95
LEAST_IRS = 0.9
# What a model is asked for. It is recorded, and not required.
WANTED_TER = 3

# A model needs some words of its own in a sentence. Past this share it is telling something else.
_MOST_NEW_WORDS = 0.3
# Talk with fewer words of substance than this is a reaction: "That sounds like a great plan!"
_LEAST_SUBSTANCE = 2
_GREETING = regex.compile(r"(?:(?:hi|hello|hey|thanks|bye)(?:,? \w+)?|long time,? no \w+)\W*")
_SPEAKS_OF_SELF = regex.compile(r"\b(?:i|my|we|our|me)\b")
_SPEAKS_OF_LISTENER = regex.compile(r"\b(?:you|your|yours|ya)\b")


@dataclass(frozen=True, slots=True)
class _Said:
    claim: Claim
    voices: frozenset[str]


def information_retention(sources: Sequence[Source], summary: str) -> float:
    """IRS: the share of the sources' distinct statements that the summary keeps."""
    voices = {fold(source.voice) for source in sources} - {""}
    # Who speaks is checked apart, and a name that is only called out is no part of a statement.
    ignoring = {word for voice in voices for word in voice.split()}
    names = {
        name for source in sources for each in source.sentences for name in claims.names_in(each)
    } | _opening_names(sources, summary)
    statements = {
        _Said(claim, frozenset({fold(source.voice)} & voices if len(voices) > 1 else ()))
        for source in sources
        for sentence in source.sentences
        if _is_statement(
            sentence, claim := claims.read(sentence, names=names, ignoring=ignoring), source
        )
    }
    passages = [
        _Said(claims.read(text, names=names, ignoring=ignoring), speaking)
        for text, speaking in _passages(summary, voices)
    ]
    kept = sum(
        any(
            each.voices <= said.voices and claims.keeps(said.claim, each.claim) for said in passages
        )
        for each in statements
    )
    return kept / len(statements) if statements else 0.0


def _opening_names(sources: Sequence[Source], summary: str) -> set[str]:
    """A name may open every sentence that has it, and show as a name only in the summary."""
    written = " ".join(source.text for source in sources)
    lower_case = set(regex.findall(r"\b\p{Ll}+", written))
    named = {name for each in sentences(summary) for name in claims.names_in(each)}
    return named - lower_case


def _is_statement(sentence: str, claim: Claim, source: Source) -> bool:
    """All that a caller stored is one. In talk, questions, greetings and reactions are not."""
    if not source.voice:
        return bool(claim.words)
    if (cues.asks(sentence) and not claim.counted) or _GREETING.fullmatch(fold(sentence)):
        return False
    if claim.names or any(str(each)[0].isdigit() for each in claim.details):
        return True
    folded = fold(sentence)
    substance = len(claim.substance)
    if _SPEAKS_OF_SELF.search(folded):
        takes_sides = claim.denials or claim.details or source.facts
        return substance >= (1 if takes_sides else _LEAST_SUBSTANCE) and _is_more_than_talk(
            sentence
        )
    return substance >= _LEAST_SUBSTANCE + 2 * bool(_SPEAKS_OF_LISTENER.search(folded))


def _is_more_than_talk(sentence: str) -> bool:
    return bool(claims.read(cues.without_small_talk(sentence)).substance)


def _passages(summary: str, voices: set[str]) -> Iterator[tuple[str, frozenset[str]]]:
    """Each part of a summary that can be set against a statement, and whom it is put down to."""
    patterns = {voice: regex.compile(rf"(?<!\w){regex.escape(voice)}(?!\w)") for voice in voices}
    speaking: frozenset[str] = frozenset()
    for line in summary.splitlines():
        label, _, quoted = line.partition(": ")
        is_quoted = fold(label) in voices
        if is_quoted:
            speaking = frozenset({fold(label)})
        for sentence in sentences(quoted if is_quoted else line):
            for part in sentence.split("; "):
                folded = fold(part)
                named = {voice: each.search(folded) for voice, each in patterns.items()}
                found = [(match.start(), voice) for voice, match in named.items() if match]
                if found and not is_quoted:
                    speaking = frozenset({min(found)[1]})
                yield part, speaking
                # What follows a semicolon may share the subject that opens the sentence.
                if part[:1].islower():
                    yield f"{sentence.split()[0]} {part}", speaking
            if "; " in sentence:
                yield sentence, speaking


def invention(sources: Sequence[Source], summary: str) -> str | None:
    """What a model's summary has that its sources lack, in words that quote neither."""
    known = Vocabulary(
        "\n".join(
            " ".join([source.voice, source.day, source.text, *source.sentences, *source.facts])
            for source in sources
        )
    )
    words = words_of(summary)
    new = [word for word in words if word not in known]
    if any(word.sort is Sort.NUMBER for word in new):
        return "a number that no source has"
    if any(word.sort is Sort.NAME for word in new):
        return "a name that no source has"
    for sentence in sentences(summary):
        own = words_of(sentence)
        if len(own) - known.count(own) > _MOST_NEW_WORDS * len(own):
            return "words that no source bears out"
    denied = {
        word for source in sources for each in source.sentences for word in claims.read(each).denied
    }
    if any(claims.read(sentence).denials - denied for sentence in sentences(summary)):
        return "a negation that no source has"
    return None
