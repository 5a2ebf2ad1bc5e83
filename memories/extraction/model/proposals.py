"""The shape of a model's reply. It has no field for a scope, a subject or an id."""

from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from memories.dates import Tense
from memories.extraction.contract import EntityType, Facet, RelationType, StatementKind

Slot = Literal["name", "age", "birthday", "home", "employer", "occupation"]


def _none_if_invalid(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


# One bad part costs only itself. The schema that the model sees is as strict as before.
_Forgiven = WrapValidator(_none_if_invalid)


class ProposedTerm(BaseModel):
    name: str
    type: EntityType
    aliases: list[str] = Field(default_factory=list)


class ProposedTriple(BaseModel):
    subject: ProposedTerm
    predicate: str
    relation: RelationType
    object: ProposedTerm
    negated: bool


class ProposedTime(BaseModel):
    words: str
    english: str


class Proposal(BaseModel):
    # A model writes fields in this order, and so has copied its evidence before it makes a claim.
    turn: int
    quote: str
    text: str
    kind: StatementKind
    tense: Tense
    negated: bool
    importance: float = Field(allow_inf_nan=False)
    time: Annotated[ProposedTime | None, _Forgiven] = None
    facet: Annotated[Facet | None, _Forgiven] = None
    slot: Annotated[Slot | None, _Forgiven] = None
    tags: list[str] = Field(default_factory=list)
    triples: list[Annotated[ProposedTriple | SkipJsonSchema[None], _Forgiven]] = Field(
        default_factory=list
    )


class Proposals(BaseModel):
    statements: list[Annotated[Proposal | SkipJsonSchema[None], _Forgiven]]

    @model_validator(mode="after")
    def _is_not_all_garbage(self) -> Self:
        """Or its turns would count as read, and never be tried again."""
        if self.statements and not any(self.statements):
            raise ValueError("no statement fits the schema")
        return self
