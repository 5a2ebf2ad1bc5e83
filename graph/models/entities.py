from django.db import models
from django.db.models import Q

from graph.models.base import GraphRow, Subgraph
from graph.names import Naming
from memories.extraction.contract import EntityType
from memories.models import Memory
from tenants.models import ErasedBy

_TYPES = [(each.value, each.value) for each in EntityType]


class Entity(GraphRow):
    """A set of names that mean one thing.

    It holds no text from a memory. So one that a person has edited can outlast its mentions,
    unseen, and be as they left it when it is mentioned again.
    """

    erasure = ErasedBy("subgraph__subject")

    subgraph = models.ForeignKey(Subgraph, models.CASCADE, related_name="+", db_index=False)
    type = models.TextField(choices=_TYPES)
    type_given = models.BooleanField(default=False)
    given_name = models.TextField(blank=True)
    # It needs no mention to be seen.
    hand_made = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "entities"
        indexes = [models.Index(fields=["subgraph", "id"], name="entity_by_subgraph")]


class Arrival(models.TextChoices):
    """How a name came to be one of its entity's."""

    OWN = "own"
    MERGED = "merged"
    # A text gave it as an alias. It leaves again if that stops being so, or becomes ambiguous.
    TIED = "tied"


class Name(GraphRow):
    """What memories, or a person, call an entity."""

    erasure = ErasedBy("subgraph__subject")

    subgraph = models.ForeignKey(Subgraph, models.CASCADE, related_name="+", db_index=False)
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="names")
    # Set if a text only gave it beside that name. It then stays with it, and ends no relation.
    alias_of = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="+", db_index=False
    )
    text = models.TextField()
    folded = models.TextField()
    type = models.TextField(choices=_TYPES)
    relative = models.BooleanField()
    given = models.BooleanField(default=False)
    arrival = models.TextField(choices=Arrival, default=Arrival.OWN)
    # Null until it has been compared with the other names, and empty if it never will be.
    sketch = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["subgraph", "folded"], name="name_by_form"),
            models.Index(
                fields=["alias_of"], condition=Q(alias_of__isnull=False), name="name_as_alias"
            ),
        ]

    @classmethod
    def of(cls, naming: Naming, entity: Entity, *, alias_of: "Name | None" = None) -> "Name":
        return cls(
            tenant_id=entity.tenant_id,
            subgraph_id=entity.subgraph_id,
            entity=entity,
            alias_of=alias_of,
            text=naming.text,
            folded=naming.folded,
            type=naming.type,
            relative=naming.is_relative,
            sketch=None if naming.is_proper and alias_of is None else b"",
        )

    @property
    def naming(self) -> Naming:
        return Naming(self.text, self.folded, EntityType(self.type))


class Mention(GraphRow):
    erasure = ErasedBy("name__subgraph__subject")

    name = models.ForeignKey(Name, models.CASCADE, related_name="mentions", db_index=False)
    # `actions.locks` keeps this true. Checking it would lock the memory after the graph, where a
    # delete locks it before.
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_constraint=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "memory"], name="mention_unique")]
