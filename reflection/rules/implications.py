"""What a clause comes to: "moved the launch to May" says that the launch is in May."""

from collections.abc import Iterator
from dataclasses import replace

from reflection.rules import presuppositions
from reflection.rules.frames import Frame, Phrase, content, noun, tokens_of
from reflection.rules.lexicon import attributes, grammar, kinds
from reflection.rules.lexicon.synonyms import term, terms
from reflection.rules.tokens import Token

_PREFERRING = terms("prefer like")
_TAKING_UP = terms("start get take land accept join become")
_PLANNING = terms("plan intend")
_LEAVING = terms("cancel churn")
_OCCASIONS = {"born": "birthday", "marry": "wedding"}
_REPLACED = terms(
    "address boss manager number email deadline date price budget employer name owner"
)
_STANDING = terms("account subscription plan contract policy card")
_YOUTH = terms("child baby teenager student boy girl")
_SWAPPING = terms("replace swap trade")
_TIMES_OF_DAY = terms("morning afternoon evening night weekend")
_PARTICLES = terms("back over out up down forward house")
_SELF = frozenset({"me", "us", "user", "customer"})


def unfold(frame: Frame) -> Iterator[Frame]:
    frame = _as_state(_without_self(_with_rejected(_existential(frame))))
    for variant in presuppositions.under_each_name(frame):
        yield from _outcomes(variant)
    yield from presuppositions.of(frame)
    if frame.rejected and frame.verb not in _PREFERRING and not frame.negated:
        rest = (Phrase("", tuple(Token(word, word) for word in sorted(frame.rejected))),)
        yield replace(frame, rest=rest, negated=True, cues=frame.cues - {"only"} | {"implied"})


def _outcomes(frame: Frame) -> Iterator[Frame]:
    is_marrying = frame.verb == "get" and bool(frame.rest) and frame.rest[0].head == "marry"
    occasion = _OCCASIONS.get("marry" if is_marrying else frame.verb)
    if occasion and (when := tuple(each for each in frame.rest if each.is_date)):
        day = replace(noun(occasion), determiner="my", owners=tuple(tokens_of(frame.subject)))
        tense = frame.tense if occasion == "wedding" and not is_marrying else "present"
        yield replace(frame, subject=(day,), verb="be", rest=when, tense=tense)
    has_happened = frame.tense == "past" and not frame.negated and "former" not in frame.cues
    if frame.verb in grammar.CHANGING and not frame.negated and frame.tense != "intended":
        yield from _change(frame, has_happened=has_happened)
    elif frame.verb in grammar.PARTING and has_happened and frame.rest and _can_part(frame):
        yield _parting(frame)
    else:
        yield from _with_and_without(frame)


def _as_state(frame: Frame) -> Frame:
    """An event whose point is what holds afterwards."""
    first = frame.rest[0] if frame.rest else None
    has_object = first is not None and not first.link and first.head not in _TIMES_OF_DAY | {""}
    if frame.verb == "run" and not frame.subject and not has_object:
        return replace(frame, verb="jog")  # and not a light verb, as in "the job runs daily"
    if "ended" in frame.cues and any(each.link == "in" and each.is_date for each in frame.rest):
        return replace(frame, rest=_since(frame.rest))
    if frame.verb_word == "been" and first and first.link == "to":
        return replace(frame, verb="go", tense="past")
    if frame.verb in _PLANNING and first and first.link == "to" and first.head in _LEAVING:
        return replace(frame, verb="plan", rest=(noun("renew"),), negated=not frame.negated)
    if frame.verb in _PLANNING and frame.tense == "intended":
        return replace(frame, verb="plan")
    if frame.verb == "be" and frame.tense == "present" and _is_new(frame.subject):
        return replace(frame, cues=frame.cues | {"now"})
    if frame.tense != "past" or "former" in frame.cues:
        return frame
    if frame.verb == "want" and frame.verb_word != "wanted":  # what was asked for is wanted
        return replace(frame, tense="present")
    if frame.verb in grammar.CHOOSING and first and first.is_name:
        return replace(frame, verb="use", tense="present")
    if frame.verb == "use" and frame.negated and frame.verb_word not in {"use", "used"}:
        return replace(frame, tense="present")  # "decided against"
    if frame.verb in _TAKING_UP and _is_of_a_job(frame):
        is_new = any(each.word == "new" for each in tokens_of(frame.rest))
        cues = frame.cues | {"changed"} if is_new else frame.cues
        return replace(frame, rest=_since(frame.rest), tense="present", cues=cues)
    return frame


def _is_new(subject: tuple[Phrase, ...]) -> bool:
    """As in "my new address is". A new friend does not replace an old one."""
    words = [token for phrase in subject[:1] for token in phrase.words]
    is_single = bool(words) and words[-1].term in _REPLACED
    return is_single and words[0].word == "new"


def _since(phrases: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
    """The date of a change is the start of what follows."""
    return tuple(replace(each, link="since") if each.is_date else each for each in phrases)


def _is_of_a_job(frame: Frame) -> bool:
    return not frame.negated and any(
        each.head in attributes.JOBS
        or (each.head in kinds.OCCUPATIONS and (each.link == "as" or frame.verb == term("become")))
        for each in frame.rest
    )


def _existential(frame: Frame) -> Frame:
    """To say that there are five engineers on the team is to say that the team has them."""
    if "there" not in frame.cues or not frame.rest:
        return frame
    thing, *others = frame.rest
    if not others or others[0].link not in {"in", "on", "at", "for"} or not others[0].words:
        return replace(frame, verb="have")
    subject = replace(others[0], link="")
    return replace(frame, subject=(subject,), verb="have", rest=(thing, *others[1:]))


def _without_self(frame: Frame) -> Frame:
    if frame.verb in attributes.LEADING:
        return frame
    trimmed = (
        replace(each, tokens=each.tokens[1:])
        if each.tokens[0].word in _SELF and not each.words[1:]
        else each
        for each in frame.rest
    )
    return replace(frame, rest=tuple(each for each in trimmed if each.tokens))


def _with_rejected(frame: Frame) -> Frame:
    links = {"instead of", "rather than"}
    if frame.verb in _PREFERRING:
        links |= {"over", "than"} | ({"to"} if frame.verb == "prefer" else set())
    for at, phrase in enumerate(frame.rest):
        if at and phrase.link in links:
            rejected = content(tokens_of(frame.rest[at:]))
            cues = frame.cues | {"only"}
            return replace(frame, rest=frame.rest[:at], rejected=rejected, cues=cues)
    return frame


def _change(frame: Frame, *, has_happened: bool) -> Iterator[Frame]:
    cues = frame.cues | {"changed"} if has_happened else frame.cues
    if frame.verb == term("take over") and has_happened:
        rest = tuple(replace(each, link="") if each.link == "as" else each for each in frame.rest)
        rest = _since(tuple(each for each in rest if each.link != "from"))
        yield replace(frame, rest=rest, tense="present", cues=cues)
        return
    is_swap = frame.verb in _SWAPPING
    role = next((each for each in frame.rest if each.link == "as"), None)
    if is_swap and role and has_happened and not frame.is_passive:  # "Ben replaced Ann as lead"
        label = replace(role, link="", determiner=role.determiner or "the")
        yield Frame((label,), "be", frame.subject, cues=cues) if frame.subject else frame
        return
    links = {"with", "for", "by"} if is_swap else {"to", "until", "into"}
    links |= {"for"} if frame.verb in terms("reschedule") else set()
    at = next((at for at, each in enumerate(frame.rest) if each.link in links), None)
    is_long_ago = any(
        each.link in {"when", "during"} or (each.link == "as" and each.head in _YOUTH)
        for each in frame.rest
    )
    if at is None or is_long_ago or (frame.tense == "past" and not has_happened):
        yield frame
        return
    subject, before, new = frame.subject, frame.rest[:at], frame.rest[at]
    thing = tuple(each for each in before if each.link not in {"from", "by"} and each.words)
    old = [each for each in frame.rest if each.link == "from"]
    if is_swap and frame.is_passive and has_happened and any(e.tokens for e in subject):
        dropped = tuple(replace(each, link="") for each in subject)
        yield Frame((), "", dropped, negated=True, cues=frozenset({"implied"}))
    if is_swap:
        old = list(thing[:1])
    elif thing and not thing[0].link and thing[0].head not in _PARTICLES:
        subject = thing
    elif thing and not thing[0].link and thing[0].tokens[1:]:  # "pushed the launch back"
        subject = (replace(thing[0], tokens=thing[0].tokens[:-1]),)
    after = tuple(each for each in frame.rest[at + 1 :] if each.link != "from")
    if not new.is_date:
        after = _since((*after, *(each for each in before if each.is_date)))
    yield replace(frame, subject=subject, rest=(new, *after), tense="present", cues=cues | {"only"})
    if has_happened and old and old[0].words and not old[0].is_date:
        rest = (replace(old[0], link=""), *(each for each in after if each.link == "since"))
        yield Frame(subject, "", rest, negated=True, cues=frame.cues | {"ended", "implied"})


def _can_part(frame: Frame) -> bool:
    return not frame.is_passive or frame.verb in terms("move_off move_away_from")


def _parting(frame: Frame) -> Frame:
    thing = frame.rest[0]
    # "Sold a painting" is not of any that was mentioned, and "stopped for coffee" ends nothing.
    if thing.determiner == "a" or thing.link not in {"", "from", "with", "as"}:
        return frame
    is_standing = any(each.term in _STANDING for each in thing.tokens)
    if frame.verb == term("close") and not is_standing:
        return frame
    if frame.verb == "cancel" and not (is_standing or thing.is_name):  # one class, not all of them
        return frame
    cues = frame.cues | {"ended"}
    return replace(
        frame, verb="", rest=_since(frame.rest), negated=True, tense="present", cues=cues
    )


def _with_and_without(frame: Frame) -> Iterator[Frame]:
    """To take tea without milk is not to take it with milk."""
    at = next((at for at, each in enumerate(frame.rest) if each.link == "without"), None)
    if at is None or frame.negated:
        yield frame
        return
    if at or frame.verb != "be":
        yield replace(frame, rest=frame.rest[:at])
    verb = "have" if frame.verb == "be" else frame.verb
    rest = (*frame.rest[:at], replace(frame.rest[at], link=""))
    yield replace(frame, verb=verb, rest=rest, negated=True)
