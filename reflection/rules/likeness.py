"""Whether two frames speak of the same thing."""

from collections.abc import Set

from reflection.rules.frames import Frame, content, tokens_of
from reflection.rules.lexicon import grammar, kinds
from reflection.rules.values import Value

# More words than this on one side alone are seldom mere detail.
_MOST_DETAIL = 3


def same_subject(first: Frame, second: Frame, apart_from: Set[str] = frozenset()) -> bool:
    heads = [frame.subject[0].head if frame.subject else "" for frame in (first, second)]
    if all(heads) and heads[0] not in second.words and heads[1] not in first.words:
        shared = (first.subject_words & second.subject_words) - grammar.GENERIC
        are_kinds = all(head in grammar.GENERIC for head in heads)
        if heads[0] != heads[1] and (not shared or are_kinds):
            return False
    if _clash(_subject_values(first), _subject_values(second)):
        return False
    is_mirrored = first.verb == second.verb and first.is_passive == second.is_passive
    if is_mirrored and first.verb not in grammar.EMPTY and bool(heads[0]) != bool(heads[1]):
        return all(head in grammar.GENERIC for head in filter(None, heads))
    return _is_named_in(first, second, apart_from) and _is_named_in(second, first, apart_from)


def _subject_values(frame: Frame) -> list[Value]:
    return [token.value for token in tokens_of(frame.subject) if token.value]


def _clash(first: list[Value], second: list[Value]) -> bool:
    return any(a.dimension == b.dimension and a.differs_from(b) for a in first for b in second)


def _is_named_in(frame: Frame, other: Frame, apart_from: Set[str]) -> bool:
    missing = frame.subject_words - other.words - grammar.GENERIC - grammar.MEASURES - apart_from
    if not missing:
        return True
    # "The customer portal login page" and "the portal login page".
    is_slight = len(missing) == 1 and len(frame.subject_words & other.words) > 1
    main = frame.subject[0]
    is_central = missing & (frame.names | kinds.PEOPLE | content(main.owners) | {main.head})
    return is_slight and not is_central and not other.subject_words - frame.words - grammar.GENERIC


def same_topic(first: Frame, second: Frame, apart_from: Set[str] = frozenset()) -> bool:
    """Whether they differ only in `apart_from` and in detail that one of them adds."""
    ours, theirs = first.words - second.words - apart_from, second.words - first.words - apart_from
    if (ours | theirs) & grammar.DISTINGUISHING:
        return False
    ours, theirs = ours - grammar.GENERIC, theirs - grammar.GENERIC
    if (ours and theirs) or len(ours | theirs) > _MOST_DETAIL:
        return False
    if ours | theirs and not (first.words & second.words) - apart_from:
        return False
    return same_subject(first, second, apart_from)


def adds_nothing(earlier: Frame, later: Frame, apart_from: Set[str] = frozenset()) -> bool:
    """Whether each says only what the other says, so that one can stand in the other's place."""
    odd = (earlier.words ^ later.words) - apart_from - grammar.MEASURES
    return odd <= grammar.GENERIC and not (odd & earlier.words and odd & later.words and len(odd) > 2)


def times_of(frame: Frame) -> list[Value]:
    """When it holds. "Since May" does not confine it."""
    return [
        token.value
        for phrase in frame.rest
        for token in phrase.tokens
        if token.value and token.value.dimension in {"date", "time"} and phrase.link != "since"
    ]


def at_other_times(first: Frame, second: Frame) -> bool:
    return _clash(times_of(first), times_of(second))
