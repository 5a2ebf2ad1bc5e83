from django.db import models

from memories.models import Memory
from tenants.models import ErasedBy, TenantModel


class Status(models.TextChoices):
    OPEN = "open"
    RESOLVED = "resolved"


class Conflict(TenantModel):
    """Two memories that cannot both hold, or one that was challenged, and what was decided."""

    erasure = ErasedBy("earlier__subject")

    earlier = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    later = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    status = models.TextField(choices=Status, default=Status.OPEN)
