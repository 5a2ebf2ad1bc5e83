from typing import NamedTuple
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from graph.models.base import GraphRow, Subgraph
from graph.models.entities import Entity, Name
from memories.extraction.contract import RelationType
from memories.models import Memory
from memories.text import query_terms
from tenants.models import ErasedBy


class Identity(NamedTuple):
    subject_id: UUID
    object_id: UUID
    type: str
    negated: bool
    wording: str


class Relation(GraphRow):
    """One that a merge has turned into a loop is kept unseen, in case of a split."""

    erasure = ErasedBy("subgraph__subject")

    subgraph = models.ForeignKey(Subgraph, models.CASCADE, related_name="+", db_index=False)
    subject = models.ForeignKey(Entity, models.CASCADE, related_name="+", db_index=False)
    object = models.ForeignKey(Entity, models.CASCADE, related_name="+", db_index=False)
    type = models.TextField(choices=[(each.value, each.value) for each in RelationType])
    negated = models.BooleanField(default=False)
    wording = models.TextField()
    terms = ArrayField(models.BigIntegerField(), default=list)
    weight = models.FloatField(default=0.5)
    # The evidence of use that its supporting memories have gathered. It adds to the weight.
    use = models.FloatField(default=0, db_default=0)
    # Null unless a person set it. The period is otherwise that of the supporting memories.
    valid_from = models.DateTimeField(null=True)
    valid_to = models.DateTimeField(null=True)
    # The fields that a person set, with their values.
    changes = models.JSONField(default=dict)
    # It needs no support to stay.
    hand_made = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["subgraph", "id"], name="relation_by_subgraph"),
            # A hub's heaviest relations are read without sorting the rest.
            models.Index(fields=["subject", "weight", "id"], name="relation_from"),
            models.Index(fields=["object", "weight", "id"], name="relation_to"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["subject", "object", "type", "negated", "wording"], name="relation_unique"
            ),
            models.CheckConstraint(condition=Q(weight__range=(0, 1)), name="relation_in_range"),
        ]

    @property
    def identity(self) -> Identity:
        return Identity(self.subject_id, self.object_id, self.type, self.negated, self.wording)

    def index_wording(self) -> None:
        self.terms = list(query_terms(self.wording))


class Support(GraphRow):
    """A memory states a relation. It keeps the names used, so that it can follow them."""

    erasure = ErasedBy("relation__subgraph__subject")

    relation = models.ForeignKey(Relation, models.CASCADE, related_name="supports")
    # Unchecked for the same reason as a mention's.
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_constraint=False)
    subject_name = models.ForeignKey(Name, models.CASCADE, related_name="+")
    object_name = models.ForeignKey(Name, models.CASCADE, related_name="+")
    # A digest of the type, wording and polarity as they were extracted, before any edit.
    predicate = models.UUIDField()
