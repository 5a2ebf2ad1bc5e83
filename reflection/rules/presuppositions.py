"""What a clause takes for granted: to speak of "my son" is to have one."""

from collections.abc import Iterator
from dataclasses import replace

from memories.extraction.parser.lexicon import sentiments
from reflection.rules.frames import Frame, Phrase, noun, tokens_of
from reflection.rules.lexicon import grammar, kinds
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.synonyms import term, terms

_IMPLIED = frozenset({"implied"})
_POSSESSIONS = terms("pet child sibling partner car")
_DEPENDANTS = terms("pet child sibling garden")
_LOSING = grammar.PARTING | terms("die pass pass_away break scrap lose bury put_down miss")
_JOBLESS = frozenset({"unemployed", "retired", "jobless", "out of work", "between jobs"})
_COMPANY = ("partner", "child", "roommate", "flatmate", "parent")
_ABOUT = frozenset({"with", "about", "by", "in", "at", "of"})
_LABOURS = terms("""
    work write build negotiate investigate fix draft review wait finish debug implement process test
""")
_JUDGING = terms("find consider think")


def under_each_name(frame: Frame) -> Iterator[Frame]:
    """What is said of "my son Leo" is said of Leo, and of a son."""
    parts = _apposed(frame.subject[0]) if len(frame.subject) == 1 else None
    if parts is None:
        yield frame
        return
    role, name = parts
    yield replace(frame, subject=(name,))
    yield replace(frame, subject=(role,), cues=frame.cues | {"implied", "alias"})


def _apposed(phrase: Phrase) -> tuple[Phrase, Phrase] | None:
    words = [token for token in phrase.tokens if token.word not in {"named", "called"}]
    at = next((at for at, token in enumerate(words) if token.is_name and at), None)
    if at is None or words[at - 1].term not in kinds.BEINGS:
        return None
    if not all(token.is_name for token in words[at:]):
        return None
    role = tuple(token for token in words[:at] if not token.value)
    return replace(phrase, link="", tokens=role), Phrase("", tuple(words[at:]))


def of(frame: Frame) -> Iterator[Frame]:
    if frame.cues & {"former", "unsure"}:
        return
    if frame.verb not in _LOSING:
        yield from _possessions(frame)
    if (
        frame.tense == "present"
        and frame.negated
        and frame.verb_word == "married"
        and not frame.rest
    ):
        yield Frame(frame.subject, "have", (noun("spouse"),), negated=True, cues=_IMPLIED)
    if frame.verb_word in {"died", "passed away"} and not frame.negated and frame.subject:
        yield from _bereavement(frame.subject[0])
    if frame.tense == "present" and not frame.negated:
        yield from _circumstances(frame)
        yield from _attitudes(frame)
        yield from _unfinished(frame)


def _possessions(frame: Frame) -> Iterator[Frame]:
    is_current = frame.tense == "present" and not frame.negated and not frame.subject
    is_lately = frame.tense == "past" and not frame.negated and not frame.subject
    kept = (each for each in frame.rest if is_current or (is_lately and _is_household(each)))
    subjects = (
        frame.subject[:2] if frame.subject and frame.subject[0].is_self else frame.subject[:1]
    )
    for phrase in (*subjects, *kept):
        is_had = frame.verb in {"have", "own", term("drive")} and phrase in frame.rest[:1]
        if phrase.determiner != "my" and not is_had:
            continue
        for token in (*phrase.owners[:1], *phrase.tokens[:2]):
            is_head = token.term == phrase.head or token in phrase.owners or phrase.is_name
            is_kept = (
                phrase.determiner == "my" and token.term not in grammar.EMPTY and not phrase.owners
            )
            is_whole = is_kept and token.term == phrase.head and phrase not in frame.subject
            is_whole = is_whole and token.word not in STATES
            if is_whole or (is_head and kinds.kinds_of(token.term) & _POSSESSIONS):
                yield Frame((), "have", (Phrase("", (token,), "a"),), cues=_IMPLIED)
        if parts := _apposed(phrase):
            role, name = parts
            is_sole = term("partner") in kinds.kinds_of(role.head)
            cues = _IMPLIED if is_sole else _IMPLIED | {"alias"}
            yield Frame((replace(role, determiner="my"),), "name", (name,), cues=cues)


def _bereavement(dead: Phrase) -> Iterator[Frame]:
    if dead.determiner == "my" and not dead.owners and dead.tokens[0].term in kinds.PETS:
        pet = Phrase("", dead.tokens, "a")
        yield Frame((), "have", (pet,), negated=True, cues=_IMPLIED)


def _is_household(phrase: Phrase) -> bool:
    """Whoever "took my cat to the vet" most likely has it still."""
    is_own = phrase.determiner == "my" and not phrase.owners
    return is_own and bool(kinds.kinds_of(phrase.head) & _DEPENDANTS)


def _circumstances(frame: Frame) -> Iterator[Frame]:
    said = {frame.verb_word, *(each.tokens[-1].word for each in frame.rest[:1])}
    denial = Frame(frame.subject, "have", (), negated=True, cues=_IMPLIED)
    if frame.verb == "be" and said & {"single", "unmarried"}:
        partner = "partner" if "single" in said else "spouse"
        yield replace(denial, rest=(noun(partner),))
    if said & {"married", "engaged", "dating"}:
        partner = "spouse" if "married" in said else "partner"
        yield replace(denial, rest=(noun(partner),), negated=False)
    if frame.verb == "live" and "alone" in said:
        yield from (replace(denial, verb="live", rest=(noun(other),)) for other in _COMPANY)
    if said & _JOBLESS:
        yield replace(denial, verb="work", cues=_IMPLIED | {"jobless"})


def _unfinished(frame: Frame) -> Iterator[Frame]:
    """What is being worked on, or waited for, is not done."""
    if frame.verb not in _LABOURS or "ongoing" not in frame.cues:
        return
    thing = frame.subject if frame.is_passive else frame.rest[:1]
    if thing and thing[0].determiner in {"the", "my"} and thing[0].link in {"", "on", "for"}:
        states = ["unsigned"] * (frame.verb in terms("negotiate draft")) + ["pending"]
        states += ["undelivered"] * (frame.verb == "wait")
        for state in states:
            yield Frame((replace(thing[0], link=""),), "be", (noun(state),), cues=_IMPLIED)


def _attitudes(frame: Frame) -> Iterator[Frame]:
    liking = Frame(frame.subject, "like", frame.rest, cues=_IMPLIED)
    if frame.verb in {"afraid", "avoid"}:
        yield replace(liking, negated=True)
    if frame.verb == "avoid":
        yield replace(liking, verb="", negated=True)
    feeling = (
        frame.rest[0].tokens[-1].word if frame.rest and frame.verb == "be" else frame.verb_word
    )
    about = tuple(each for each in frame.rest if each.link in _ABOUT)
    if about and feeling in sentiments.CONTENT | sentiments.DISCONTENT:
        yield replace(liking, rest=about, negated=feeling in sentiments.DISCONTENT)
    last = frame.rest[-1].tokens[-1].word if frame.rest else frame.verb_word
    if last in sentiments.PRAISE | sentiments.SCORN:
        if frame.verb in _JUDGING and len(frame.rest) == 1 and frame.rest[0].tokens[1:]:
            thing = replace(frame.rest[0], tokens=frame.rest[0].tokens[:-1])
            yield replace(liking, rest=(thing,), negated=last in sentiments.SCORN)
        elif frame.subject and frame.verb_word in grammar.BE | {last}:
            yield replace(liking, subject=(), rest=frame.subject, negated=last in sentiments.SCORN)
    for label, liked in ((frame.subject, frame.rest), (frame.rest, frame.subject)):
        is_favourite = label and any(each.term == term("favourite") for each in label[0].tokens)
        if is_favourite and liked and frame.verb == "be":
            owner = (Phrase("", label[0].owners, label[0].determiner),) if label[0].owners else ()
            if any(not token.value for token in tokens_of(liked)):
                yield replace(liking, subject=owner, rest=liked)
