"""A summary in the sources' own words, less greetings, questions, filler and repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from memories.extraction.model import cues
from memories.extraction.parser.lexicon import chatter
from memories.summaries.candidates import candidates
from memories.text.vocabulary import STOP_WORDS
from reflection.condensing import claims
from reflection.condensing.sources import Source
from reflection.sameness import say_the_same, subjects

# A sentence that gave no fact needs this many words of substance for the short draft.
_SUBSTANCE = 3


def _any_of(phrases: frozenset[str]) -> str:
    return "|".join(map(regex.escape, sorted(phrases, key=len, reverse=True)))


_OPENING = regex.compile(
    rf"^(?:(?:(?:{_any_of(chatter.OPENERS - {'do not forget'})})\b(?!['’-])[,:!]*"
    rf"|(?:{_any_of(chatter.PAUSES - {'no'})}) ?[,:!–—-]+) +)+(?=\w)",
    regex.IGNORECASE,
)
_FILLER = regex.compile(
    rf"(?<!not |n['’]t )(?:, )?\b(?:{_any_of(chatter.FILLERS - {'at the moment', 'these days'})}"
    r"|really|totally|definitely|absolutely|truly|super(?= \p{Ll})|you know(?=[,.!]))\b(?!['’-]),?",
)
_TELLS_OF_SELF = regex.compile(r"\b(?:i|my|we|our|me)\b", regex.IGNORECASE)
# These mean nothing without the day on which they were said.
_VAGUE_TIME = regex.compile(r"\b(?:recently|lately|just \w+ed|soon|the other day)\b", regex.I)
_LONG_TIME = regex.compile(r"long time,? no \w+\W*$", regex.IGNORECASE)
_YEAR = regex.compile(r"\b\d{4}\b")
_SUBJECT = regex.compile(
    r"(?P<who>The user|User|\p{Lu}\w+(?<!s|ed)(?= (?:is|has|was|\w+s|\w+ed) )) "
)


@dataclass(frozen=True, slots=True)
class _Line:
    voice: str
    text: str
    claim: claims.Claim


def drafts(sources: Sequence[Source]) -> list[str]:
    """Shortest first. A longer one keeps the remarks that a shorter takes for filler."""
    written = (_written(_lines(sources, substance)) for substance in (_SUBSTANCE, 1))
    return list(dict.fromkeys(written))


def _lines(sources: Sequence[Source], substance: int) -> list[_Line]:
    voices = {source.voice for source in sources} - {""}
    lines: list[_Line] = []
    for source in sources:
        for line in _worth_keeping(source, voices, substance):
            if not any(_repeats(line, earlier) for earlier in lines):
                lines = [earlier for earlier in lines if not _repeats(earlier, line)] + [line]
    return lines


def _worth_keeping(source: Source, voices: set[str], substance: int) -> Iterator[_Line]:
    facts = [_Line("", text, claims.read(text)) for text in source.facts]
    for sentence in source.sentences:
        if source.voice and _is_greeting(sentence):
            continue
        text = _trimmed(sentence, voices) if source.voice else subjects.without_lead_in(sentence)
        line = _Line(source.voice, text[:1].upper() + text[1:], claims.read(text))
        if cues.asks(text) and source.voice and not line.claim.counted:
            continue
        own = line.claim.substance
        drawn = [fact for fact in facts if own and len(own & fact.claim.words) >= min(len(own), 2)]
        if source.voice and not drawn and _is_filler(line, substance):
            continue
        # A fact is plainer than its sentence, but an extractor may have left something out.
        for fact in drawn:
            if len(fact.text) < len(text) and _says_all_of(fact, line):
                # It needs no label if it names its speaker itself.
                is_named = regex.match(rf"{regex.escape(source.voice)}\b", fact.text)
                line = replace(fact, voice="" if is_named else source.voice)
        is_undated = not _YEAR.search(line.text)
        if is_undated and (source.is_event or _VAGUE_TIME.search(line.text)):
            dated = f"{line.text.rstrip('.!')} (said {source.day})."
            line = replace(line, text=dated, claim=claims.read(dated))
        if line.text:
            yield line


def _trimmed(sentence: str, voices: set[str]) -> str:
    text = _OPENING.sub("", subjects.without_lead_in(sentence))
    for voice in map(regex.escape, voices):
        text = regex.sub(rf"^{voice}[,!] +|, {voice}(?=[.!?]*$)", "", text)
    return " ".join(_FILLER.sub("", _OPENING.sub("", text)).split())


def _is_greeting(sentence: str) -> bool:
    is_small_talk = not any(each.worth for each in candidates([sentence]))
    return is_small_talk or bool(_LONG_TIME.match(sentence))


def _is_filler(line: _Line, substance: int) -> bool:
    claim = line.claim
    if claim.names or any(character.isdigit() for character in line.text):
        return False
    return len(claim.substance) < (1 if _TELLS_OF_SELF.search(line.text) else substance)


def _says_all_of(fuller: _Line, line: _Line) -> bool:
    return line.claim.substance <= fuller.claim.words and claims.keeps(fuller.claim, line.claim)


def _repeats(line: _Line, other: _Line) -> bool:
    if line.voice != other.voice:
        return False
    if say_the_same(line.text, other.text):
        return True
    # Words that are left out above still part "was a nurse" from "is a nurse".
    own, others = (regex.findall(r"\w+", each.text.casefold()) for each in (line, other))
    rest = iter(others)
    return all(word in rest for word in own) and _says_all_of(other, line)


def _written(lines: Sequence[_Line]) -> str:
    """One paragraph for each speaker, and one for what callers stated."""
    paragraphs = []
    # What has no speaker comes first, or it would read as the words of the one before it.
    for voice in sorted(dict.fromkeys(line.voice for line in lines), key=bool):
        text = " ".join(_joined([line.text for line in lines if line.voice == voice]))
        paragraphs.append(f"{voice}: {text}" if voice else text)
    return "\n".join(paragraphs)


def _joined(texts: Sequence[str]) -> Iterator[str]:
    """Statements that follow each other with one subject name it once."""
    for who, group in groupby(texts, _subject_of):
        if who:
            rests = (_SUBJECT.sub("", text, count=1).rstrip(".!") for text in group)
            yield f"{who} {'; '.join(rests)}."
        else:
            yield from (text + "." if text[-1].isalnum() else text for text in group)


def _subject_of(text: str) -> str:
    match = _SUBJECT.match(text)
    is_name = match is not None and match["who"].lower() not in STOP_WORDS
    return match["who"].replace("The user", "User") if match and is_name else ""
