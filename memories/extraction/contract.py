"""What both extractors take, and what they give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Literal, Protocol

from pydantic import BaseModel, ConfigDict

from memories.dates.period import Period

StatementKind = Literal["fact", "event", "foresight", "evergreen"]
# What a speaker with no name is called in a statement and in the graph.
UNNAMED_SPEAKER = "User"


class EntityType(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    ANIMAL = "animal"
    THING = "thing"
    ACTIVITY = "activity"
    EVENT = "event"
    CONCEPT = "concept"
    TAG = "tag"


class RelationType(StrEnum):
    IS_A = "is_a"
    PART_OF = "part_of"
    CAUSES = "causes"
    BEFORE = "before"
    DURING = "during"
    IMPLIES = "implies"
    CONTRADICTS = "contradicts"
    LOCATED_IN = "located_in"
    OWNS = "owns"
    USES = "uses"
    CREATED = "created"
    KNOWS = "knows"
    PREFERS = "prefers"
    RESPONSIBLE_FOR = "responsible_for"
    WORKS_AT = "works_at"
    TAKES_PART_IN = "takes_part_in"
    HAS_ATTRIBUTE = "has_attribute"
    RELATED_TO = "related_to"


class Facet(StrEnum):
    """The parts of a profile."""

    ATTRIBUTE = "attribute"
    PREFERENCE = "preference"
    INTEREST = "interest"
    SKILL = "skill"
    GOAL = "goal"


class Term(BaseModel):
    """One end of a triple."""

    model_config = ConfigDict(frozen=True)

    # With no article. What is known only through its owner carries them: "User's sister".
    name: str
    type: EntityType
    # Other names that the same text gives it. For "my sister Ana": Ana, and "User's sister".
    aliases: tuple[str, ...] = ()


class Triple(BaseModel):
    model_config = ConfigDict(frozen=True)

    subject: Term
    predicate: str  # in the text's own words, without the negation: "works at"
    relation: RelationType
    object: Term
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    role: str  # user, assistant, system or tool
    speaker: str  # may be empty
    text: str
    said_at: datetime  # in the zone in which its relative dates are to be read


@dataclass(frozen=True, slots=True)
class Tenure:
    """How long a job, a home or a duty lasts, as far as the text says."""

    start: datetime | None
    end: datetime | None


@dataclass(frozen=True, slots=True)
class Statement:
    """One claim that can be read with nothing around it."""

    text: str
    kind: StatementKind
    importance: float
    # Indexes of the turns that it needs, all together, in order. The last one states it, and any
    # before it explain a pronoun. A negative one counts back through the `earlier` turns.
    sources: tuple[int, ...]
    negated: bool = False
    period: Period | None = None
    tenure: Tenure | None = None
    recurrence: str | None = None  # "every Monday"
    tags: tuple[str, ...] = ()
    triples: tuple[Triple, ...] = ()
    # Set if it describes the speaker, and so belongs in their profile.
    facet: Facet | None = None
    # Set for an attribute that has one value at a time: "name", "home", "employer", "age".
    slot: str | None = None


@dataclass(frozen=True, slots=True)
class Extraction:
    statements: Sequence[Statement] = ()
    # Indexes of turns in a language that the extractor does not know.
    unknown_language: Sequence[int] = ()
    # How many proposed statements were dropped, by reason.
    dropped: dict[str, int] = field(default_factory=dict)


class Extractor(Protocol):
    """Either method raises `tenants.errors.Unavailable`, with the reason, if its model fails."""

    @property
    def name(self) -> str: ...

    def extract(self, turns: Sequence[Turn], *, earlier: Sequence[Turn] = ()) -> Extraction:
        """Statements from a conversation. `earlier` turns explain pronouns, and yield nothing."""

    def analyse(self, memories: Sequence[Turn]) -> Extraction:
        """Statements from texts that stand alone, which may be fragments: "Works at Acme"."""
