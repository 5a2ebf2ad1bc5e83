"""From a noun phrase to one end of a triple."""

from memories.extraction.contract import EntityType, Term
from memories.extraction.parser import phrases, wording
from memories.extraction.parser.lexicon import nouns, topics
from memories.extraction.parser.tree import Word

_RECOGNISED = {
    "PERSON": EntityType.PERSON,
    "ORG": EntityType.ORGANISATION,
    "GPE": EntityType.PLACE,
    "LOC": EntityType.PLACE,
    "FAC": EntityType.PLACE,
    "EVENT": EntityType.EVENT,
    "LANGUAGE": EntityType.CONCEPT,
    "NORP": EntityType.CONCEPT,
}
# A "password manager" is nobody.
_TOOL_PURPOSES = frozenset({"code", "email", "package", "password", "task", "text", "window"})
_AMOUNTS = frozenset({"bit", "bunch", "couple", "kind", "lot", "pair", "sort", "ton", "type"})


def term(noun: Word, expected: EntityType | None = None) -> Term:
    """`expected` is what the predicate suggests, which for a name beats the recogniser's guess."""
    if noun.party:
        return Term(name=noun.party, type=EntityType.PERSON)
    if noun.lemma in _AMOUNTS and (content := noun.object_of("of")):
        return term(content, expected)
    kind = type_of(noun, expected)
    if name := phrases.given_name(noun):
        aliases = (wording.name_of(noun),) if noun.owner else ()
        return Term(name=wording.name_of(name), type=kind, aliases=aliases)
    if noun.is_verb:
        return Term(name=wording.phrase(noun).removeprefix("to "), type=kind)
    return Term(name=wording.name_of(noun) or noun.text, type=kind)


def type_of(noun: Word, expected: EntityType | None = None) -> EntityType:
    if noun.party:
        return EntityType.PERSON
    if noun.lower in nouns.PASTIMES or (noun.is_verb and noun.role != "acomp"):
        return EntityType.ACTIVITY
    if isinstance(noun.entity, EntityType):
        return noun.entity
    if any(word.lower in _TOOL_PURPOSES for word in noun.dependents("compound")):
        return EntityType.THING
    if known := nouns.TYPES.get(noun.lemma):
        return known
    if topics.TOPICS.get(noun.lemma) == "technology" and expected is not EntityType.ORGANISATION:
        return EntityType.THING
    if noun.is_name:
        return expected or _RECOGNISED.get(noun.entity, EntityType.THING)
    if noun.role == "acomp" or noun.tag == "CD":
        return EntityType.CONCEPT
    is_bare = not noun.determiner and not noun.owner and not noun.is_plural
    if expected and (is_bare or expected is EntityType.PLACE):
        return expected
    return EntityType.THING
