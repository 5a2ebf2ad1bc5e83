"""What one memory contributes to the graph. No Django."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID

from graph.digests import digest
from graph.names import MOST_CHARACTERS, Naming
from memories.extraction.contract import EntityType, RelationType, Term, Triple


@dataclass(frozen=True, slots=True)
class Claim:
    """A triple, with its ends as normalised names."""

    subject: str
    object: str
    type: RelationType
    wording: str
    negated: bool

    @property
    def predicate(self) -> UUID:
        return predicate_digest(self.type, self.wording, negated=self.negated)


@dataclass(slots=True)
class Reading:
    names: dict[str, Naming] = field(default_factory=dict)
    # Keyed by the name that is given another, and that other.
    aliases: dict[tuple[str, str], Naming] = field(default_factory=dict)
    claims: list[Claim] = field(default_factory=list)


def read(triples: Iterable[Triple], tags: Iterable[str]) -> Reading:
    reading = Reading()
    for triple in triples:
        subject, object_ = _note(triple.subject, reading), _note(triple.object, reading)
        if subject and object_ and subject != object_:
            wording = plain_wording(triple.predicate, triple.relation)
            reading.claims.append(Claim(subject, object_, triple.relation, wording, triple.negated))
    for tag in tags:
        _note(Term(name=tag, type=EntityType.TAG), reading)
    return reading


def plain_wording(text: str, relation_type: RelationType) -> str:
    return " ".join(text.lower().split())[:MOST_CHARACTERS] or relation_type.replace("_", " ")


def predicate_digest(relation_type: str, wording: str, *, negated: bool) -> UUID:
    return digest(relation_type, wording, negated)


def _note(term: Term, reading: Reading) -> str | None:
    naming = Naming.of(term.name, term.type)
    if not naming.text or not naming.folded:
        return None
    reading.names.setdefault(naming.folded, naming)
    for text in term.aliases:
        alias = Naming.of(text, term.type)
        if alias.folded not in ("", naming.folded):
            reading.aliases.setdefault((naming.folded, alias.folded), alias)
    return naming.folded
