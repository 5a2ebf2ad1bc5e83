"""Keys under which claims that could contradict each other meet."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from reflection.rules import constraints, stances, states
from reflection.rules.contract import Claim
from reflection.rules.frames import Frame
from reflection.rules.judgement import Reading, readings
from reflection.rules.lexicon import attributes, grammar, kinds
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.synonyms import terms

LONGEST_KEY = 100
MOST_KEYS = 24
_NEGATIVE_PREFIX = re.compile(r"^(?:un|non-)(?=\w{4})")
_BROAD = grammar.GENERIC | grammar.MANY | grammar.HOLDING | grammar.BELONGINGS | attributes.SINGLING


def keys(claim: Claim) -> frozenset[str]:
    found = [key for each in readings(claim, claim.speaker) for key in _keys(each)]
    if claim.speaker:  # a posted memory may call the speaker by name
        found += [key for each in readings(claim, "") for key in _attribute_keys(each)]
    return frozenset(key[:LONGEST_KEY] for key in islice(dict.fromkeys(found), MOST_KEYS))


def _keys(reading: Reading) -> Iterator[str]:
    frame = reading.frame
    yield from _attribute_keys(reading)
    foods = constraints.consumed(frame) & kinds.EDIBLE
    for food in sorted(foods.union(*(each.forbidden for each in reading.constraints))):
        yield f"diet:{_joined(constraints.holder(frame))}:{food}"
    for measure in reading.measures:
        if measure.is_self_evident or measure.word:
            yield f"{measure.value.dimension}:{_whose(frame)}"
        if not measure.is_self_evident:
            for word in _telling(frame, frame.words - {measure.word}):
                yield f"{measure.value.dimension}:{word}"
    for state in states.of(frame):
        for word in _telling(frame, frame.words - {state.term}):
            if word:
                yield f"state:{word}"
            else:
                yield from (f"state:{scale}" for scale, _ in sorted(STATES[state.word]))
    if stance := stances.of(frame):
        yield from (f"stance:{word}" for word in sorted(stance.topic - _BROAD or stance.topic)[:3])
    if "unsure" not in frame.cues:
        # In either order, since "the plan includes SSO" is also "SSO is included in the plan".
        pairs = (sorted([_joined(frame.subject_words), word]) for word in _deniable(frame))
        yield from (f"said:{first}:{second}" for first, second in pairs)
    if frame.verb == "work" and ("jobless" in frame.cues or not frame.negated):
        yield f"employer:{_joined(frame.subject_words)}"


def _attribute_keys(reading: Reading) -> Iterator[str]:
    return (f"{each.name}:{_joined(each.holder)}" for each in reading.attributes)


def _joined(words: frozenset[str]) -> str:
    return " ".join(sorted(words - _BROAD))


def _whose(frame: Frame) -> str:
    """Empty for "my email", as it is for "I"."""
    is_bare = any(not each.determiner and len(each.tokens) == 1 for each in frame.subject)
    people = frame.subject_words & (frame.names | kinds.BEINGS)
    return _joined(frame.subject_words - terms("email phone age") if is_bare else people)


def _telling(frame: Frame, words: frozenset[str]) -> list[str]:
    """The few words that best say what it is about. One empty word if it has none."""
    labels = {word for word in words & frame.subject_words if word[0].isdigit()}
    specific = words - _BROAD - grammar.MEASURES
    # "The project deadline" and "the project ends" share only a broad word.
    own = frame.subject_words & words
    found = labels or (specific & own) or (own | specific) or words
    return sorted(found)[:3] or [""]


def _deniable(frame: Frame) -> Iterable[str]:
    """A denial is filed under its own words, and an affirmation under their kinds too."""
    said = [token.term for each in frame.rest for token in (*each.words[-1:], *each.words[:1])]
    heads = list(dict.fromkeys(word for word in said if word in frame.words - _BROAD))[:3]
    things = heads or sorted(frame.words - frame.subject_words - _BROAD)[:2]
    if frame.verb in frame.words - _BROAD or (not things and frame.verb in frame.words):
        things.append(frame.verb)
    things += sorted(frame.rejected)[:1]
    things += sorted(frame.words & grammar.BELONGINGS) if not things else []
    things = [_NEGATIVE_PREFIX.sub("", word) for word in things]
    if frame.negated:
        return things
    return [kind for word in things for kind in sorted(kinds.kinds_of(word))]
