"""The triples of a simple clause."""

from memories.extraction.contract import EntityType, RelationType, Term, Triple
from memories.extraction.parser import bonds, phrases, predicates, wording
from memories.extraction.parser.lexicon import nouns, verbs, word_set
from memories.extraction.parser.predicates import Predicate
from memories.extraction.parser.terms import term
from memories.extraction.parser.tree import Word

_OBJECT_TYPES = {
    RelationType.WORKS_AT: EntityType.ORGANISATION,
    RelationType.LOCATED_IN: EntityType.PLACE,
    RelationType.KNOWS: EntityType.PERSON,
    RelationType.USES: EntityType.THING,
}
_OF_PEOPLE = {
    RelationType.WORKS_AT,
    RelationType.KNOWS,
    RelationType.PREFERS,
    RelationType.RESPONSIBLE_FOR,
    RelationType.TAKES_PART_IN,
}
_GIVING_UP = word_set("leave lose quit sell")
_TAKEOVERS = ("acquired", "acquires")
_ORIGINS = word_set("birthplace city hometown location")


def triples(verb: Word) -> tuple[Triple, ...]:
    described, found = _equation(verb) or (None, _predications(verb))
    for _, noun in verb.links():
        is_given_up = noun.role == "dobj" and verb.lemma in _GIVING_UP
        is_linked = noun.is_noun and noun is not described and not is_given_up
        if is_linked and (bond := bonds.implied_by(noun)):
            found.append(bond)
    return tuple(dict.fromkeys(one for one in found if one.subject.name != one.object.name))


def _predications(verb: Word) -> list[Triple]:
    subjects = phrases.conjuncts(verb.subject) if verb.subject else []
    return [
        _triple(predicate, predicate.subject or subject, target)
        for subject in subjects
        for predicate in predicates.of(verb, subject)
        for target in phrases.conjuncts(predicate.object)
    ]


def _triple(predicate: Predicate, subject: Word, target: Word) -> Triple:
    if predicate.is_converse:
        subject, target = target, subject
    is_had = predicate.words in {"has", "have"} and not predicate.negated
    if is_had and bonds.is_role(target) and target.lemma not in nouns.OCCUPATIONS:
        return bonds.bond(subject, phrases.owned_by(phrases.alone(subject), target))
    return Triple(
        subject=term(subject, _subject_type(predicate, subject, target)),
        predicate=predicate.words,
        relation=predicate.relation,
        object=_object(predicate, target),
        negated=predicate.negated,
    )


def _subject_type(predicate: Predicate, subject: Word, target: Word) -> EntityType | None:
    relation, words = predicate.relation, predicate.words
    if not subject.is_name:
        return None
    if relation is RelationType.IS_A:
        return nouns.TYPES.get(target.lemma)
    if "office" in words or words.endswith(_TAKEOVERS):
        return EntityType.ORGANISATION
    if words == "is in" and target.entity == "GPE" and subject.entity not in {"ORG", "PERSON"}:
        return EntityType.PLACE
    is_personal = relation in _OF_PEOPLE or words.startswith(("lives", "was born", "is allergic"))
    is_agent = relation is RelationType.CREATED or "join" in words
    return EntityType.PERSON if is_personal or (is_agent and subject.entity != "ORG") else None


def _object(predicate: Predicate, target: Word) -> Term:
    if predicate.words.endswith(_TAKEOVERS):
        return term(target, EntityType.ORGANISATION)
    found = term(target, _OBJECT_TYPES.get(predicate.relation))
    is_quality = predicate.relation is RelationType.HAS_ATTRIBUTE and target.role == "attr"
    if is_quality or predicate.relation is RelationType.IS_A:
        return Term(name=found.name, type=EntityType.CONCEPT)
    return found


def _equation(verb: Word) -> tuple[Word, list[Triple]] | None:
    """For a clause that says who, what or where someone's something is. Gives that noun too."""
    subject = verb.subject
    is_naming = verb.lemma in verbs.NAMING and verb.child("auxpass") is not None
    is_siting = verb.lemma in {"base", "be", "locate"}
    if subject is None or not (is_naming or is_siting):
        return None
    value = verb.child("attr", "acomp", "oprd", "xcomp")
    if value and _holder(value) and not _holder(subject) and not subject.party:
        subject, value = value, subject  # "Ana is my sister"
    holder = _holder(subject)
    if holder is None:
        return None
    if value and subject.lemma == "name" and holder.owner:  # "My sister's name is Ana"
        subject, holder, is_naming = holder, holder.owner, True
    if value and bonds.is_role(subject) and (is_naming or _is_personal_name(value)):
        found = [bonds.bond(holder, subject, name) for name in phrases.conjuncts(value)]
    else:
        found = _values(holder, subject, value or verb.object_of("at", "in", "on"))
    if not found or phrases.given_name(subject):
        return None
    negated = predicates.is_negated(verb)
    return subject, [triple.model_copy(update={"negated": negated}) for triple in found]


def _holder(noun: Word) -> Word | None:
    """Globex, in "Globex's office" and in "the office of Globex"."""
    is_held = noun.lemma in nouns.PREMISES or noun.lemma in nouns.ATTRIBUTES
    is_post = noun.lemma in nouns.OCCUPATIONS and f"{noun.lemma} of" not in verbs.RELATIONS
    if noun.owner or not (is_held or is_post):
        return noun.owner
    return noun.object_of("of", "for") if is_held else noun.object_of("of")


def _is_personal_name(word: Word) -> bool:
    is_description = word.entity == "NORP" or word.lower in nouns.DESCRIPTIONS
    return word.is_name and not word.owner and not word.determiner and not is_description


def _values(holder: Word, noun: Word, value: Word | None) -> list[Triple]:
    if value is None or _is_relative_time(value):
        return []
    predicate, expected = f"has {phrases.label(noun)}", None
    if noun.lemma in nouns.PREMISES and value.role == "pobj" and not phrases.is_time(value):
        predicate, expected = f"{predicate} in", EntityType.ORGANISATION
        relation, objects = RelationType.LOCATED_IN, [term(value, EntityType.PLACE)]
    elif noun.lemma in _ORIGINS:
        relation, objects = RelationType.LOCATED_IN, [term(value, EntityType.PLACE)]
    elif noun.lemma in nouns.HOBBIES or any(word.lower in nouns.FAVOURITE for word in noun.lefts):
        relation, objects = RelationType.PREFERS, [term(one) for one in phrases.conjuncts(value)]
    elif noun.lemma in nouns.AIMS:
        relation, objects = RelationType.RELATED_TO, [term(value)]
    elif noun.lemma in nouns.ATTRIBUTES and not bonds.is_role(noun):
        relation = RelationType.HAS_ATTRIBUTE
        objects = [Term(name=wording.phrase(value), type=EntityType.CONCEPT)]
    else:
        return []
    subject = term(holder, expected)
    return [
        Triple(subject=subject, predicate=predicate, relation=relation, object=one)
        for one in objects
    ]


def _is_relative_time(value: Word) -> bool:
    """An entity called "tomorrow" would not stay true."""
    is_fixed = value.tag == "CD" or any(word.lower in nouns.MONTHS for word in value.words())
    return phrases.is_time(value) and not is_fixed
