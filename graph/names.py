"""The normal form in which names are compared. No Django."""

from dataclasses import dataclass

import regex

from memories.extraction.contract import UNNAMED_SPEAKER, EntityType
from memories.text import fold

# At four bytes a character this fits a B-tree entry with room to spare.
MOST_CHARACTERS = 200
SPEAKER = fold(UNNAMED_SPEAKER)
# What an extractor calls something when it cannot tell what it is.
VAGUE_TYPES = frozenset({EntityType.THING, EntityType.CONCEPT})

_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:['.][\p{L}\p{N}]+)*[+#]*")
_STOP_IN_ABBREVIATION = regex.compile(r"\.(?!\d)")
_OWNED = regex.compile(r"(?:['’]s|s['’]) \p{Ll}")
_ARTICLES = frozenset({"the", "a", "an"})
_LEGAL_FORMS = frozenset({"inc", "ltd", "llc", "plc", "corp", "gmbh"})
_FAMILIAR_FORMS = {
    f"{form}{ending}": f"{plain}{ending}"
    for plain, forms in {
        "mother": ("mum", "mom", "mummy", "mommy"),
        "father": ("dad", "daddy"),
        "grandmother": ("grandma", "granny"),
        "grandfather": ("grandpa", "grandad"),
    }.items()
    for form in forms
    for ending in ("", "'s")
}
_SPEAKERS_OWN = frozenset({f"{SPEAKER}'s", "my", "our"})
_DEPENDS_ON_SPEAKER = frozenset(
    f"""{SPEAKER} assistant i me we mother father grandmother grandfather mama papa sister brother
    wife husband partner son daughter aunt uncle boss family home work office school team
    company""".split()
)


@dataclass(frozen=True, slots=True)
class Naming:
    """What one text calls something."""

    text: str
    folded: str
    type: EntityType

    @classmethod
    def of(cls, text: str, entity_type: EntityType) -> "Naming":
        text = " ".join(text.split())[:MOST_CHARACTERS]
        return cls(text, normalise(text, entity_type), entity_type)

    @property
    def is_relative(self) -> bool:
        """Whether it means someone else in another's mouth: "Mum", "Ana's dog", "the doctor"."""
        if self.type == EntityType.TAG:
            return False
        return (
            self.folded in _DEPENDS_ON_SPEAKER
            or self.folded.partition(" ")[0] in _SPEAKERS_OWN
            or bool(_OWNED.search(self.text))
            or (self.type == EntityType.PERSON and self.text.islower())
        )

    @property
    def is_proper(self) -> bool:
        """Only a proper name is worth comparing with others that are spelt differently."""
        is_phrase = self.text.partition(" ")[0].islower() or self.text.rpartition(" ")[2].islower()
        return self.type != EntityType.TAG and not is_phrase and not self.is_relative


def words_of(text: str) -> list[str]:
    words = (_STOP_IN_ABBREVIATION.sub("", word) for word in _WORD.findall(fold(text)))
    return [_FAMILIAR_FORMS.get(word, word) for word in words]


def normalise(text: str, entity_type: EntityType) -> str:
    """The same for "The ACME Corp." and "Acme". A tag never equals a name of another type."""
    as_written = " ".join(fold(text).split())
    if entity_type == EntityType.TAG:
        return f"#{as_written}"[:MOST_CHARACTERS]
    words = words_of(text)
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    if len(words) > 1 and words[-1] in _LEGAL_FORMS:
        del words[-1]
    return (" ".join(words) or as_written.lstrip("#"))[:MOST_CHARACTERS]
