"""Entities, relations and tags, and the walks over them."""

from datetime import datetime

from memorysite_client.answers.base import Answer, Placed


class EntityLabel(Answer):
    id: str
    name: str
    type: str


class Entity(Placed, EntityLabel):
    aliases: list[str]
    mention_count: int
    hand_made: bool
    created_at: datetime


class Relation(Answer):
    id: str
    subject: EntityLabel
    object: EntityLabel
    type: str
    wording: str
    negated: bool
    weight: float
    valid_from: datetime | None
    valid_to: datetime | None
    support_count: int
    memory_ids: list[str]
    hand_made: bool
    edited: bool
    created_at: datetime


class Neighbour(Entity):
    depth: int
    same_as: list[str]


class Neighbourhood(Answer):
    entities: list[Neighbour]
    relations: list[Relation]
    cut_hops: list[int]
    degraded: list[str] = []


class Path(Answer):
    entities: list[EntityLabel]
    relations: list[Relation]


class Paths(Answer):
    paths: list[Path]
    cut: bool
    degraded: list[str] = []


class TagLink(Answer):
    tags: tuple[str, str]
    weight: int


class TagNeighbourhood(Answer):
    tags: list[Neighbour]
    links: list[TagLink]
    cut_hops: list[int]


class MergeSuggestion(Answer):
    id: str
    entity: Entity
    into: Entity
    likeness: float
    created_at: datetime


class Rejected(Answer):
    entity_ids: list[str]
