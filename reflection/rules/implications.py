"""What a clause comes to: "moved the launch to May" says that the launch is in May."""

from collections.abc import Iterator
from dataclasses import replace

from reflection.rules.frames import Frame, Phrase, content, tokens_of
from reflection.rules.lexicon import attributes, grammar, kinds
from reflection.rules.lexicon.synonyms import term, terms
from reflection.rules.tokens import plain

_POSSESSIONS = terms("pet child sibling partner car")
_PREFERRING = terms("prefer like")
_WITHOUT_PARTNER = frozenset({"single", "unmarried"})


def unfold(frame: Frame) -> Iterator[Frame]:
    frame = _without_self(_with_rejected(_existential(frame)))
    if frame.verb_word == "been" and frame.rest and frame.rest[0].link == "to":
        frame = replace(frame, verb="go", tense="past")
    if frame.verb == "born" and (when := tuple(filter(_is_date, frame.rest))):
        birthday = Phrase("", (plain("birthday"),), "my", tuple(tokens_of(frame.subject)))
        yield replace(frame, subject=(birthday,), verb="be", rest=when, tense="present")
    has_happened = frame.tense == "past" and not frame.negated and "former" not in frame.cues
    if frame.verb in grammar.CHANGING and not frame.negated and frame.tense != "intended":
        yield from _change(frame, has_happened=has_happened)
    elif frame.verb in grammar.PARTING and has_happened and frame.rest and not frame.is_passive:
        yield _parting(frame)
    else:
        yield from _with_and_without(frame)
    yield from _possessions(frame)


def _existential(frame: Frame) -> Frame:
    """ "There are five engineers on the team" is "the team has five engineers"."""
    if frame.verb_word not in {"are", "were"} or frame.subject or len(frame.rest) < 2:
        return frame
    thing, place, *others = frame.rest
    if thing.link or not place.link:
        return frame
    return replace(frame, subject=(replace(place, link=""),), verb="have", rest=(thing, *others))


def _without_self(frame: Frame) -> Frame:
    kept = tuple(
        phrase
        for phrase in frame.rest
        if len(phrase.tokens) > 1 or phrase.tokens[0].word not in {"me", "us", "user", "customer"}
    )
    return frame if kept == frame.rest or frame.verb in attributes.LEADING else replace(frame, rest=kept)


def _with_rejected(frame: Frame) -> Frame:
    links = {"instead of", "rather than"}
    if frame.verb in _PREFERRING:
        links |= {"over", "to", "than"}
    for at, phrase in enumerate(frame.rest):
        if at and phrase.link in links:
            cues = frame.cues | {"only"}
            rejected = content(tokens_of(frame.rest[at:]))
            return replace(frame, rest=frame.rest[:at], rejected=rejected, cues=cues)
    return frame


def _change(frame: Frame, *, has_happened: bool) -> Iterator[Frame]:
    is_swap = frame.verb in {term("replace"), "swap"}
    links = {"with", "for", "by"} if is_swap else {"to", "until", "into"}
    at = next((at for at, each in enumerate(frame.rest) if each.link in links), None)
    cues = frame.cues | {"changed"} if has_happened else frame.cues
    if frame.verb == term("take over") and has_happened:
        yield replace(frame, tense="present", cues=cues)
        return
    if at is None or (frame.tense == "past" and not has_happened):
        yield frame
        return
    subject, before = frame.subject, frame.rest[:at]
    thing = tuple(each for each in before if each.link not in {"from", "by"} and each.words)
    old = [each for each in frame.rest if each.link == "from"]
    if is_swap:
        old, thing = list(thing[:1]), ()
    elif thing and not thing[0].link and thing[0].head not in {"back", "over", "out", "up"}:
        subject = thing
    new = tuple(each for each in frame.rest[at:] if each.link != "from")
    when = tuple(replace(each, link="since") for each in (*before, *new[1:]) if _is_date(each))
    is_dated = any(token.value for token in new[0].tokens)
    new = new if is_dated and _is_date(new[0]) else (new[0], *(e for e in new[1:] if not _is_date(e)), *when)
    yield replace(frame, subject=subject, rest=new, tense="present", cues=cues | {"only"})
    if has_happened and old and old[0].words and not _is_date(old[0]):
        ended = frame.cues | {"ended", "implied"}
        yield Frame(subject, "", (replace(old[0], link=""),), negated=True, cues=ended)


def _is_date(phrase: Phrase) -> bool:
    return any(token.value and token.value.dimension == "date" for token in phrase.tokens)


def _parting(frame: Frame) -> Frame:
    if frame.rest[0].determiner == "a":  # "sold a painting" is not of any that was mentioned
        return frame
    rest = tuple(replace(each, link="since") if _is_date(each) else each for each in frame.rest)
    cues = frame.cues | {"ended"}
    return replace(frame, verb="", rest=rest, negated=True, tense="present", cues=cues)


def _with_and_without(frame: Frame) -> Iterator[Frame]:
    """ "Takes tea without milk" denies "takes tea with milk"."""
    at = next((at for at, each in enumerate(frame.rest) if each.link == "without"), None)
    if at is None or frame.negated:
        yield frame
        return
    if at or frame.verb != "be":
        yield replace(frame, rest=frame.rest[:at])
    verb = "have" if frame.verb == "be" else frame.verb
    rest = (*frame.rest[:at], replace(frame.rest[at], link=""))
    yield replace(frame, verb=verb, rest=rest, negated=True)


def _possessions(frame: Frame) -> Iterator[Frame]:
    """To speak of "my son" is to have one."""
    if frame.tense != "present" or frame.negated:
        return
    implied = frozenset({"implied"})
    for phrase in (*frame.subject[:1], *frame.rest):
        is_own = phrase in frame.subject or not frame.subject
        for token in (*phrase.owners[:1], *phrase.tokens[:2]):
            is_possession = kinds.kinds_of(token.term) & _POSSESSIONS
            is_head = token.term == phrase.head or token in phrase.owners or phrase.is_name
            is_mine = phrase.determiner == "my" or (frame.verb == term("drive") and not phrase.link)
            if is_possession and is_head and is_mine and is_own:
                yield Frame((), "have", (Phrase("", (token,), "a"),), cues=implied)
    said = {frame.verb_word, *(token.word for token in tokens_of(frame.rest[:1]))}
    if frame.verb == "be" and frame.rest and frame.rest[0].tokens[-1].word in _WITHOUT_PARTNER:
        partner = "partner" if "single" in said else "spouse"
        yield Frame(frame.subject, "have", (Phrase("", (plain(partner),)),), negated=True, cues=implied)
    if frame.verb == "live" and "alone" in said:
        for other in ("partner", "child", "roommate", "flatmate", "parent"):
            company = (Phrase("with", (plain(other),)),)
            yield Frame(frame.subject, "live", company, negated=True, cues=implied)
    if frame.verb in {"be", term("retire")} and said & {"unemployed", "retired", "jobless"}:
        yield Frame(frame.subject, "work", (), negated=True, cues=implied | {"jobless"})
