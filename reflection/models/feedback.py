from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from memories.models import Memory, Recall
from tenants.models import ErasedBy, TenantModel


class Verdict(models.TextChoices):
    HELPFUL = "helpful"
    UNHELPFUL = "unhelpful"
    WRONG = "wrong"


class Feedback(TenantModel):
    """What an agent said of one result of a search."""

    erasure = ErasedBy("memory__subject")

    recall = models.ForeignKey(Recall, models.CASCADE, related_name="+", db_index=False)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    verdict = models.TextField(choices=Verdict)
    note = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "feedback"
        constraints = [models.UniqueConstraint("recall", "memory", name="one_verdict")]


class Lesson(TenantModel):
    """What one search has taught, kept so that feedback can take it back."""

    erasure = ErasedBy("recall__subject")

    recall = models.OneToOneField(Recall, models.CASCADE, related_name="+")
    # A `reflection.lessons.Credit` for each memory's id.
    credits = models.JSONField(default=dict)
    # The results whose associations with each other it strengthened.
    paired = ArrayField(models.UUIDField(), default=list)


class Valuation(TenantModel):
    """How a memory has fared in searches, and what value assessment has made of that."""

    erasure = ErasedBy("memory__subject")

    memory = models.OneToOneField(Memory, models.CASCADE, related_name="+")
    appeared = models.IntegerField(default=0)
    helpful = models.IntegerField(default=0)
    unhelpful = models.IntegerField(default=0)
    # Since the last assessment: whether the counts have changed, and whether by a use.
    has_news = models.BooleanField(default=False)
    was_used = models.BooleanField(default=False)
    level = models.SmallIntegerField(default=0)
    # What its stability has been multiplied by. It is the level's, unless a step was undone.
    factor = models.FloatField(default=1)

    class Meta:
        indexes = [
            models.Index("tenant", "memory", condition=Q(has_news=True), name="valuation_with_news")
        ]
