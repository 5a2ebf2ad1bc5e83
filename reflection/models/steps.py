from django.db import models

from memories.models import Memory
from tenants.models import ErasedBy, TenantModel


class StepKind(models.TextChoices):
    STATE = "state"
    TIER = "tier"
    VALUE = "value"
    MERGE = "merge"
    CONSOLIDATION = "consolidation"


class Step(TenantModel):
    """A change that reflection made to a memory by itself, why, and what would undo it."""

    erasure = ErasedBy("memory__subject")

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="steps")
    kind = models.TextField(choices=StepKind)
    # None of these three holds users' text, since a step outlives its memory's clearing.
    reason = models.TextField()
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.TextField(blank=True)
