"""Two values of an attribute that has one at a time, such as a home or an owner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reflection.rules.findings import Finding
from reflection.rules.frames import Frame, Phrase, content, tokens_of
from reflection.rules.lexicon import attributes as lexicon
from reflection.rules.lexicon import grammar, kinds, places
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import is_past, is_plural
from reflection.rules.lexicon.synonyms import term, terms

_TIMELESS = frozenset({"birthplace", "origin", "cause", "subject of study", "name"})
_COMMON_VALUES = frozenset({"occupation", "cause", "favourite", "subject of study", "plan", "car"})
_OF_PEOPLE = frozenset({"employer", "occupation", "manager", "partner", "car", "school"})
_PLANS = terms("plan tier subscription package account person")
_TAKING_A_JOB = terms("be have start get take land accept become")
_SENDING = terms("ship deliver mail")
_UNNAMED = "one attribute"


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str  # in our own words, and so fit for a reason
    holder: frozenset[str]  # whose it is, and what narrows it
    value: frozenset[str]
    is_named: bool = False
    head: str = ""
    initials: str = ""
    is_sole: bool = True  # "a Canon printer" may be one of two, and "my printer" is not


def of(frame: Frame) -> Iterator[Attribute]:
    if frame.negated or frame.tense == "intended" or frame.cues & {"listed", "also"}:
        return
    for found in (*_by_verb(frame), *_by_noun(frame), *_by_description(frame)):
        is_outcome = frame.is_passive and found.name in {"owner", "address"}
        is_current = (frame.tense == "present" or is_outcome) and "former" not in frame.cues
        is_current = is_current or found.name in _TIMELESS - {"name"}
        if found.name == "name" and found.holder and found.holder <= kinds.PARTNERS:
            found = replace(found, name="partner", holder=frozenset())
        if found.value and is_current and "sometimes" not in frame.cues:
            yield found


def _made(name: str, holder: frozenset[str], phrases: Sequence[Phrase]) -> Attribute:
    phrase = phrases[0]
    tokens = [token for token in tokens_of(phrases) if not token.value or name == "address"]
    names = [token for token in tokens if token.is_name and not token.value]
    is_named = phrase.is_name and bool(names) and name not in {"occupation", "cause"}
    is_numbered = bool(phrase.tokens[0].value and names) and name in {"address", "location"}
    if name == "address" or is_numbered or any(t.term in lexicon.ADDRESS_WORDS for t in names):
        if not is_numbered and not any(token.term in lexicon.ADDRESS_WORDS for token in tokens):
            return Attribute(name, holder, frozenset())
        value = {token.term for token in phrase.tokens} - lexicon.ADDRESS_WORDS
        is_for_parcels = holder & _SENDING
        holder = holder - _SENDING | {"ship"} if is_for_parcels else holder
        return Attribute("address", holder, frozenset(value), is_named=True)
    value = content(names if is_named else tokens) - lexicon.NAME_TRIMMINGS - holder
    initials = "".join(token.word[0] for token in names)
    return Attribute(name, holder, value, is_named, phrase.head, initials)


def _by_verb(frame: Frame) -> Iterator[Attribute]:
    holder = frame.subject_words | (content(tokens_of(frame.rest)) & grammar.SEASONS)
    is_person = not frame.subject or frame.subject[0].head not in grammar.GENERIC
    for at, phrase in enumerate(frame.rest):
        name = lexicon.BY_VERB.get((frame.verb, phrase.link))
        if frame.verb == "be" and phrase.link in {"in", "at"} and frame.subject and not at:
            is_timed = any(each.value and each.value.dimension == "time" for each in phrase.tokens)
            name = None if is_timed else "location"
        if phrase.link in {"at", "for", "with"} and at and _is_job(frame.rest[at - 1]):
            is_student = frame.rest[at - 1].head == "student"
            name = ("school" if is_student else "employer") if frame.verb in _TAKING_A_JOB else name
        if frame.verb == "join" and not at and any(each.link == "as" for each in frame.rest):
            name = "employer"
        if frame.verb in {"go", "attend"} and phrase.head in lexicon.SCHOOLS and phrase.is_name:
            name = "school"
        if name == "favourite":
            if phrase.is_name and not frame.subject and not phrase.determiner:
                yield _made(name, frozenset({"team"}), [phrase])
            continue
        if not name or (not phrase.link and at) or (name in _OF_PEOPLE and not is_person):
            continue
        if name == "name" and not (frame.is_passive or frame.verb != "call"):
            continue
        if name == "location" and not frame.subject and frame.verb in grammar.EMPTY:
            continue
        if name == "address":
            holder |= {frame.verb} & _SENDING
        if name in {"host", "language"} and at and not frame.rest[0].link:
            holder = content(tokens_of(frame.rest[:at]))  # "we keep the logs in Loki"
        found = _made(name, holder, frame.rest[at:] if name == "cause" else [phrase])
        if found.is_named or name in _COMMON_VALUES or (name == "owner" and found.value):
            yield found
    yield from _by_pattern(frame)
    if frame.verb in lexicon.LEADING and not frame.is_passive and frame.rest:
        thing = [each for each in frame.rest if each.words]
        if thing and not thing[0].link and thing[0].determiner != "a":
            owner = frame.subject_words or frozenset({"user"})
            is_definite = thing[0].determiner == "the" or thing[0].is_name or frame.subject
            if is_definite and (frame.verb != "run" or thing[0].determiner):
                yield Attribute("owner", content(tokens_of(thing)), owner, is_named=True)


def _by_pattern(frame: Frame) -> Iterator[Attribute]:
    """Attributes that no list has: a tool for a purpose, and what a thing is done by or in."""
    rest = [each for each in frame.rest if each.words]
    if frame.verb == "use" and len(rest) == 2 and rest[0].is_name and rest[1].link in {"for", "as"}:
        purpose = (frame.subject_words - {"team"}) | content(rest[1].tokens)
        if not rest[1].is_name and rest[1].determiner != "the" and purpose - {"work", "fun"}:
            yield _made("tool", purpose, rest)
    is_thing = bool(frame.subject) and frame.subject[0].head not in kinds.BEINGS
    if is_thing and frame.is_passive and len(rest) == 1 and rest[0].is_name:
        if frame.verb not in lexicon.OPEN_ENDED and frame.subject[0].determiner:
            link = "in" if rest[0].link in {"with", "on", "at"} else rest[0].link
            yield _made(_UNNAMED, frame.subject_words | {frame.verb, link}, rest)
    is_degree = len(rest) > 1 and rest[0].head == term("degree") and rest[1].link == "in"
    if (
        frame.verb in {"have", "own", "use"}
        and rest
        and rest[0].head in kinds.DEVICES
        and rest[0].is_name
    ):
        found = _made(_UNNAMED, frame.subject_words | {rest[0].head}, rest)
        yield replace(found, is_sole=rest[0].determiner != "a")
    if frame.verb in {"have", "use"} and rest and rest[0].head == "pronoun":
        yield _made(_UNNAMED, frame.subject_words | {"pronoun"}, rest)
    if is_degree and len(rest[0].words) == 1:
        yield _made("subject of study", frame.subject_words, rest[1:])
    if frame.verb == "study" and len(rest) == 2 and rest[1].head in lexicon.SCHOOLS:
        yield _made("subject of study", frame.subject_words, rest[:1])


def _is_job(phrase: Phrase) -> bool:
    return phrase.head in kinds.OCCUPATIONS or phrase.head in lexicon.JOBS


def _by_noun(frame: Frame) -> Iterator[Attribute]:
    """ "Her manager is Ana", and "Ana is her manager"."""
    is_changed = "changed" in frame.cues and frame.verb not in lexicon.LEADING
    is_copular = frame.verb == "be" or (is_changed and bool(frame.subject))
    if not is_copular or not frame.rest or (frame.rest[0].link and "changed" not in frame.cues):
        return
    rest = tuple(each for each in frame.rest if each.link != "since")
    if frame.subject and rest:
        yield from _named_by(frame.subject, rest[:1] if rest[0].is_name else rest)
    is_role = bool(rest) and (rest[0].determiner in {"the", "my"} or bool(rest[0].owners))
    if is_role and frame.subject and frame.subject[0].determiner != "my":
        for found in _named_by(rest, frame.subject, is_named=not frame.subject[0].determiner):
            yield found


def _named_by(
    noun: Sequence[Phrase], value: Sequence[Phrase], *, is_named: bool = False
) -> Iterator[Attribute]:
    main = noun[0]
    if not main.words or main.determiner == "a" or not value[0].tokens:
        return
    words = content(tokens_of(noun)) | ({main.head} & lexicon.BY_NOUN.keys())
    singling = words & lexicon.SINGLING or any(each.word == "best" for each in main.tokens)
    head = main.words[-1]
    if is_plural(head.word) and head.word != "headquarters" and head.term != "pronoun":
        return
    if head.term in lexicon.MANY_VALUED and not singling:
        return
    name = lexicon.BY_NOUN.get(head.term, _UNNAMED)
    if term("favourite") in words:
        name, holder = "favourite", words - {term("favourite")}
    else:
        holder = words if name == _UNNAMED else words - {head.term}
    if name == "owner" and not holder - {"team"} and head.term != "owner":
        name = "manager"
    elif name == "manager" and holder and not main.owners:
        name = "owner"
    found = _made(name, holder, value)
    last = value[0].tokens[-1].word
    is_remark = not (found.is_named or last in kinds.OF_THINGS) and (
        last in STATES or is_past(last) or last in grammar.REMARKS
    )
    is_common = name in _COMMON_VALUES or singling or head.term in lexicon.COMMON_VALUED
    if is_named and not found.is_named:
        found = Attribute(name, holder, found.value, is_named=name != "favourite")
    is_kind = value[0].determiner == "a" and name not in _COMMON_VALUES and not is_common
    is_kind = is_kind and not (head.term in kinds.DEVICES and found.is_named)
    is_bare_name = (
        not main.determiner and len(main.words) == 1 and not is_common and name == _UNNAMED
    )
    if not (is_remark or is_kind or head.is_name or is_bare_name) and (found.is_named or is_common):
        yield found


def _by_description(frame: Frame) -> Iterator[Attribute]:
    for at, phrase in enumerate(frame.rest):
        is_said = (not at and not phrase.link and frame.verb in {"be", term("become")}) or (
            phrase.link == "as" and frame.verb in _TAKING_A_JOB | {"join"}
        )
        if is_said and phrase.head in kinds.OCCUPATIONS and phrase.determiner in {"a", ""}:
            if not content(phrase.tokens) & grammar.AMATEUR:
                yield _made("occupation", frame.subject_words, [phrase])
        tiers = {token.term for token in phrase.tokens[:-1]} & kinds.TIERS
        if frame.verb in grammar.HOLDING or "changed" in frame.cues:
            holder = frame.subject_words - _PLANS - {"team", "company"}
            if phrase.head in _PLANS | {"customer", "user", "subscriber"} and tiers:
                yield Attribute("plan", holder, frozenset(tiers), is_named=True)
            elif phrase.head in kinds.TIERS and phrase.is_name and len(phrase.tokens) == 1:
                yield Attribute("plan", holder, frozenset({phrase.head}), is_named=True)


def rivalry(ours: Attribute, theirs: Attribute) -> bool:
    if ours.name != theirs.name or not _same_holder(ours, theirs):
        return False
    if not (ours.is_sole or theirs.is_sole):
        return False
    if ours.name == "address":
        return not (ours.value <= theirs.value or theirs.value <= ours.value)
    if ours.name == "occupation":
        return _are_other_jobs(ours, theirs)
    if ours.is_named != theirs.is_named and ours.name not in {
        "favourite",
        "owner",
        "plan",
        _UNNAMED,
    }:
        return False
    first, second = ours.value - theirs.value, theirs.value - ours.value
    if not first or not second or _are_nested(first, second) or _are_nested(second, first):
        return False
    if _abbreviates(ours, theirs) or _abbreviates(theirs, ours) or _are_unlike(first, second):
        return False
    if ours.name == "cause" and ours.value & theirs.value:
        return False
    if ours.name in {"location", "birthplace", "origin"}:
        return not ours.value & theirs.value - places.WIDE and _are_apart(first, second)
    return True


def _same_holder(ours: Attribute, theirs: Attribute) -> bool:
    first, second = ours.holder - theirs.holder, theirs.holder - ours.holder
    first, second = first - lexicon.SINGLING, second - lexicon.SINGLING
    if first and second:
        return False
    shared = ours.holder & theirs.holder
    if ours.name == "favourite":
        return not first | second or (
            "team" in shared and first | second <= kinds.kinds_under("sport")
        )
    slight = grammar.GENERIC if shared else grammar.BELONGINGS
    return first | second <= slight - grammar.DISTINGUISHING


def _are_nested(inner: frozenset[str], outer: frozenset[str]) -> bool:
    return any(
        places.lies_in(word, other)
        or other in kinds.kinds_of(word)
        or (len(other) > 2 and word.startswith(other))  # Sam and Samantha
        for word in inner
        for other in outer
    )


def _abbreviates(short: Attribute, long: Attribute) -> bool:
    return len(long.initials) > 1 and long.initials in short.value


def _are_unlike(first: frozenset[str], second: frozenset[str]) -> bool:
    """English and Markdown answer different questions."""
    ours, theirs = (
        {kinds.OF_THINGS.get(word) for word in words} - {None} for words in (first, second)
    )
    return bool(ours and theirs and ours != theirs) or (
        ours | theirs == {"language"} and not (ours and theirs)
    )


def _are_apart(first: frozenset[str], second: frozenset[str]) -> bool:
    """A place that we do not know may lie in a country or a large city that we do."""
    if bool(first & places.PLACES) == bool(second & places.PLACES):
        return True
    return not (first | second) & places.PLACES <= places.WIDE


def _are_other_jobs(ours: Attribute, theirs: Attribute) -> bool:
    heads = {ours.head, theirs.head}
    if ours.value <= theirs.value or theirs.value <= ours.value or heads & kinds.RANKS:
        return False
    if len(heads) == 1:
        ranks = {"junior", "senior"}
        return ranks <= ours.value ^ theirs.value
    return not any(heads <= group for group in kinds.LIKE_JOBS)


def two_values(
    earlier: Frame, later: Frame, ours: Sequence[Attribute], theirs: Sequence[Attribute]
) -> Finding | None:
    for first in ours:
        for second in theirs:
            if not rivalry(first, second):
                continue
            stated = first.holder | first.value | {earlier.verb, first.head}
            left = earlier.words - stated - lexicon.BY_NOUN.keys() - lexicon.NAME_TRIMMINGS
            is_whole = not left - grammar.GENERIC - lexicon.ADDRESS_WORDS - {"responsible"}
            what = first.name if first.name == _UNNAMED else f"the {first.name}"
            return Finding("value", f"They give different values for {what}.", is_whole)
    return None
