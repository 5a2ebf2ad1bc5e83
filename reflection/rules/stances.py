"""Opposite feelings about one thing, where the two clauses share no shape."""

from dataclasses import dataclass

from reflection.rules import likeness
from reflection.rules.findings import OPPOSITE_ATTITUDES, Finding
from reflection.rules.frames import Frame, content, tokens_of
from reflection.rules.lexicon import feelings, grammar, kinds
from reflection.rules.lexicon.synonyms import term

# More words than this beside the shared ones make it another matter.
_MOST_DETAIL = 2
_FAVOURITE = term("favourite")
_SIDES = {"for": True, "against": False}


@dataclass(frozen=True, slots=True)
class Stance:
    is_for: bool
    topic: frozenset[str]  # with whoever holds it, unless that is the user


def of(frame: Frame) -> Stance | None:
    if frame.tense != "present" or frame.cues & {"implied", "sometimes", "former"}:
        return None
    if likeness.times_of(frame):
        return None
    found = _feeling(frame)
    if found is None:
        return None
    word, is_for = found
    words = frame.words | {each.head for each in frame.rest if each.head in kinds.EDIBLE}
    topic = words - {word} - feelings.CARRIERS
    topic |= words & {each.head for each in frame.rest[1:] if each.link == "for"} & {"work"}
    is_denied = frame.negated != ("least" in frame.words)
    if not topic or (is_denied and not is_for):  # "is not bad" takes no side
        return None
    return Stance(is_for != is_denied, topic)


def _feeling(frame: Frame) -> tuple[str, bool] | None:
    first = frame.rest[0] if frame.rest else None
    if frame.verb == "be" and first and first.link in _SIDES and _takes_sides(frame, first.link):
        return "", _SIDES[first.link]
    words = [frame.verb]
    if frame.verb in grammar.EMPTY | feelings.CARRIERS:
        # In "watches horror films" and "has a great dog" the feeling is not what is claimed.
        words += [each.head for each in frame.rest[:1] if not (each.is_name or each.link)]
        if frame.verb == "be":
            words += [each.term for each in tokens_of(frame.rest) if each.term == _FAVOURITE]
            words += [each.head for each in frame.rest[1:2] if each.link == "of"]
    if frame.verb == "feel" and frame.rest[1:]:  # "feels bad about it" is a mood
        return None
    if frame.verb == "have" and not frame.rest[1:]:
        return None
    if frame.verb == "support" and frame.subject_words <= kinds.PEOPLE | frame.names:
        return frame.verb, True
    if frame.verb == "want" and frame.verb_word.startswith("object"):
        return frame.verb, True
    for word in words:
        if word in feelings.FOR or word in feelings.AGAINST:
            return word, word not in feelings.AGAINST
    return None


def _takes_sides(frame: Frame, link: str) -> bool:
    """A thing can be for something too: "the budget is for travel"."""
    is_bare_name = len(frame.subject) == 1 and not frame.subject[0].determiner
    return not frame.subject_words - {"team"} or (link == "against" and is_bare_name)


def _holders(frame: Frame) -> frozenset[str]:
    owners = content(token for each in frame.rest for token in each.owners)
    return (frame.subject_words | owners) & kinds.PEOPLE - grammar.GENERIC


def _are_other_doings(earlier: Frame, later: Frame) -> bool:
    """Living alone is not eating alone."""
    ours, theirs = (
        {
            t.term
            for t in tokens_of(frame.rest)
            if t.word.endswith("ing") and t.term in grammar.VERBS
        }
        for frame in (earlier, later)
    )
    return bool(ours - theirs and theirs - ours)


def opposition(earlier: Frame, later: Frame) -> Finding | None:
    ours, theirs = of(earlier), of(later)
    if ours is None or theirs is None or ours.is_for == theirs.is_for:
        return None
    pro, con, frame = (ours, theirs, earlier) if ours.is_for else (theirs, ours, later)
    # To dislike instant coffee leaves room for liking coffee, but not the other way round.
    if not con.topic <= frozenset().union(*map(kinds.kinds_of, pro.topic)):
        return None
    detail = {word for word in pro.topic if not kinds.kinds_of(word) & con.topic}
    is_compound = any(
        each.head in detail and any(token.term in con.topic for token in each.tokens)
        for each in frame.rest
    )
    is_holder_alone = bool(detail) and con.topic <= frame.subject_words
    if len(detail) > _MOST_DETAIL or detail & frame.subject_words or is_compound or is_holder_alone:
        return None
    if _holders(earlier) != _holders(later) or _are_other_doings(earlier, later):
        return None
    return Finding("attitude", OPPOSITE_ATTITUDES)
