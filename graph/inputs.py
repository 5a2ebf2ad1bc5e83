"""What callers may ask of the graph."""

from typing import Annotated
from uuid import UUID

from pydantic import Field, StrictBool, StringConstraints, field_validator

from graph.names import MOST_CHARACTERS
from memories.extraction.contract import EntityType, RelationType
from memories.inputs import Fraction
from tenants import limits
from tenants.inputs import Input, RealText, SpaceChoice, SubjectChoice, Time, not_null

MOST_ALIASES = 100
MOST_HOPS = 3

Text = Annotated[str, StringConstraints(max_length=MOST_CHARACTERS), RealText]
Texts = Annotated[list[Text], Field(max_length=MOST_ALIASES)]
Hops = Annotated[int, Field(ge=1, le=MOST_HOPS)]
Cap = Annotated[int, Field(ge=1, le=limits.RESULTS)]


class NewEntity(SubjectChoice, SpaceChoice):
    name: Text = Field(examples=["Globex"])
    type: EntityType = EntityType.THING
    aliases: Texts = []


class EntityChanges(Input):
    """Fields that are left out stay as they are."""

    name: Text | None = Field(None, description="The old name stays as an alias")
    type: EntityType | None = None
    aliases: Texts | None = Field(None, description="Replaced, but for names that memories use")

    _given = field_validator("name", "type", "aliases")(not_null)


class Merge(Input):
    into: UUID = Field(description="The entity that stays")


class Split(Input):
    """Says, in one of two ways, what goes to the new entity."""

    names: Texts = Field([], description="These names, with all their mentions")
    memory_ids: Annotated[list[UUID], Field(max_length=limits.RESULTS)] = Field(
        [], description="The mentions in these memories, for two things that share a name"
    )


class NewRelation(Input):
    subject: UUID
    object: UUID
    type: RelationType
    wording: Text | None = Field(None, description="The name of the type unless given")
    negated: StrictBool = False
    weight: Fraction = 1.0
    valid_from: Time | None = None
    valid_to: Time | None = None


class RelationChanges(Input):
    """Fields that are left out stay as they are."""

    type: RelationType | None = None
    wording: Text | None = None
    negated: StrictBool | None = None
    weight: Fraction | None = None
    valid_from: Time | None = Field(None, description="null follows the supporting memories")
    valid_to: Time | None = Field(None, description="null follows the supporting memories")

    _given = field_validator("type", "wording", "negated", "weight")(not_null)


class Exploration(SubjectChoice):
    """A walk sees what a search for `user_id` would. That is the entity's own unless given."""

    depth: Hops = 1
    cap: Cap = Field(50, description="The most links that one hop may follow")


class RelationExploration(Exploration):
    type: RelationType | None = Field(None, description="Follow only relations of this type")
    as_of: Time | None = Field(None, description="Follow what held at this time")


class PathSearch(RelationExploration):
    to: UUID
    depth: Hops = MOST_HOPS
    limit: Cap = Field(10, description="The most paths to give")
