"""Whether two frames speak of the same thing."""

from collections.abc import Set

from reflection.rules.frames import Frame, content, tokens_of
from reflection.rules.lexicon import grammar, kinds
from reflection.rules.lexicon.synonyms import terms
from reflection.rules.values import Value

# More words than this on one side alone are seldom mere detail.
_MOST_DETAIL = 3
_WE = terms("team company account")
_DIVISIBLE = grammar.GENERIC | grammar.MEASURES | terms("budget notification test review revenue")


def same_subject(first: Frame, second: Frame, apart_from: Set[str] = frozenset()) -> bool:
    heads = [_head(first), _head(second)]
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


def _head(frame: Frame) -> str:
    """Empty for the user, and for what stands in for them: "we", "the account"."""
    if not frame.subject or frame.subject_words <= _WE:
        return ""
    return frame.subject[0].head


def _subject_values(frame: Frame) -> list[Value]:
    return [token.value for token in tokens_of(frame.subject) if token.value]


def _clash(first: list[Value], second: list[Value]) -> bool:
    return any(a.dimension == b.dimension and a.differs_from(b) for a in first for b in second)


def _is_named_in(frame: Frame, other: Frame, apart_from: Set[str]) -> bool:
    missing = frame.subject_words - other.words - grammar.GENERIC - grammar.MEASURES - apart_from
    if not missing:
        return True
    # "The wedding anniversary" is "the anniversary", but "the travel budget" is not "the budget".
    shared = frame.subject_words & other.words
    is_slight = len(missing) == 1 and (len(shared) > 1 or bool(shared - _DIVISIBLE))
    main = frame.subject[0]
    is_central = missing & (frame.names | kinds.PEOPLE | content(main.owners) | {main.head})
    return is_slight and not is_central and not other.subject_words - frame.words - _WE


def same_topic(
    first: Frame, second: Frame, apart_from: Set[str] = frozenset(), *, any_verb: bool = False
) -> bool:
    """Whether they differ only in `apart_from` and in detail that one of them adds."""
    ours, theirs = first.words - second.words - apart_from, second.words - first.words - apart_from
    if (ours | theirs) & grammar.DISTINGUISHING - ({"last"} & {first.verb, second.verb}):
        return False
    ours, theirs = ours - grammar.GENERIC, theirs - grammar.GENERIC
    is_contrast = ours & grammar.CONTRASTING and theirs & grammar.CONTRASTING
    if any_verb and not is_contrast and (first.words & second.words) - grammar.GENERIC:
        ours, theirs = ours - {first.verb, "valid"}, theirs - {second.verb, "valid"}
    if (ours and theirs) or len(ours | theirs) > _MOST_DETAIL:
        return False
    if ours | theirs and not (first.words & second.words) - apart_from:
        return False
    return same_subject(first, second, apart_from)


def renamings(first: Frame, second: Frame) -> frozenset[str]:
    """A noun and a verb that may well be one thing: "the shop's hours" and "the shop opens"."""
    for nominal, verbal in ((first, second), (second, first)):
        noun = nominal.words - verbal.words - grammar.GENERIC
        action = verbal.words - nominal.words - grammar.GENERIC
        is_anchored = (verbal.subject_words & nominal.subject_words) - grammar.GENERIC
        is_contrast = noun & grammar.CONTRASTING and action & grammar.CONTRASTING
        if nominal.verb != "be" or noun != {_head(nominal)} or not is_anchored or is_contrast:
            continue
        is_plain = not (noun | action) & (grammar.DISTINGUISHING | kinds.BEINGS | verbal.names)
        if is_plain and action and len(action - {verbal.verb}) <= 1 and verbal.verb != "have":
            is_parallel = verbal.verb == "be" and action & verbal.subject_words
            return frozenset() if is_parallel else noun | action
    return frozenset()


def adds_nothing(earlier: Frame, later: Frame, apart_from: Set[str] = frozenset()) -> bool:
    """Whether each says only what the other says, so that one can stand in the other's place."""
    odd = (earlier.words ^ later.words) - apart_from - grammar.MEASURES
    return odd <= grammar.GENERIC and not (
        odd & earlier.words and odd & later.words and len(odd) > 2
    )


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
