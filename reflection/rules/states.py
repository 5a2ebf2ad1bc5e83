"""Two states that exclude each other, such as open and resolved."""

from collections.abc import Iterator
from functools import lru_cache

from reflection.rules import likeness
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame
from reflection.rules.lexicon import grammar, kinds
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import is_past
from reflection.rules.lexicon.synonyms import term, terms
from reflection.rules.tokens import Token, plain

_BEARERS = kinds.OCCUPATIONS | terms("priority severity player speaker user level")
_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non-", "non")
_HOMES = terms("home house flat place")
_PARTICLES = frozenset({"up", "down", "on", "off"})
_SWITCHING = terms("be go have keep leave switch turn")
_JUDGING = terms("find think consider feel seem look turn switch say rate report")


def of(frame: Frame) -> Iterator[Token]:
    """The states that it gives. "The closed beta" gives none."""
    if frame.verb in {"like", "want"}:
        return
    if frame.verb_word in STATES:
        yield plain(frame.verb_word)
    for phrase in frame.rest:
        if phrase.link in STATES and phrase.link != "on":
            yield plain(phrase.link)
        for at, token in enumerate(phrase.words):
            is_last = at == len(phrase.words) - 1 and (at > 0 or phrase.determiner in {"", "a"})
            is_bare = not phrase.determiner and not phrase.link and frame.verb in {"be", "work"}
            is_of_role = phrase.head in _BEARERS
            if token.word in _PARTICLES and frame.verb not in _SWITCHING:  # "wrote it down"
                continue
            if token.word in STATES and (is_last or is_bare or is_of_role):
                yield token


def opposition(earlier: Frame, later: Frame) -> Finding | None:
    if (earlier.negated and later.negated) or "sometimes" in earlier.cues | later.cues:
        return None
    ours, theirs = list(of(earlier)), list(of(later))
    if ours == theirs and earlier.negated == later.negated:  # "works offline"
        return _by_prefix(earlier, later)
    for first in ours:
        for second in theirs:
            is_denied = _is_denied(earlier, first) != _is_denied(later, second)
            scale = _scale(first.word, second.word, is_denied)
            if scale is None or not _hold_together(earlier, first, later, second):
                continue
            apart = {first.term, second.term} | _JUDGING
            apart |= _HOMES if scale == "the tenure of a home" else set()
            no, yes = (earlier, later) if earlier.negated else (later, earlier)
            if is_denied and no.words - yes.words - apart - grammar.GENERIC:
                continue  # it is denied only in part
            if likeness.same_topic(earlier, later, apart) and _same_object(earlier, later, apart):
                is_whole = likeness.adds_nothing(earlier, later, apart)
                return Finding("status", f"They disagree on {scale}.", is_whole)
    return _by_prefix(earlier, later)


def _by_prefix(earlier: Frame, later: Frame) -> Finding | None:
    """Opposites that no scale lists: "insured" and "uninsured"."""
    first, second = (
        frame.rest[0].tokens[-1] if frame.verb == "be" and frame.rest else plain(frame.verb_word)
        for frame in (earlier, later)
    )
    short, long = sorted((first.word, second.word), key=len)
    if (
        len(short) < 4
        or long.removesuffix(short) not in _PREFIXES
        or earlier.negated
        or later.negated
    ):
        return None
    apart = {first.term, second.term}
    if _hold_together(earlier, first, later, second) and likeness.same_topic(earlier, later, apart):
        is_whole = likeness.adds_nothing(earlier, later, apart)
        return Finding("status", "They give opposite states of the same thing.", is_whole)
    return None


def _is_denied(frame: Frame, state: Token) -> bool:
    return frame.negated != (state.denies and state.word == frame.verb_word)


@lru_cache(maxsize=1024)
def _scale(first: str, second: str, is_denied: bool) -> str | None:
    for scale, state in sorted(STATES[first]):
        for other_scale, other in STATES[second]:
            if scale == other_scale and (state == other) == is_denied:
                return scale
    return None


def _hold_together(earlier: Frame, first: Token, later: Frame, second: Token) -> bool:
    if "intended" in (earlier.tense, later.tense) or likeness.at_other_times(earlier, later):
        return False
    if "former" in earlier.cues | later.cues:
        return False
    if earlier.tense == later.tense == "present":
        return bool(likeness.times_of(earlier)) == bool(likeness.times_of(later))
    if earlier.tense == later.tense:
        is_definite = any(each.determiner in {"the", "my"} for each in earlier.rest)
        return bool(earlier.subject) or is_definite
    # "Was approved" still holds, while "was down" is over.
    state = first if earlier.tense == "past" else second
    is_of_one_thing = later.tense == "past" and any(each.determiner == "the" for each in later.rest)
    return is_past(state.word.split()[0]) or (is_of_one_thing and not likeness.times_of(later))


def _same_object(earlier: Frame, later: Frame, apart: set[str]) -> bool:
    """ "Is happy" and "is unhappy with the delay" are not about one thing."""
    odd = (earlier.words ^ later.words) - apart
    shared = (earlier.words & later.words) - apart
    is_standing = not odd - {term("work"), "person"}
    return bool(shared) or is_standing or not (earlier.words - apart and later.words - apart)
