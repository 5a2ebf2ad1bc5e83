"""Two values of an attribute that has one at a time."""

from collections.abc import Sequence

from reflection.rules.attributes import UNNAMED, Attribute
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame
from reflection.rules.lexicon import attributes as lexicon
from reflection.rules.lexicon import grammar, kinds, places
from reflection.rules.lexicon.synonyms import terms

_PLACES = frozenset({"location", "birthplace", "origin"})
# A name and a common noun can be rivals for these. "A bank" and "Barclays" are not.
_OF_EITHER_KIND = frozenset({"favourite", "owner", "plan", UNNAMED})
_WORDING = (
    grammar.GENERIC
    | lexicon.ADDRESS_WORDS
    | lexicon.NAME_TRIMMINGS
    | frozenset(lexicon.BY_NOUN)
    | terms("responsible")
)


def two_values(
    earlier: Frame, ours: Sequence[Attribute], theirs: Sequence[Attribute]
) -> Finding | None:
    for first in ours:
        for second in theirs:
            if _are_rivals(first, second):
                stated = first.holder | first.value | {earlier.verb, first.head}
                is_whole = second.is_sure and earlier.words <= stated | _WORDING
                return Finding("value", f"They give two values for the {first.name}.", is_whole)
    return None


def _are_rivals(ours: Attribute, theirs: Attribute) -> bool:
    if ours.name != theirs.name or not (ours.is_sole or theirs.is_sole):
        return False
    first, second = ours.value - theirs.value, theirs.value - ours.value
    if not first or not second or not _same_holder(ours, theirs):
        return False
    if ours.name == "address":
        return True
    if ours.name == "occupation":
        return _are_other_jobs(ours, theirs)
    if ours.is_named != theirs.is_named and ours.name not in _OF_EITHER_KIND:
        return False
    if _may_be_one(ours, theirs) or _may_be_one(theirs, ours) or _are_unlike(first, second):
        return False
    shared = ours.value & theirs.value
    if ours.name in _PLACES:
        return not shared - places.WIDE and _are_apart(first, second)
    return not (ours.name == "cause" and shared)


def _same_holder(ours: Attribute, theirs: Attribute) -> bool:
    first = ours.holder - theirs.holder - lexicon.SINGLING
    second = theirs.holder - ours.holder - lexicon.SINGLING
    if first and second:
        return False
    shared, odd = ours.holder & theirs.holder, first | second
    if ours.name == "favourite":
        return not odd or ("team" in shared and odd <= kinds.SPORTS)
    return odd <= (grammar.GENERIC if shared else grammar.BELONGINGS) - grammar.DISTINGUISHING


def _may_be_one(exact: Attribute, loose: Attribute) -> bool:
    """Leeds and England, spaghetti and pasta, Samantha and Sam, a name and its initials."""
    return (len(exact.initials) > 1 and exact.initials in loose.value) or any(
        places.lies_in(word, other)
        or other in kinds.kinds_of(word)
        or (len(other) > 2 and word.startswith(other))
        for word in exact.value - loose.value
        for other in loose.value - exact.value
    )


def _are_unlike(first: frozenset[str], second: frozenset[str]) -> bool:
    """English and Markdown answer different questions."""
    ours, theirs = (
        {kinds.OF_THINGS[word] for word in words if word in kinds.OF_THINGS}
        for words in (first, second)
    )
    return ours != theirs and (bool(ours and theirs) or "language" in ours | theirs)


def _are_apart(first: frozenset[str], second: frozenset[str]) -> bool:
    """A place that we do not know may lie in a country or a large city that we do."""
    if bool(first & places.PLACES) == bool(second & places.PLACES):
        return True
    return not (first | second) & places.PLACES <= places.WIDE


def _are_other_jobs(ours: Attribute, theirs: Attribute) -> bool:
    heads = {ours.head, theirs.head}
    if heads & kinds.RANKS:
        return False
    if len(heads) == 1:
        return {"junior", "senior"} <= ours.value ^ theirs.value
    return not any(heads <= group for group in kinds.LIKE_JOBS)
