from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from memories.models import Memory
from tenants.models import ErasedBy, Space, Subject, TenantModel


class Writer(models.TextChoices):
    MODEL = "model"
    EXTRACTIVE = "extractive"


class Ending(models.TextChoices):
    """Why a summary that was accepted is gone."""

    REPLACED = "replaced"
    UNDONE = "undone"
    DELETED = "deleted"
    SOURCE_CHANGED = "source_changed"


class Consolidation(TenantModel):
    """A cluster that was summarised, its measures, and whether the summary was accepted.

    It holds no users' text, and goes when any of its sources does.
    """

    erasure = ErasedBy("subject")

    space = models.ForeignKey(Space, models.CASCADE, related_name="+", db_index=False)
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    source_ids = ArrayField(models.UUIDField())
    # A digest of its sources as they stood. A cluster that has this one is not tried again.
    signature = models.TextField(blank=True)
    summary = models.OneToOneField(Memory, models.SET_NULL, null=True, related_name="+")
    accepted = models.BooleanField()
    reason = models.TextField()
    ending = models.TextField(choices=Ending, blank=True)
    writer = models.TextField(choices=Writer)
    # Null if it had failed before queries were replayed, or if none was on record.
    rpr = models.FloatField(null=True)
    irs = models.FloatField()
    ter = models.FloatField()
    source_tokens = models.PositiveIntegerField()
    summary_tokens = models.PositiveIntegerField()


class Apart(models.TextChoices):
    """Why two near-duplicates are not merged."""

    WAITING = "waiting"
    UNDONE = "undone"
    DISPUTED = "disputed"
    METADATA = "metadata"
    TAGS = "tags"
    KIND = "kind"
    EXPIRY = "expiry"
    SOURCES = "sources"


class NearDuplicate(TenantModel):
    """Two statements that say the same. It counts as redundancy for as long as both are live."""

    erasure = ErasedBy("first__subject")

    first = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    apart = models.TextField(choices=Apart, default=Apart.WAITING)
    # The sum of their versions when that was decided, so that an edit brings it up again.
    versions = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="near_duplicate_unique"),
            models.CheckConstraint(
                condition=Q(first__lt=models.F("second")), name="near_duplicate_in_order"
            ),
        ]


class Rewording(TenantModel):
    """A statement was rewritten or moved, so its merges and near-duplicates need another look.

    The edit saves its own copy of the memory after its handlers, so they cannot mark that row.
    """

    erasure = ErasedBy("memory__subject")

    memory = models.OneToOneField(Memory, models.CASCADE, related_name="+")
