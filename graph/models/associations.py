from django.db import models
from django.db.models import F, Q

from graph.strength import Bond
from memories.models import Memory
from tenants import clock
from tenants.models import ErasedBy, TenantModel


class Association(TenantModel):
    """A learned weight between two memories that get recalled together."""

    # The other end may be another subject's, and takes the row with it when it goes.
    erasure = ErasedBy("first__subject")

    first = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    # As it was at `strengthened_at`. What has faded since is computed when read.
    strength = models.FloatField()
    strengthened_at = models.DateTimeField()
    co_recalls = models.PositiveIntegerField(default=0)
    potentiated = models.BooleanField(default=False)
    # Null while consolidation has yet to look at it.
    clustered_at = models.DateTimeField(null=True)
    # When to see whether it has faded away, so that pruning reads no others.
    prune_at = models.DateTimeField(default=clock.now)

    class Meta:
        indexes = [
            models.Index(
                fields=["tenant"],
                condition=Q(potentiated=True, clustered_at=None),
                name="association_to_cluster",
            ),
            models.Index(
                fields=["tenant", "prune_at"],
                condition=Q(potentiated=False),
                name="association_to_prune",
            ),
            # A hub's strongest associations are read without sorting the rest. Row-level security
            # asks for the tenant, and would else bring in the index of all the tenant's rows.
            models.Index(fields=["first", "tenant", "strength"], name="association_from"),
            models.Index(fields=["second", "tenant", "strength"], name="association_to"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="association_unique"),
            models.CheckConstraint(
                condition=Q(first__lt=F("second"), strength__range=(0, 1)),
                name="association_in_range",
            ),
        ]

    @property
    def bond(self) -> Bond:
        return Bond(self.strength, self.strengthened_at, self.co_recalls, self.potentiated)

    @bond.setter
    def bond(self, bond: Bond) -> None:
        before = self.bond
        if (bond.potentiated, bond.can_cluster) > (before.potentiated, before.can_cluster):
            self.clustered_at = None
        self.strength, self.strengthened_at = bond.strength, bond.strengthened_at
        self.co_recalls, self.potentiated = bond.co_recalls, bond.potentiated
        self.prune_at = bond.gone_at()
