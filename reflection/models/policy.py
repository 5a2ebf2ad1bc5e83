from django.db import models
from django.db.models import F, Q

from memories.models import Memory
from tenants.models import ErasedBy, NoEndUserData, TenantModel


class Policy(TenantModel):
    """How one tenant forgets, and which parts of reflection run for it."""

    erasure = NoEndUserData("holds the customer's settings")

    decay = models.BooleanField(default=True)
    clearing = models.BooleanField(default=True)
    learning = models.BooleanField(default=True)
    consolidation = models.BooleanField(default=True)
    # Retention falls to these after 1.2, 2.3 and 3 times S.
    dormant_below = models.FloatField(default=0.3)
    decayed_below = models.FloatField(default=0.1)
    cleared_below = models.FloatField(default=0.05)
    min_active_days = models.PositiveIntegerField(default=7)
    min_kept_days = models.PositiveIntegerField(default=365)
    long_term_days = models.PositiveIntegerField(default=450)
    # After a change, decay goes over every memory in order of id. Null once it has.
    applied_up_to = models.UUIDField(null=True, editable=False)

    class Meta:
        verbose_name_plural = "policies"
        constraints = [
            models.UniqueConstraint("tenant", name="one_policy"),
            models.CheckConstraint(
                condition=Q(
                    dormant_below__lt=1,
                    decayed_below__lt=F("dormant_below"),
                    cleared_below__lt=F("decayed_below"),
                    cleared_below__gt=0,
                ),
                name="thresholds_in_order",
            ),
        ]


class Ruling(TenantModel):
    """Someone overruled the curve for one memory, and decay must not put it back."""

    erasure = ErasedBy("memory__subject")

    memory = models.OneToOneField(Memory, models.CASCADE, related_name="+")
    # It is at least this faded, until something wakes it. A use from before `faded_at` does not.
    state = models.TextField(blank=True)
    faded_at = models.DateTimeField(null=True)
    # It stays out of this tier for as long as its stability would put it there.
    refused_tier = models.TextField(blank=True)
