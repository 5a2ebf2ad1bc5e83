from django.db import models
from django.db.models import Q

from memories.models import Memory
from tenants.models import ErasedBy, Subject, TenantModel


class ClaimKey(TenantModel):
    """Statements that share a key could contradict each other."""

    erasure = ErasedBy("memory__subject")

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    # Of one of the rules' keys, and of whom the statement is about.
    digest = models.BigIntegerField()
    valid_from = models.DateTimeField()

    class Meta:
        indexes = [models.Index("digest", "valid_from", name="claim_key_in_time")]


class AwaitedVector(TenantModel):
    """A statement that was compared by its keys alone, since it had no vector yet."""

    erasure = ErasedBy("memory__subject")

    memory = models.OneToOneField(Memory, models.CASCADE, related_name="+")


class Question(TenantModel):
    """A pair that no rule decides, for a language model. It stays, so that it is asked once."""

    erasure = ErasedBy("subject")

    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    earlier = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    later = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    answered = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(
                "tenant", "failures", "id", condition=Q(answered=False), name="question_to_ask"
            )
        ]
        constraints = [models.UniqueConstraint("earlier", "later", name="one_question_per_pair")]
