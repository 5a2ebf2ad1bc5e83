"""The attributes that a frame gives and that have one value at a time: a home, an owner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reflection.rules.frames import Frame, Phrase, content, tokens_of
from reflection.rules.lexicon import attributes as lexicon
from reflection.rules.lexicon import grammar, kinds, places
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import is_past, is_plural
from reflection.rules.lexicon.synonyms import term, terms

# The name of those that no list has. Their noun is part of the holder.
UNNAMED = "same attribute"
_TIMELESS = frozenset({"birthplace", "origin", "cause", "subject of study"})
_COMMON_VALUES = frozenset({"occupation", "cause", "favourite", "subject of study", "plan", "car"})
_OF_PEOPLE = frozenset({"employer", "occupation", "manager", "partner", "car", "school"})
_PLANS = terms("plan tier subscription package account person customer user subscriber")
_HAVING_A_JOB = terms("be have start get take land accept become join")
_SENDING = terms("ship deliver mail")
_FAVOURITE = term("favourite")


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str  # in our own words, and so fit for a reason
    holder: frozenset[str]  # whose it is, and what narrows it
    value: frozenset[str]
    is_named: bool = False
    head: str = ""
    initials: str = ""
    is_sole: bool = True  # "a Canon printer" may be one of two, and "my printer" is not
    is_sure: bool = True  # enough to supersede by


def of(frame: Frame) -> Iterator[Attribute]:
    if frame.negated or frame.tense == "intended" or frame.cues & {"listed", "also", "sometimes"}:
        return
    is_present = frame.tense == "present" and "former" not in frame.cues
    for reader in (_by_verb, _by_leading, _by_purpose, _by_object, _by_noun, _by_description):
        for found in reader(frame):
            is_outcome = frame.is_passive and found.name in {"owner", "address"}
            if found.name == "name" and found.holder and found.holder <= kinds.PARTNERS:
                found = replace(found, name="partner", holder=frozenset())
            if found.value and (is_present or is_outcome or found.name in _TIMELESS):
                yield found


def _made(name: str, holder: frozenset[str], phrases: Sequence[Phrase]) -> Attribute:
    phrase = phrases[0]
    tokens = [token for token in tokens_of(phrases) if not token.value]
    names = [token for token in tokens if token.is_name]
    is_street = any(token.term in lexicon.ADDRESS_WORDS for token in phrase.tokens[1:])
    is_numbered = bool(phrase.tokens[0].value and names)
    if name in {"address", "location"} and (is_street or is_numbered):
        street = frozenset(token.term for token in phrase.tokens) - lexicon.ADDRESS_WORDS
        holder = holder - _SENDING | {"ship"} if holder & _SENDING else holder
        return Attribute("address", holder, street, is_named=True)
    if name == "address":
        return Attribute(name, holder, frozenset())
    is_named = phrase.is_name and name not in {"occupation", "cause"}
    value = content(names if is_named else tokens) - lexicon.NAME_TRIMMINGS - holder
    initials = "".join(token.word[0] for token in names)
    return Attribute(name, holder, value, is_named, phrase.head, initials)


def _by_verb(frame: Frame) -> Iterator[Attribute]:
    """As in "lives in Leeds"."""
    for at, phrase in enumerate(frame.rest):
        name = _name_after_verb(frame, at)
        if name is None:
            continue
        holder = frame.subject_words
        if "changed" not in frame.cues:  # to have moved in the spring is not to live there then
            holder |= content(tokens_of(frame.rest)) & grammar.SEASONS
        if name == "favourite":
            holder |= {"team"}
        elif name == "address":
            holder |= {frame.verb} & _SENDING
        elif name in {"host", "language"} and at and not frame.rest[0].link:
            holder = content(tokens_of(frame.rest[:at]))  # "we keep the logs in Loki"
        found = _made(name, holder, frame.rest[at:] if name == "cause" else [phrase])
        if found.name == "location" and frame.verb == "move":  # one can move to Python, too
            if found.value & kinds.OF_THINGS.keys():
                continue
            found = replace(found, is_sure=bool(found.value & places.PLACES))
        if found.is_named or name in _COMMON_VALUES | {"owner"}:
            yield found


def _name_after_verb(frame: Frame, at: int) -> str | None:
    phrase = frame.rest[at]
    before = frame.rest[at - 1].head if at else ""
    if phrase.link in {"at", "for", "with"} and frame.verb in _HAVING_A_JOB:
        if before == "student":
            return "school"
        if before in kinds.OCCUPATIONS or before in lexicon.JOBS:
            return "employer"
    if frame.verb == "be" and phrase.link in {"in", "at"} and frame.subject and not at:
        is_timed = any(each.value and each.value.dimension == "time" for each in phrase.tokens)
        return None if is_timed else "location"
    if frame.verb == "join" and not at and any(each.link == "as" for each in frame.rest):
        return "employer"
    if frame.verb in {"go", "attend"} and phrase.head in lexicon.SCHOOLS:
        return "school"
    name = lexicon.BY_VERB.get((frame.verb, phrase.link))
    is_thing = bool(frame.subject) and frame.subject[0].head in grammar.GENERIC
    is_misread = (
        (at and not phrase.link)
        or (name in _OF_PEOPLE and is_thing)
        or (name == "name" and frame.verb == "call" and not frame.is_passive)
        or (name == "location" and frame.verb in grammar.EMPTY and not frame.subject)
        or (name == "favourite" and (frame.subject or phrase.determiner or not phrase.is_name))
    )
    return None if is_misread else name


def _by_leading(frame: Frame) -> Iterator[Attribute]:
    """As in "Ana leads the migration", which gives the migration's owner."""
    thing = [each for each in frame.rest if each.words]
    if frame.verb not in lexicon.LEADING or frame.is_passive or not thing or thing[0].link:
        return
    first = thing[0]
    is_definite = first.determiner == "the" or first.is_name or bool(frame.subject)
    if is_definite and first.determiner != "a" and (frame.verb != "run" or first.determiner):
        owner = frame.subject_words or frozenset({"user"})
        yield Attribute("owner", content(tokens_of(thing)), owner, is_named=True)


def _by_purpose(frame: Frame) -> Iterator[Attribute]:
    """A tool for a purpose, and whatever a thing is done by or in."""
    rest = [each for each in frame.rest if each.words]
    if not rest or not rest[0].is_name:
        return
    if frame.verb == "use" and len(rest) == 2 and rest[1].link in {"for", "as"}:
        purpose = (frame.subject_words - {"team"}) | content(rest[1].tokens)
        if not rest[1].is_name and rest[1].determiner != "the" and purpose - {"work", "fun"}:
            yield _made("tool", purpose, rest)
    is_thing = any(each.determiner and each.head not in kinds.BEINGS for each in frame.subject[:1])
    if is_thing and frame.is_passive and len(rest) == 1 and frame.verb not in lexicon.OPEN_ENDED:
        link = "in" if rest[0].link in {"with", "on", "at"} else rest[0].link
        yield _made(UNNAMED, frame.subject_words | {frame.verb, link}, rest)


def _by_object(frame: Frame) -> Iterator[Attribute]:
    """As in "has a Canon printer" and "has a degree in law"."""
    rest = [each for each in frame.rest if each.words]
    if not rest:
        return
    thing, holder = rest[0], frame.subject_words
    is_make = thing.head in kinds.DEVICES and thing.is_name
    if frame.verb in {"have", "own", "use"} and (is_make or thing.head == "pronoun"):
        yield replace(_made(UNNAMED, holder | {thing.head}, rest), is_sole=thing.determiner != "a")
    if len(rest) == 2 and [each.word for each in thing.words] == ["degree"]:
        yield _made("subject of study" if rest[1].link == "in" else "school", holder, rest[1:])
    if len(rest) == 2 and frame.verb == "study" and rest[1].head in lexicon.SCHOOLS:
        yield _made("subject of study", holder, rest[:1])


def _by_noun(frame: Frame) -> Iterator[Attribute]:
    """As in "her manager is Ana" and "Ana is her manager"."""
    rest = tuple(each for each in frame.rest if each.link != "since")
    if not frame.subject or not rest:
        return
    is_changed = "changed" in frame.cues and frame.verb not in lexicon.LEADING
    if not is_changed and (frame.verb != "be" or rest[0].link):
        return
    yield from _named_by(frame.subject, rest[:1] if rest[0].is_name else rest)
    if rest[0].determiner in {"the", "my"} and frame.subject[0].determiner != "my":
        # A sentence's first word has a capital whatever it is, so only its bareness marks a name.
        yield from _named_by(rest, frame.subject, is_named=not frame.subject[0].determiner)


def _named_by(
    label: Sequence[Phrase], value: Sequence[Phrase], *, is_named: bool = False
) -> Iterator[Attribute]:
    main = label[0]
    if not main.words or main.determiner == "a":
        return
    head = main.words[-1]
    words = content(tokens_of(label)) | ({head.term} & lexicon.BY_NOUN.keys())
    is_singled = bool(words & lexicon.SINGLING) or any(each.word == "best" for each in main.tokens)
    is_several = is_plural(head.word) and head.word not in {"headquarters", "pronouns"}
    if head.is_name or is_several or (head.term in lexicon.MANY_VALUED and not is_singled):
        return
    found = _made(*_name_and_holder(main, words), value)
    is_common = found.name in _COMMON_VALUES or is_singled or head.term in lexicon.COMMON_VALUED
    if not found.is_named and _is_remark(value[0]):
        return
    is_make = found.is_named and main.determiner == "my" and head.term not in kinds.BEINGS
    is_common = is_common or head.term in kinds.kinds_of(value[0].head) - {value[0].head}  # a breed
    is_kind = value[0].determiner == "a" and not is_make  # "my sister is a Leo"
    is_somebody = not main.determiner and len(main.words) == 1 and found.name == UNNAMED
    if is_common or ((found.is_named or is_named) and not is_kind and not is_somebody):
        yield replace(found, is_named=found.is_named or is_named)


def _name_and_holder(label: Phrase, words: frozenset[str]) -> tuple[str, frozenset[str]]:
    if _FAVOURITE in words:
        return "favourite", words - {_FAVOURITE}
    if label.head not in lexicon.BY_NOUN:
        return UNNAMED, words
    name, holder = lexicon.BY_NOUN[label.head], words - {label.head}
    if name == "owner" and holder <= {"team"} and label.head != "owner":  # "my team lead"
        return "manager", holder
    if name == "manager" and holder and not label.owners:  # "the project manager"
        return "owner", holder
    return name, holder


def _is_remark(value: Phrase) -> bool:
    """As in "my car is broken", which does not say which car it is."""
    last = value.tokens[-1]
    is_quality = last.word in STATES or last.word in grammar.REMARKS or is_past(last.word)
    return bool(last.value) or (is_quality and last.term not in kinds.OF_THINGS)


def _by_description(frame: Frame) -> Iterator[Attribute]:
    """As in "is a nurse" and "is on the Pro plan"."""
    for at, phrase in enumerate(frame.rest):
        is_said = not at and not phrase.link and frame.verb in {"be", term("become")}
        is_said = is_said or (phrase.link == "as" and frame.verb in _HAVING_A_JOB)
        is_job = phrase.head in kinds.OCCUPATIONS and phrase.determiner in {"a", ""}
        if is_said and is_job and not {each.term for each in phrase.tokens} & grammar.AMATEUR:
            found = _made("occupation", frame.subject_words, [phrase])
            yield replace(found, is_sure=phrase.head not in kinds.SIDELINES)
        if frame.verb in grammar.HOLDING or "changed" in frame.cues:
            is_bare = len(phrase.tokens) == 1 and phrase.is_name
            named = phrase.tokens if is_bare else phrase.tokens[:-1] * (phrase.head in _PLANS)
            tiers = frozenset(token.term for token in named) & kinds.TIERS
            holder = frame.subject_words - _PLANS - {"team", "company"}
            yield Attribute("plan", holder, tiers, is_named=True)
