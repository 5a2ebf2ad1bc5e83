from django.db import models

from tenants.models.base import NoEndUserData, TenantModel


class ActorKind(models.TextChoices):
    AGENT = "agent"
    PERSON = "person"
    OPERATOR = "operator"
    SYSTEM = "system"


class AuditEntry(TenantModel):
    """Who did what to which row. No foreign keys, since it outlives what it tells of."""

    erasure = NoEndUserData("holds our own ids and counts, never users' text or their user_id")

    actor_kind = models.TextField(choices=ActorKind)
    actor_id = models.UUIDField(null=True)
    actor_name = models.TextField()
    key_id = models.UUIDField(null=True)
    action = models.TextField()
    target_id = models.UUIDField(null=True)
    details = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "audit entries"
        indexes = [
            models.Index("tenant", "target_id", name="audit_by_target"),
            models.Index("tenant", "id", name="audit_newest"),
            models.Index("tenant", "created_at", name="audit_by_age"),
        ]
