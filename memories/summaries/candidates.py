"""The sentences that an extractive summary chooses from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from memories.summaries.length import count_words
from memories.text import fold, query_terms
from memories.text.sentences import sentences

# How much a sentence of each sort is worth, where a plain statement is 1. Judgements, not fits.
QUESTION = 0.5
FRAGMENT = 0.6
NOT_PROSE = 0.25  # a table's row, code or markup
OPENS_PARAGRAPH = 1.25
LEANS_ON_CONTEXT = 0.8

_SPEAKER = regex.compile(r"(\w[\w.'’@-]{0,40}(?: [\w.'’()-]{1,30}){0,3})(?:: +|：\s*)(?=\S)")
_LIST_MARK = regex.compile(r"^(?:[-*+•>]|#{1,6}|\d{1,3}[.)])\s+")
_CODE = regex.compile(r"```.*?```", regex.DOTALL)
_FINISHED = regex.compile(r"""[.!?…。！？؟।]["'”’»)\]」』）]*$""")
_ASKS = regex.compile(r"[?？؟]\W{0,3}$")
_NOT_PROSE = regex.compile(r" \| |[<>{}\\]|\S=\S|\w_\w")
_NEGATES = regex.compile(r"\b(?:not|no|never|cannot)\b|n't\b")
_REFERS_BACK = regex.compile(
    r"(?:it|they|he|she|this|that|these|those|however|but|so|also|for example)\b"
)
_SMALL_TALK = regex.compile(
    r"""(?:\W*+(?:
        (?:hi|hello|hey|dear|good\ (?:morning|afternoon|evening|night)|(?:good)?bye|cheers|thanks
            |thank\ you|congrats|congratulations)(?:\ (?:so\ much|very\ much|a\ lot|again))?
            (?:\ for(?:\ \w++){1,4}+|,?\ \w++)?
        |ok(?:ay)?|yes|yeah|yep|no|sure|wow|oh|haha|lol|great|cool|nice|awesome|perfect|exactly
        |of\ course|got\ it|no\ (?:problem|worries)|you're\ welcome|take\ care|long\ time\ no\ see
        |(?:that's|that\ sounds|sounds)\ (?:so\ |really\ )?\w++|(?:kind|best)\ regards|sincerely
        |(?:see|talk\ to)\ you(?:\ later|\ soon)?|have\ a\ \w++\ (?:day|one|weekend)
        |how\ are\ you(?:\ doing)?(?:\ today)?|how's\ it\ going|what's\ up
        |how\ (?:can|may)\ i\ (?:help|assist)(?:\ you)?(?:\ today)?
        |(?:nice|good|great)\ to\ (?:meet|see|hear\ from)\ you|(?:happy|glad)\ to\ help
        |let\ me\ know\ if\ [^.]*+|is\ there\ anything\ else[^.]*+
        |你好|您好|谢谢你?|再见|好的|こんにちは|ありがとう(?:ございます)?|よろしくお願いします|はい
    )(?!\w)){1,6}\W*""",
    regex.VERBOSE,
)
_BOILERPLATE = regex.compile(
    r"all rights reserved|^(?:copyright )?(?:©|\(c\) \d)|^copyright \d|intentionally left blank"
    r"|^page \d+(?: of \d+)?\W*$|^(?:table of )?contents$|(?:\. ?){5}\s*\d+$|^https?://\S+$"
    r"|\b(?:site|we) uses? cookies|click here|to unsubscribe|^sent from my "
)


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str  # as it would be shown, with its speaker
    words: int
    terms: dict[int, float]
    passage: int
    speaker: str
    negates: bool  # terms leave out "not"
    worth: float  # 0 for small talk and boilerplate

    @property
    def is_prose(self) -> bool:
        return not self.speaker and bool(_FINISHED.search(self.text))


def candidates(passages: Sequence[str]) -> list[Candidate]:
    """Each distinct sentence, in order."""
    found: dict[str, Candidate] = {}
    for number, passage in enumerate(passages):
        for speaker, turn in _turns(passage):
            for place, raw in enumerate(sentences(_CODE.sub("\n", turn))):
                sentence = " ".join(_LIST_MARK.sub("", raw).split())
                text = f"{speaker}: {sentence}" if speaker else sentence
                if (key := fold(text)) in found:
                    continue
                folded, terms = fold(sentence), query_terms(sentence)
                worth = _worth(folded, is_spoken=bool(speaker)) if terms else 0.0
                found[key] = Candidate(
                    text=text,
                    words=count_words(text),
                    terms=terms,
                    passage=number,
                    speaker=speaker,
                    negates=bool(_NEGATES.search(folded)),
                    worth=worth if speaker or place else worth * OPENS_PARAGRAPH,
                )
    return list(found.values())


def _turns(passage: str) -> Iterator[tuple[str, str]]:
    """A passage is one speaker's, unless each of its lines names one, as a summary's do."""
    lines = [line for line in passage.splitlines() if line.strip()]
    for turn in lines if all(map(_SPEAKER.match, lines)) else [passage]:
        named = _SPEAKER.match(turn)
        yield (named[1], turn[named.end() :]) if named else ("", turn)


def _worth(sentence: str, *, is_spoken: bool) -> float:
    if _SMALL_TALK.fullmatch(sentence) or _BOILERPLATE.search(sentence):
        return 0.0
    if _ASKS.search(sentence):
        return QUESTION
    if _NOT_PROSE.search(sentence):
        return NOT_PROSE
    # People leave the final stop off a message.
    if not is_spoken and not _FINISHED.search(sentence):
        return FRAGMENT
    return LEANS_ON_CONTEXT if _REFERS_BACK.match(sentence) else 1.0
