from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models.base import ErasedBy, TenantModel


class IdempotencyRecord(TenantModel):
    """The first answer to a request that carried an Idempotency-Key."""

    erasure = ErasedBy("subject_ids__contains")

    key_digest = models.TextField()
    request_digest = models.TextField()
    status = models.PositiveSmallIntegerField(default=0)
    body = models.TextField(blank=True)
    subject_ids = ArrayField(models.UUIDField(), default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint("tenant", "key_digest", name="idempotency_key_unique")
        ]
