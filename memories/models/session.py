from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models import ErasedBy, Space, Subject, TenantModel


class Session(TenantModel):
    """One conversation: a space, a subject and the caller's `session_id`."""

    erasure = ErasedBy("subject")

    space = models.ForeignKey(Space, models.PROTECT, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    name = models.TextField()
    next_position = models.PositiveIntegerField(default=0)
    # Search takes speakers' names out of a query before it embeds it, so before it reads messages.
    speakers = ArrayField(models.TextField(), default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["space", "subject", "name"], nulls_distinct=False, name="session_unique"
            )
        ]
