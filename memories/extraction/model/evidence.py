"""Whether a turn supports what a model says that it says."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import accumulate

import regex

from memories.extraction.contract import UNNAMED_SPEAKER, Turn
from memories.extraction.model import cues
from memories.extraction.model.wording import Sort, Vocabulary, Word, squeezed, words_of

# Judgements, not fits. In a clause, one word in four may be the model's own, which allows a light
# paraphrase and refuses "likes coffee" for "like tea". One in four must be the quoted sentence's.
_MOST_UNSUPPORTED = 1 / 4
_LEAST_QUOTED = 1 / 4
# What a model adds in making a sentence of a remark: "I'm 34", "my dog Rex".
_FILLER = Vocabulary("works named called name years old age plans owns currently 名叫 岁 歳")


class Reason(StrEnum):
    MALFORMED = "malformed"
    UNKNOWN_TURN = "unknown_turn"
    NOT_A_USER_TURN = "not_a_user_turn"
    QUOTE_NOT_FOUND = "quote_not_found"
    SMALL_TALK = "small_talk"
    QUESTION = "question"
    HYPOTHETICAL = "hypothetical"
    INVENTED_NAME = "invented_name"
    INVENTED_NUMBER = "invented_number"
    INVENTED_DATE = "invented_date"
    LITTLE_OVERLAP = "little_overlap"
    FLIPPED_NEGATION = "flipped_negation"
    NOT_SELF_CONTAINED = "not_self_contained"


class Unsupported(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Source:
    """A turn, prepared once for all the statements that cite it or lean on it."""

    def __init__(self, turn: Turn, number: int | None) -> None:
        self.turn = turn
        self.number = number  # none for an earlier turn, which cannot be cited
        self.speaker = turn.speaker or UNNAMED_SPEAKER
        name = regex.escape(self.speaker)
        self.own_name = regex.compile(rf"(?<!\p{{Latin}}){name}(?:['’]s)?(?!\p{{Latin}})")
        self.vocabulary = Vocabulary(f"{turn.speaker}\n{turn.text}")

    @cached_property
    def sentences(self) -> list[str]:
        return cues.sentences_of(self.turn.text)

    def sentences_with(self, quote: str) -> list[str]:
        """Whole sentences, since a quote may leave out the "not" or the "if"."""
        wanted = squeezed(quote)
        whole, ends = self._squeezed
        start = whole.find(wanted)
        if not wanted or start < 0:
            raise Unsupported(Reason.QUOTE_NOT_FOUND)
        return self.sentences[
            bisect_right(ends, start) : bisect_left(ends, start + len(wanted)) + 1
        ]

    @cached_property
    def _squeezed(self) -> tuple[str, list[int]]:
        """The whole turn, and where each sentence ends in it."""
        each = [squeezed(sentence) for sentence in self.sentences]
        return "".join(each), list(accumulate(map(len, each)))


@dataclass(frozen=True, slots=True)
class Evidence:
    quoted: str  # the sentences that hold the quote
    turns: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class _Clause:
    text: str
    vocabulary: Vocabulary
    is_asked: bool
    is_supposed: bool


def weigh(text: str, quote: str, source: Source, context: Sequence[Source]) -> Evidence:
    """Raises `Unsupported`. The `context` is the turns before the source, the nearest last."""
    sentences = source.sentences_with(quote)
    quoted = "".join(sentences)
    if not words_of(cues.without_small_talk(quoted)):
        raise Unsupported(Reason.SMALL_TALK)
    if cues.is_first_person(text):
        raise Unsupported(Reason.NOT_SELF_CONTAINED)
    own = Vocabulary(quoted)
    parts = [(part, _claimed(part, source, own)) for part in cues.clauses_of(text)]
    lenders = [each for _, words in parts for each in _lenders(words, own, source, context)]
    claimed = [word for _, words in parts for word in words]
    if not claimed or own.count(claimed) < len(claimed) * _LEAST_QUOTED:
        raise Unsupported(Reason.LITTLE_OVERLAP)
    clauses = [clause for sentence in sentences for clause in _clauses(sentence)]
    for part, words in parts:
        _check_stance(part, words, clauses)
    numbers = {each.number for each in (source, *lenders) if each.number is not None}
    return Evidence(quoted, tuple(sorted(numbers)))


def _claimed(text: str, source: Source, quoted: Vocabulary) -> list[Word]:
    words = words_of(source.own_name.sub(" ", text))
    return [word for word in words if word in quoted or word not in _FILLER]


def _lenders(
    words: list[Word], quoted: Vocabulary, source: Source, context: Sequence[Source]
) -> list[Source]:
    """Account for every word, and return the users' turns that some had to come from."""
    # "Porto" says that the speaker lives there only together with the question that it answers.
    question = Vocabulary("".join(filter(cues.asks, context[-1].sentences)) if context else "")
    users = [source, *(each for each in reversed(context) if each.turn.role == "user")]
    lenders, unsupported = [], 0
    for word in words:
        if word in quoted or word in question:
            continue
        if word.sort is Sort.NUMBER:
            raise Unsupported(Reason.INVENTED_NUMBER)
        if lender := next((each for each in users if word in each.vocabulary), None):
            lenders.append(lender)
        # An assistant's words may explain a name, but support nothing: they may be recalled text.
        elif word.sort is Sort.PLAIN or any(word in each.vocabulary for each in context):
            unsupported += 1
        else:
            raise Unsupported(Reason.INVENTED_NAME)
    if unsupported > len(words) * _MOST_UNSUPPORTED:
        raise Unsupported(Reason.LITTLE_OVERLAP)
    return lenders


def _clauses(sentence: str) -> list[_Clause]:
    """In "I live in Porto, any tips?" only the end asks. An "if" colours all that follows it."""
    parts = cues.clauses_of(sentence)
    clauses: list[_Clause] = []
    asked = supposed = False
    for part in parts:
        asked, supposed = asked or cues.asks(part), supposed or cues.supposes(part)
        clauses.append(_Clause(part, Vocabulary(part), asked, supposed))
    return clauses


def _check_stance(part: str, words: list[Word], clauses: list[_Clause]) -> None:
    """Compare one clause of the statement with the clauses that share most of its words."""
    shared = [clause.vocabulary.count(words) for clause in clauses]
    most = max(shared, default=0)
    if not most:
        return
    closest = [clause for clause, count in zip(clauses, shared, strict=True) if count == most]
    if all(clause.is_supposed for clause in closest):
        raise Unsupported(Reason.HYPOTHETICAL)
    if all(clause.is_asked for clause in closest):
        raise Unsupported(Reason.QUESTION)
    if cues.denies(part) != any(cues.denies(clause.text) for clause in closest):
        raise Unsupported(Reason.FLIPPED_NEGATION)
