"""The triples of a simple clause."""

from collections.abc import Iterator

from memories.extraction.contract import EntityType, RelationType, Term, Triple
from memories.extraction.parser import phrases, predicates, wording
from memories.extraction.parser.lexicon import nouns, verbs
from memories.extraction.parser.predicates import Predicate
from memories.extraction.parser.terms import term, type_of
from memories.extraction.parser.tree import Word

_OBJECT_TYPES = {
    RelationType.WORKS_AT: EntityType.ORGANISATION,
    RelationType.LOCATED_IN: EntityType.PLACE,
    RelationType.KNOWS: EntityType.PERSON,
    RelationType.USES: EntityType.THING,
    RelationType.IS_A: EntityType.CONCEPT,
    RelationType.HAS_ATTRIBUTE: EntityType.CONCEPT,
}
_OF_PEOPLE = {
    RelationType.WORKS_AT,
    RelationType.KNOWS,
    RelationType.PREFERS,
    RelationType.RESPONSIBLE_FOR,
    RelationType.TAKES_PART_IN,
}


def triples(verb: Word) -> tuple[Triple, ...]:
    subject = verb.subject
    found: list[Triple] = []
    described: Word | None = None
    if subject and (equation := _equation(verb, subject)):
        described, found = equation
    elif subject:
        for member in phrases.conjuncts(subject):
            found += _predications(verb, member)
    for _, noun in verb.links():
        if (
            noun is not described
            and noun.is_noun
            and (not noun.is_name or phrases.given_name(noun) or (noun.owner and noun.owner.party))
            and not _is_given_up(verb, noun)
        ):
            found += _belonging(noun)
    return tuple(dict.fromkeys(t for t in found if t.subject.name != t.object.name))


def _is_given_up(verb: Word, noun: Word) -> bool:
    return noun.role == "dobj" and verb.lemma in {"leave", "lose", "quit", "sell"}


def _predications(verb: Word, subject: Word) -> Iterator[Triple]:
    for predicate in predicates.of(verb, subject):
        for target in phrases.conjuncts(predicate.object):
            yield _triple(predicate, predicate.subject or subject, target)


def _triple(predicate: Predicate, subject: Word, target: Word) -> Triple:
    relation, words = predicate.relation, predicate.words
    if predicate.is_converse:
        subject, target = target, subject
    is_personal = relation in _OF_PEOPLE or words.startswith(("lives", "was born", "is allergic"))
    if relation is RelationType.IS_A and target.lemma in nouns.TYPES:
        expected = nouns.TYPES[target.lemma]
    else:
        expected = EntityType.PERSON if is_personal else None
    if subject.entity != "ORG" and (relation is RelationType.CREATED or "join" in words):
        expected = EntityType.PERSON
    elif (
        words in {"is in", "are in"}
        and subject.entity in {"GPE", "LOC", ""}
        and target.entity == "GPE"
    ):
        expected = EntityType.PLACE if subject.is_name else None
    elif "office" in words and subject.is_name:
        expected = EntityType.ORGANISATION
    is_thing = relation is RelationType.HAS_ATTRIBUTE and target.role == "pobj"
    expected_object = None if is_thing else _OBJECT_TYPES.get(relation)
    if words.endswith(("acquired", "acquires")):
        expected = expected_object = EntityType.ORGANISATION
    object_term = term(target, expected_object)
    if relation is RelationType.IS_A:
        object_term = Term(name=object_term.name, type=EntityType.CONCEPT)
    elif words in {"has", "have"} and type_of(target) in {EntityType.PERSON, EntityType.ANIMAL}:
        if not predicate.negated and target.lemma not in nouns.OCCUPATIONS:
            return _bond(subject, phrases.owned_by(phrases.alone(subject), target))
    return Triple(
        subject=term(subject, expected),
        predicate=words,
        relation=relation,
        object=object_term,
        negated=predicate.negated,
    )


def _equation(verb: Word, subject: Word) -> tuple[Word, list[Triple]] | None:
    """For clauses that say who, what or where someone's something is. Gives that noun too."""
    is_naming = verb.lemma in verbs.NAMING and verb.child("auxpass") is not None
    value = (
        verb.child("attr", "acomp", "oprd", "xcomp") if verb.lemma == "be" or is_naming else None
    )
    negated = predicates.is_negated(verb)
    if value and subject.is_name and not subject.owner and _holder(value) and not is_naming:
        subject, value = value, subject  # "Ana is my sister"
    holder = _holder(subject)
    if holder is None:
        return None
    place = verb.object_of("in", "at", "on")
    if subject.lemma in nouns.PREMISES and place and not phrases.is_time(place):
        located = Triple(
            subject=term(holder, EntityType.ORGANISATION),
            predicate=f"has {phrases.label(subject)} in",
            relation=RelationType.LOCATED_IN,
            object=term(place, EntityType.PLACE),
            negated=negated,
        )
        return subject, [located]
    if value and subject.lemma == "name" and holder.owner and not negated:
        return holder, [_bond(holder.owner, holder, name) for name in phrases.conjuncts(value)]
    if value and _is_bond(subject) and (value.is_name or is_naming) and value.entity != "NORP":
        if phrases.given_name(subject) or value.owner:
            return None
        bonds = [_bond(holder, subject, name) for name in phrases.conjuncts(value)]
        return subject, [bond.model_copy(update={"negated": negated}) for bond in bonds]
    relation = _relation_to_value(subject)
    value = value or (verb.object_of("on", "in", "at") if verb.lemma == "be" else None)
    if value is None or relation is None:
        return None
    if phrases.is_time(value) and not any(word.lower in nouns.MONTHS for word in value.words()):
        if value.tag != "CD":  # "tomorrow" would not stay true
            return None
    is_literal = relation is RelationType.HAS_ATTRIBUTE
    return subject, [
        Triple(
            subject=term(holder),
            predicate=f"has {phrases.label(subject)}",
            relation=relation,
            object=Term(name=wording.phrase(one), type=EntityType.CONCEPT)
            if is_literal
            else term(one, _OBJECT_TYPES.get(relation)),
            negated=negated,
        )
        for one in ([value] if is_literal else phrases.conjuncts(value))
    ]


def _holder(noun: Word) -> Word | None:
    if noun.lemma in nouns.OCCUPATIONS or noun.lemma in nouns.PREMISES | nouns.ATTRIBUTES:
        holder = noun.owner or noun.object_of("of")
        return (
            holder
            if noun.lemma not in {"author", "founder", "head", "lead", "owner"}
            else noun.owner
        )
    return noun.owner


def _relation_to_value(noun: Word) -> RelationType | None:
    if noun.lemma in nouns.HOBBIES or any(word.lower in nouns.FAVOURITE for word in noun.children):
        return RelationType.PREFERS
    if noun.lemma in {"hometown", "location", "city", "birthplace"}:
        return RelationType.LOCATED_IN
    if noun.lemma in nouns.AIMS:
        return RelationType.RELATED_TO
    is_attribute = noun.lemma in nouns.ATTRIBUTES or phrases.label(noun) in nouns.SLOTS
    return RelationType.HAS_ATTRIBUTE if is_attribute and not _is_bond(noun) else None


def _is_bond(noun: Word) -> bool:
    is_living = not noun.is_name and type_of(noun) in {EntityType.PERSON, EntityType.ANIMAL}
    return is_living or noun.lemma in nouns.EMPLOYERS or noun.lemma == "team"


def _belonging(noun: Word) -> Iterator[Triple]:
    """The link that "my sister" implies, so that a path leads from the owner to the phrase."""
    owner = noun.owner
    if owner is None or noun.lemma in nouns.ATTRIBUTES - nouns.EMPLOYERS - nouns.TYPES.keys():
        return
    if not (
        phrases.is_time(owner)
        or phrases.is_time(noun)
        or (owner.text.islower() and owner.tag == "NNP")
    ):
        yield _bond(owner, noun)


def _bond(owner: Word, noun: Word, name: Word | None = None) -> Triple:
    target = term(noun)
    if name is not None:
        aliases = () if noun.is_plural else (target.name,)
        is_firm = noun.lemma in {"client", "customer"} and name.entity != "PERSON"
        kind = EntityType.ORGANISATION if is_firm else target.type
        target = Term(name=wording.name_of(name), type=kind, aliases=aliases)
    is_staff = noun.lemma in nouns.OCCUPATIONS and not owner.party and owner.entity != "PERSON"
    if target.type is EntityType.PERSON and is_staff and type_of(owner) is not EntityType.PERSON:
        return Triple(
            subject=target,
            predicate=f"is {noun.text} of",
            relation=RelationType.WORKS_AT,
            object=term(owner, EntityType.ORGANISATION),
        )
    if noun.lemma in nouns.EMPLOYERS:
        relation = RelationType.WORKS_AT
    else:
        relation = {
            EntityType.PERSON: RelationType.KNOWS,
            EntityType.ORGANISATION: RelationType.PART_OF,
            EntityType.EVENT: RelationType.TAKES_PART_IN,
            EntityType.ANIMAL: RelationType.OWNS,
            EntityType.THING: RelationType.OWNS,
        }.get(target.type, RelationType.RELATED_TO)
    expected = EntityType.PERSON if noun.lemma in nouns.KIN else None
    predicate = f"has {noun.text}" if _is_bond(noun) else "has"
    return Triple(
        subject=term(owner, expected), predicate=predicate, relation=relation, object=target
    )
