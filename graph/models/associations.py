from django.db import models
from django.db.models import F, Q

from memories.models import Memory
from tenants.models import ErasedBy, TenantModel


class Association(TenantModel):
    """A learned weight between two memories that get recalled together."""

    # The other end may be another subject's, and takes the row with it when it goes.
    erasure = ErasedBy("first__subject")

    first = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    # As it was at `strengthened_at`. What has faded since is computed when read.
    strength = models.FloatField()
    strengthened_at = models.DateTimeField()
    co_recalls = models.PositiveIntegerField(default=0)
    potentiated = models.BooleanField(default=False)
    # Null while consolidation has yet to look at it.
    clustered_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["tenant"],
                condition=Q(potentiated=True, clustered_at=None),
                name="association_to_cluster",
            )
        ]
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="association_unique"),
            models.CheckConstraint(
                condition=Q(first__lt=F("second"), strength__range=(0, 1)),
                name="association_in_range",
            ),
        ]
