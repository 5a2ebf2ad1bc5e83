from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from pgvector.django import HalfVectorField

from memories.models.memory import Kind, Memory
from tenants import clock
from tenants.ids import new_id
from tenants.models import Agent, ErasedBy, Space, Subject, Tenant

# A checked key would lock the one tenant, space or agent row on every write and search.
_UNCHECKED: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "related_name": "+",
    "db_constraint": False,
    "db_index": False,
}


class SearchRow(models.Model):
    """One part of a memory under one model, with a copy of all that ranking needs.

    A search reads every row of its subject, so the row is narrow and holds no text.
    """

    erasure = ErasedBy("subject")

    pk = models.CompositePrimaryKey("memory", "part", "model")
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="search_rows", db_index=False)
    tenant = models.ForeignKey(Tenant, **_UNCHECKED)
    space = models.ForeignKey(Space, **_UNCHECKED)
    subject = models.ForeignKey(Subject, null=True, **_UNCHECKED)
    session_key = models.BigIntegerField()
    occurred_at = models.DateTimeField()
    valid_from = models.DateTimeField()
    valid_to = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    importance = models.FloatField()
    said_on = models.IntegerField()
    position = models.IntegerField()
    speaker = models.IntegerField()
    traits = models.IntegerField()
    words = models.IntegerField()
    part = models.SmallIntegerField()
    role = models.SmallIntegerField()
    from_conversation = models.BooleanField()
    kind = models.TextField(choices=Kind)
    model = models.TextField()
    terms = models.BinaryField()
    embedding = HalfVectorField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "subject", "from_conversation"], name="search_subject"),
            models.Index(fields=["tenant"], condition=Q(embedding=None), name="search_unembedded"),
        ]


class Recall(models.Model):
    """One search and its results, for learning to fold in later."""

    erasure = ErasedBy("subject")

    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, **_UNCHECKED)
    agent = models.ForeignKey(Agent, null=True, **_UNCHECKED)
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=clock.now)
    query = models.TextField(blank=True)
    memory_ids = ArrayField(models.UUIDField())
    scores = ArrayField(models.FloatField())
    learn = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["tenant", "created_at"], name="recall_by_time")]
