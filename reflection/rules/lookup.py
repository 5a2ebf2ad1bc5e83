"""Keys under which claims that could contradict each other meet."""

from collections.abc import Iterable, Iterator
from itertools import islice

from reflection.rules import constraints, states
from reflection.rules.contract import Claim
from reflection.rules.frames import Frame
from reflection.rules.judgement import Reading, readings
from reflection.rules.lexicon import attributes, grammar, kinds
from reflection.rules.lexicon.states import STATES

LONGEST_KEY = 100
MOST_KEYS = 24
_BROAD = grammar.GENERIC | grammar.MANY | grammar.HOLDING | attributes.SINGLING


def keys(claim: Claim) -> frozenset[str]:
    found = [key for each in readings(claim, claim.speaker) for key in _keys(each)]
    if claim.speaker:  # a posted memory may call the speaker by name
        found += [key for each in readings(claim, "") for key in _attribute_keys(each)]
    return frozenset(key[:LONGEST_KEY] for key in islice(dict.fromkeys(found), MOST_KEYS))


def _keys(reading: Reading) -> Iterator[str]:
    frame = reading.frame
    yield from _attribute_keys(reading)
    foods = constraints.consumed(frame) & constraints.EDIBLE
    for food in sorted(foods.union(*(each.forbidden for each in reading.constraints))):
        yield f"diet:{_joined(constraints.holder(frame))}:{food}"
    for measure in reading.measures:
        if measure.is_self_evident:
            yield f"{measure.value.dimension}:{_joined(frame.subject_words & frame.names)}"
        else:
            for word in _telling(frame, frame.words - {measure.word}):
                yield f"{measure.value.dimension}:{word}"
    for state in states.of(frame):
        for word in _telling(frame, frame.words - {state.term}):
            if word:
                yield f"state:{word}"
            else:
                yield from (f"state:{scale}" for scale, _ in sorted(STATES[state.word]))
    if frame.tense != "intended":
        who = _joined(frame.subject_words)
        yield from (f"said:{who}:{word}" for word in _deniable(frame))


def _attribute_keys(reading: Reading) -> Iterator[str]:
    return (f"{each.name}:{_joined(each.holder)}" for each in reading.attributes)


def _joined(words: frozenset[str]) -> str:
    return " ".join(sorted(words - _BROAD))


def _telling(frame: Frame, words: frozenset[str]) -> list[str]:
    """The few words that best say what it is about. One empty word if it has none."""
    labels = {word for word in words & frame.subject_words if word[0].isdigit()}
    specific = words - _BROAD
    return sorted(labels or specific & frame.subject_words or specific or words)[:3] or [""]


def _deniable(frame: Frame) -> Iterable[str]:
    """A denial is filed under its own words, and an affirmation under their kinds too."""
    said = [token.term for each in frame.rest for token in (*each.words[-1:], *each.words[:1])]
    heads = list(dict.fromkeys(word for word in said if word in frame.words - _BROAD))[:3]
    things = heads or sorted(frame.words - frame.subject_words - _BROAD)[:2]
    if frame.verb in frame.words - _BROAD or (not things and frame.verb in frame.words):
        things.append(frame.verb)
    things += sorted(frame.rejected)[:1]
    if frame.negated:
        return things
    return [kind for word in things for kind in sorted(kinds.kinds_of(word))]
