from django.db import models

from graph.models.base import GraphRow, Subgraph
from graph.models.entities import Entity, Name
from tenants.models import ErasedBy


class Verdict(models.TextChoices):
    PLACED = "placed"  # the name belongs to `entity`
    MERGED = "merged"  # so, but it was another's
    APART = "apart"  # the two names are different things
    CHANGED = "changed"  # the relation takes `changes`
    DELETED = "deleted"  # the name or the relation is not wanted


class Decision(GraphRow):
    """A person's edit, which extraction obeys. Its id is a digest of what it is about."""

    erasure = ErasedBy("subgraph__subject")

    subgraph = models.ForeignKey(Subgraph, models.CASCADE, related_name="+")
    verdict = models.TextField(choices=Verdict)
    entity = models.ForeignKey(Entity, models.CASCADE, null=True, related_name="decisions")
    changes = models.JSONField(default=dict)


class Suggestion(GraphRow):
    """Two names that may be one entity's. `name` is the newer."""

    erasure = ErasedBy("subgraph__subject")

    subgraph = models.ForeignKey(Subgraph, models.CASCADE, related_name="+")
    name = models.ForeignKey(Name, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Name, models.CASCADE, related_name="+")
    likeness = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "other"], name="suggestion_unique")]
