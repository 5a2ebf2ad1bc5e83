"""A dependency tree that, unlike spaCy's, can be pruned and grafted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

SUBJECTS = ("nsubj", "nsubjpass", "csubj")
AUXILIARIES = ("aux", "auxpass")
NOUN_MODIFIERS = ("det", "poss", "amod", "compound", "nummod", "nmod")
FINITE_TAGS = frozenset({"MD", "VBD", "VBP", "VBZ"})


@dataclass(slots=True, eq=False)
class Word:
    """A word and all that depends on it. Tags are Penn Treebank's, and roles are ClearNLP's."""

    text: str
    lemma: str  # in lower case
    tag: str
    role: str
    entity: str = ""  # the recogniser's label, or an `EntityType` that the text has shown
    glued: bool = False  # no space comes before it
    lefts: list["Word"] = field(default_factory=list)
    rights: list["Word"] = field(default_factory=list)
    # The name of the party to the conversation that it stands for: "I", "my", "our".
    party: str | None = None
    # What a possessive pronoun stands for.
    referent: "Word | None" = None
    # The turn that a pronoun's meaning was taken from.
    source: int | None = None

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def children(self) -> list["Word"]:
        return self.lefts + self.rights

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_name(self) -> bool:
        return self.tag.startswith("NNP") and not self.text.islower()

    @property
    def is_plural(self) -> bool:
        return self.tag == "NNS"

    @property
    def is_finite(self) -> bool:
        return self.carrier.tag in FINITE_TAGS

    @property
    def is_present(self) -> bool:
        return self.carrier.tag in {"VBP", "VBZ"}

    @property
    def is_past(self) -> bool:
        return self.carrier.tag == "VBD"

    @property
    def carrier(self) -> "Word":
        """The word of a verb group that shows tense and person."""
        return self.child(*AUXILIARIES) or self

    @property
    def subject(self) -> "Word | None":
        return self.child(*SUBJECTS)

    @property
    def owner(self) -> "Word | None":
        owner = self.child("poss")
        return owner and (owner.referent or owner)

    @property
    def determiner(self) -> str:
        determiner = self.child("det")
        return determiner.lower if determiner else ""

    def child(self, *roles: str) -> "Word | None":
        return next((child for child in self.children if child.role in roles), None)

    def dependents(self, *roles: str) -> list["Word"]:
        return [child for child in self.children if child.role in roles]

    def object_of(self, *prepositions: str) -> "Word | None":
        found = (child for child in self.rights if child.lower in prepositions)
        return next(filter(None, (child.child("pobj") for child in found)), None)

    def words(self) -> list["Word"]:
        """The phrase that it heads, in order."""
        words = [word for child in self.lefts for word in child.words()]
        words.append(self)
        for child in self.rights:
            words += child.words()
        return words

    def words_after(self) -> list["Word"]:
        """The part of that phrase that follows it."""
        return [word for child in self.rights for word in child.words()]

    def links(self) -> Iterator[tuple["Word", "Word"]]:
        """Each head and dependent below it, from the top down."""
        for child in self.children:
            yield self, child
            yield from child.links()

    def copy(self, role: str | None = None) -> Self:
        return type(self)(
            self.text,
            self.lemma,
            self.tag,
            role or self.role,
            self.entity,
            self.glued,
            [child.copy() for child in self.lefts],
            [child.copy() for child in self.rights],
            self.party,
            self.referent,
            self.source,
        )

    def remove(self, *children: "Word") -> None:
        self.lefts = [child for child in self.lefts if child not in children]
        self.rights = [child for child in self.rights if child not in children]

    def drop(self, *roles: str) -> None:
        self.remove(*self.dependents(*roles))

    def replace(self, child: "Word", other: "Word") -> None:
        other.role = child.role
        side = self.lefts if child in self.lefts else self.rights
        side[side.index(child)] = other
