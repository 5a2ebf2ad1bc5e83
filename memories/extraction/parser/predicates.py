"""What a clause says of its subject: each object, the words that lead to it, and the relation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memories.extraction.contract import EntityType, RelationType
from memories.extraction.parser import phrases, wording
from memories.extraction.parser.lexicon import chatter, nouns, topics, verbs
from memories.extraction.parser.phrases import action_of
from memories.extraction.parser.terms import type_of
from memories.extraction.parser.tree import AUXILIARIES, Word

_ORDER = {
    "before": RelationType.BEFORE,
    "after": RelationType.BEFORE,
    "during": RelationType.DURING,
}
_CONVERSE_WORDS = {
    RelationType.PART_OF: "is part of",
    RelationType.CAUSES: "causes",
    RelationType.WORKS_AT: "works at",
    RelationType.BEFORE: "comes before",
}
_LINKING = frozenset({"accept", "be", "become", "get", "have", "land", "open", "start", "take"})
_INTENDING = verbs.PLANNING - {"decide"}
_ENDING = frozenset({"quit", "stop"})
_BEINGS = {EntityType.PERSON, EntityType.ANIMAL}


@dataclass(frozen=True, slots=True)
class Predicate:
    words: str
    relation: RelationType
    object: Word
    negated: bool = False
    is_converse: bool = False  # the relation runs from the object to the subject
    subject: Word | None = None  # where it is not the clause's own


def is_negated(verb: Word) -> bool:
    action = action_of(verb)
    complement = action.child("dobj", "attr", "acomp")
    if complement and (complement.determiner == "no" or complement.child("neg")):
        return True
    return bool(verb.child("neg") or action.child("neg")) or any(
        word.lower == "longer" and word.lefts for word in verb.children
    )


def of(verb: Word, subject: Word) -> Iterator[Predicate]:
    action = action_of(verb)
    negated = is_negated(verb) or (verb.lemma in _ENDING and action is not verb)
    words = _verb_words(verb, action)
    is_disliked = verb.lemma == "stand" if negated else verb.lemma in verbs.DISLIKING - {"avoid"}
    if is_disliked and (target := verb.child("dobj", "xcomp")):
        # So that "hates" meets "likes" as the same relation, denied.
        yield Predicate("likes", RelationType.PREFERS, target, negated=True)
        return
    # Someone who plans to live in Rome, or used to, is not located there.
    is_elsewhen = action is not verb and (verb.lemma in _INTENDING or verb.lower == "used")
    for predicate in _predicates(action, subject, words):
        relation = RelationType.RELATED_TO if is_elsewhen else predicate.relation
        yield replace(predicate, relation=relation, negated=negated)


def _short(noun: Word) -> str:
    """An object as it stands inside a predicate: "is software engineer at"."""
    return " ".join(word.text for word in [*noun.dependents("compound"), noun])


def _is_nothing(noun: Word) -> bool:
    return (noun.lemma in chatter.VAGUE and not noun.object_of("of")) or noun.lemma == "front"


def _verb_words(verb: Word, action: Word) -> str:
    negated = verb.child("neg") is not None
    auxiliaries = verb.dependents(*AUXILIARIES)
    if verb.lemma in _ENDING and action is not verb:
        return wording.third_person(action.lemma)
    if negated and auxiliaries and auxiliaries[0].lower in {"do", "does"}:
        words = [wording.third_person(verb.lemma)]
    else:
        words = [word.lower for word in (*auxiliaries, verb)]
    words += [word.lower for word in verb.dependents("prt")]
    inner = verb.child("xcomp")
    if inner and action is not verb:
        words.append(_verb_words(inner, action))
    return " ".join(words)


def _predicates(action: Word, subject: Word, words: str) -> Iterator[Predicate]:
    complement = action.child("dobj", "attr", "acomp", "oprd", "xcomp")
    if complement is not None and not phrases.is_time(complement):
        yield from _with_complement(action, subject, words, complement)
    elif (passive := action.child("auxpass")) and not action.rights:  # "is broken"
        state = Word(action.lower, action.lower, "JJ", "acomp")
        yield Predicate(passive.lower, RelationType.HAS_ATTRIBUTE, state)
    for preposition in action.dependents("prep", "agent", "dative"):
        inner = preposition.child("prep") or preposition  # "out of"
        target = inner.child("pobj") or inner.child("pcomp")
        if target is None or phrases.is_time(target) or _is_nothing(target):
            continue
        if preposition.lower in {"in", "at"} and target.lemma in {"charge", "care"}:
            if duty := target.object_of("of"):
                yield Predicate(f"{words} in charge of", RelationType.RESPONSIBLE_FOR, duty)
        elif preposition.role == "agent":
            yield _with_agent(action, words, target)
        else:
            yield _with_preposition(action, subject, words, preposition, target)
        if place := _setting(target):
            yield Predicate("is in", RelationType.LOCATED_IN, place, subject=target)
        elif target.lemma in nouns.OCCUPATIONS and (employer := target.object_of("at", "for")):
            yield Predicate("works at", RelationType.WORKS_AT, employer)


def _with_complement(
    action: Word, subject: Word, words: str, complement: Word
) -> Iterator[Predicate]:
    linked = False
    for preposition in complement.dependents("prep"):
        target = preposition.child("pobj", "pcomp")
        if target is None or phrases.is_time(target):
            continue
        noun = _short(complement)
        relation = None
        if action.lemma in _LINKING:
            relation = _through_complement(complement, preposition.lower, target)
        if relation is None:
            if preposition.lower == "in" and _setting(complement):
                yield Predicate("is in", RelationType.LOCATED_IN, target, subject=complement)
            elif target.is_name and preposition.lower not in {"of", *_ORDER}:
                yield Predicate(
                    f"{words} {noun} {preposition.lower}", RelationType.RELATED_TO, target
                )
            continue
        yield Predicate(f"{words} {noun} {preposition.lower}", relation, target)
        linked = linked or not (complement.role == "attr" and complement.lemma in nouns.TYPES)
    is_siting = (action.lemma, complement.lemma) == ("take", "place") or (
        action.lemma == "have" and complement.lemma in nouns.PREMISES and action.object_of("in")
    )
    if linked or is_siting:
        return
    converse = verbs.CONVERSES.get(action.lemma)
    if converse and not (action.lemma == "follow" and type_of(subject) in _BEINGS):
        yield Predicate(_CONVERSE_WORDS[converse], converse, complement, is_converse=True)
        return
    if complement.lower != "due":
        yield Predicate(words, _to_complement(action, subject, complement), complement)
    for participle in complement.dependents("acl"):  # "a firm based in Hamburg"
        if complement.role == "attr":
            yield from _predicates(participle, subject, f"is {participle.lower}")
    for order, relation in _ORDER.items():
        if other := complement.object_of(order):
            yield _ordered(order, relation, f"is {order}", other, complement)


def _through_complement(complement: Word, preposition: str, target: Word) -> RelationType | None:
    """As in "responsible for", "a nurse at" and "an office in"."""
    if relation := verbs.RELATIONS.get(f"{complement.lemma} {preposition}"):
        return relation
    if complement.lemma in {"lead", "manager", "owner"} and preposition in {"for", "of", "on"}:
        return RelationType.RESPONSIBLE_FOR
    if complement.lemma in nouns.OCCUPATIONS and preposition in {"at", "for", "of", "with"}:
        return RelationType.PART_OF if complement.lemma == "student" else RelationType.WORKS_AT
    is_located = complement.lemma in {*nouns.PREMISES, "place"} or complement.role == "attr"
    if (
        is_located
        and preposition == "in"
        and (target.is_name or type_of(target) is EntityType.PLACE)
    ):
        return RelationType.LOCATED_IN
    is_quality = complement.role == "acomp" and complement.lower != "due"
    return RelationType.HAS_ATTRIBUTE if is_quality else None


def _to_complement(action: Word, subject: Word, complement: Word) -> RelationType:
    kind, lemma = type_of(complement), action.lemma
    if lemma == "be" or complement.role in {"acomp", "oprd"}:
        is_class = complement.role == "attr" and complement.is_noun and not complement.is_name
        is_class = (
            is_class and not complement.child("nummod") and complement.lemma not in nouns.DIETS
        )
        return (
            RelationType.IS_A
            if is_class or complement.determiner in {"a", "an"}
            else RelationType.HAS_ATTRIBUTE
        )
    if lemma in {"have", "get"} and (
        complement.lemma in nouns.AILMENTS or kind is EntityType.CONCEPT
    ):
        return RelationType.HAS_ATTRIBUTE
    if lemma in {"have", "do", "go", "take", "run", "finish"} and kind in {
        EntityType.EVENT,
        EntityType.ACTIVITY,
    }:
        return RelationType.TAKES_PART_IN
    if lemma == "give" and complement.lemma in nouns.AILMENTS:
        return RelationType.CAUSES
    if lemma == "join" and complement.is_name and complement.lemma not in nouns.TYPES:
        return RelationType.WORKS_AT
    if lemma == "join" and kind is EntityType.ORGANISATION:
        return RelationType.PART_OF
    if lemma == "run":
        is_software = complement.is_name or type_of(subject) is not EntityType.PERSON
        return RelationType.USES if is_software else RelationType.RESPONSIBLE_FOR
    if (
        lemma == "own"
        and topics.TOPICS.get(complement.lemma) in {"work", "technology"}
        and complement.determiner == "the"
    ):
        return RelationType.RESPONSIBLE_FOR
    if lemma in {"speak", "know"} and (kind is not EntityType.PERSON):
        return RelationType.HAS_ATTRIBUTE
    if lemma in {"get", "take"} and (particle := action.child("prt")):
        return verbs.RELATIONS.get(f"{lemma} {particle.lower}", RelationType.RELATED_TO)
    if lemma == "take" and complement.lemma != "care":
        return RelationType.USES
    return verbs.RELATIONS.get(lemma, RelationType.RELATED_TO)


def _with_agent(action: Word, words: str, agent: Word) -> Predicate:
    if action.lemma == "follow":
        return Predicate(f"{words} by", RelationType.BEFORE, agent)
    relation = verbs.RELATIONS.get(action.lemma)
    if action.lemma == "run":
        relation = RelationType.RESPONSIBLE_FOR
    if relation is None:
        return Predicate(
            f"{words} by", verbs.CONVERSES.get(action.lemma, RelationType.RELATED_TO), agent
        )
    if action.is_past:
        active = verbs.PAST_OF_PARTICIPLE.get(action.lower, action.lower)
    else:
        active = wording.third_person(action.lemma)
    return Predicate(active, relation, agent, is_converse=True)


def _with_preposition(
    action: Word, subject: Word, words: str, preposition: Word, target: Word
) -> Predicate:
    link, key = preposition.lower, f"{action.lemma} {preposition.lower}"
    if link == "out":
        link = "out of"
    direct = action.child("dobj")
    if link in {"because", "due"}:
        return Predicate("causes", RelationType.CAUSES, target, is_converse=True, subject=direct)
    if converse := verbs.CONVERSES.get(key):
        return Predicate(_CONVERSE_WORDS[converse], converse, target, is_converse=True)
    if link in _ORDER and key not in verbs.RELATIONS:
        if direct is not None:
            return _ordered(link, _ORDER[link], f"is {link}", target, direct)
        return _ordered(link, _ORDER[link], f"{words} {link}", target, None)
    relation = verbs.RELATIONS.get(key, RelationType.RELATED_TO)
    kind = type_of(target)
    is_occasion = kind in {EntityType.EVENT, EntityType.ACTIVITY} and not (
        target.is_name and key in verbs.RELATIONS
    )
    if link in {"to", "at", "in", "on"} and is_occasion:
        relation = RelationType.TAKES_PART_IN
    elif (
        relation is RelationType.LOCATED_IN and not target.is_name and kind is not EntityType.PLACE
    ):
        is_put = action.lemma not in {"be", "work", "move"}
        relation = relation if is_put else RelationType.RELATED_TO
    elif key == "work in" and type_of(subject) is EntityType.THING and not subject.is_name:
        relation = RelationType.RELATED_TO  # "The button works in Safari"
    elif key == "move to" and topics.TOPICS.get(target.lemma) == "technology":
        relation = RelationType.USES
    if (
        key in {"be on", "be in", "work in"}
        and kind is EntityType.ORGANISATION
        and not target.is_name
    ):
        relation = RelationType.PART_OF
    if key == "belong to" and type_of(subject) not in {EntityType.PERSON, EntityType.ORGANISATION}:
        return Predicate("owns", RelationType.OWNS, target, is_converse=True)
    if direct is not None:
        words = f"{words} {_short(direct)}"
        if direct.lemma in {*nouns.PREMISES, "place"} and link == "in":
            relation = RelationType.LOCATED_IN
        elif direct.lemma in {"job", "role", "position"} and link == "at":
            is_over = action.lemma in {"leave", "lose", "quit"}
            relation = RelationType.RELATED_TO if is_over else RelationType.WORKS_AT
        elif relation is RelationType.LOCATED_IN:  # "I keep my bike in the basement"
            return Predicate(f"is {link}", relation, target, subject=direct)
    return Predicate(f"{words} {link}", relation, target)


def _ordered(
    link: str, relation: RelationType, words: str, target: Word, subject: Word | None
) -> Predicate:
    if link == "after":
        return Predicate("comes before", relation, target, is_converse=True, subject=subject)
    return Predicate(words, relation, target, subject=subject)


def _setting(noun: Word) -> Word | None:
    """The place in "at a hospital in Leeds"."""
    place = noun.object_of("in")
    is_sited = noun.is_name or type_of(noun) in {EntityType.PLACE, EntityType.ORGANISATION}
    return place if place and is_sited and place.is_name and not phrases.is_time(place) else None
