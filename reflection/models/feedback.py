from django.db import models

from memories.models import Memory
from tenants.models import ErasedBy, TenantModel


class Feedback(TenantModel):
    """What an agent said of one result of a search."""

    erasure = ErasedBy("memory__subject")

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+")
