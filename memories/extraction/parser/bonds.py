"""The link that a possessive implies, by which a path leads from the owner to "my sister"."""

from collections.abc import Iterator

from memories.extraction.contract import EntityType, RelationType, Term, Triple
from memories.extraction.parser import phrases, wording
from memories.extraction.parser.lexicon import nouns, word_set
from memories.extraction.parser.terms import term, type_of
from memories.extraction.parser.tree import Word

_RELATION_TO = {
    EntityType.PERSON: RelationType.KNOWS,
    EntityType.ORGANISATION: RelationType.PART_OF,
    EntityType.EVENT: RelationType.TAKES_PART_IN,
    EntityType.ANIMAL: RelationType.OWNS,
    EntityType.THING: RelationType.OWNS,
}
_HOUSEHOLD = word_set("boyfriend cat children daughter dog girlfriend husband kids son wife")
# "My birthday" is a value, and not an entity to link to.
_VALUES = nouns.ATTRIBUTES - nouns.EMPLOYERS - nouns.TYPES.keys()


def is_role(noun: Word) -> bool:
    """Whether the noun is a place in its owner's life, which someone with a name fills."""
    is_living = not noun.is_name and type_of(noun) in {EntityType.PERSON, EntityType.ANIMAL}
    return is_living or noun.lemma in nouns.EMPLOYERS or noun.lemma == "team"


def households(verb: Word) -> Iterator[Word]:
    """Even a passing "I need to walk my dog" tells that there is a dog."""
    for noun in verb.words():
        owner = noun.child("poss")
        if owner and owner.lower == "my" and noun.lower in _HOUSEHOLD and noun.lefts == [owner]:
            had = Word(noun.lower, noun.lemma, noun.tag, "dobj")
            had.lefts = [] if noun.is_plural else [Word("a", "a", "DT", "det")]
            holder = Word("I", "i", "PRP", "nsubj", party=owner.party)
            yield Word("has", "have", "VBZ", "ROOT", lefts=[holder], rights=[had])


def implied_by(noun: Word) -> Triple | None:
    owner = noun.owner
    if owner is None or noun.lemma in _VALUES or phrases.is_time(owner) or phrases.is_time(noun):
        return None
    is_proper = noun.is_name or (owner.is_name and noun.text.istitle())
    is_one_name = is_proper and not owner.party and not phrases.given_name(noun)  # "St Mary's"
    is_uncapitalised_name = owner.tag == "NNP" and owner.text.islower()
    return None if is_one_name or is_uncapitalised_name else bond(owner, noun)


def bond(owner: Word, noun: Word, name: Word | None = None) -> Triple:
    """`name` is what the rest of the clause calls the noun."""
    target = term(noun)
    if name is not None:
        is_firm = noun.lemma in {"client", "customer"} and name.entity != "PERSON"
        target = Term(
            name=wording.name_of(name),
            type=EntityType.ORGANISATION if is_firm else target.type,
            aliases=() if noun.is_plural else (target.name,),
        )
    is_staff = noun.lemma in nouns.OCCUPATIONS and type_of(owner) is not EntityType.PERSON
    if is_staff and target.type is EntityType.PERSON:
        return Triple(
            subject=target,
            predicate=f"is {noun.text} of",
            relation=RelationType.WORKS_AT,
            object=term(owner, EntityType.ORGANISATION),
        )
    relation = _RELATION_TO.get(target.type, RelationType.RELATED_TO)
    return Triple(
        subject=term(owner, EntityType.PERSON if noun.lemma in nouns.KIN else None),
        predicate=f"has {noun.text}" if is_role(noun) else "has",
        relation=RelationType.WORKS_AT if noun.lemma in nouns.EMPLOYERS else relation,
        object=target,
    )
