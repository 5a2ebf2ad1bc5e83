from django.db import models
from django.db.models import Q

from tenants.models import NoEndUserData, TenantModel


class RunKind(models.TextChoices):
    REFLECT = "reflect"
    DECAY = "decay"


class Run(TenantModel):
    """One pass of reflection, or of decay alone, with its report."""

    erasure = NoEndUserData("holds only totals for the whole tenant")

    kind = models.TextField(choices=RunKind)
    started_by = models.TextField()
    # Where it has got to, so that it goes on from there after a kill.
    stage = models.TextField(blank=True)
    stage_seconds = models.JSONField(default=dict)
    finished_at = models.DateTimeField(null=True)
    report = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index("tenant", "kind", "id", name="run_by_kind")]
        constraints = [
            models.UniqueConstraint(
                "tenant", "kind", condition=Q(finished_at=None), name="one_unfinished_run"
            )
        ]

    @property
    def seconds(self) -> float:
        """At work, not waiting for its turn."""
        return float(sum(self.stage_seconds.values()))


class Tally(TenantModel):
    """What one batch did. It commits with the batch, and the next report takes it in."""

    erasure = NoEndUserData("holds only counts")

    counts = models.JSONField()

    class Meta:
        verbose_name_plural = "tallies"
