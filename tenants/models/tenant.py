from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants import clock
from tenants.ids import new_id
from tenants.models.base import NoEndUserData
from tenants.quotas import DEFAULT, Quotas


class Tenant(models.Model):
    erasure = NoEndUserData("describes the customer")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    slug = models.SlugField(max_length=63, unique=True)
    time_zone = models.TextField(default="UTC")
    embedder = models.TextField()
    # The one that it is being moved to, if any.
    next_embedder = models.TextField(blank=True, default="", db_default="")
    # Every agent is in this group, which holds the grants on the shared and public spaces.
    everyone = models.OneToOneField("auth.Group", models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=clock.now, editable=False)
    suspended_at = models.DateTimeField(null=True)
    # The operator's words, shown to the tenant's people.
    suspension_reason = models.TextField(blank=True, default="")
    max_memories = models.PositiveBigIntegerField(default=DEFAULT.memories)
    max_requests_per_minute = models.PositiveBigIntegerField(default=DEFAULT.requests_per_minute)
    max_model_tokens = models.PositiveBigIntegerField(default=DEFAULT.model_tokens)

    # How many days each is kept. Null is the default of `actions.privacy`.
    message_days = models.PositiveIntegerField(null=True)
    recall_days = models.PositiveIntegerField(null=True)
    audit_days = models.PositiveIntegerField(null=True)
    redacts = ArrayField(models.TextField(), default=list, db_default=[])

    def __str__(self) -> str:
        return self.slug

    @property
    def quotas(self) -> Quotas:
        return Quotas(self.max_memories, self.max_requests_per_minute, self.max_model_tokens)

    @quotas.setter
    def quotas(self, quotas: Quotas) -> None:
        self.max_memories = quotas.memories
        self.max_requests_per_minute = quotas.requests_per_minute
        self.max_model_tokens = quotas.model_tokens


class TenantDeletion(models.Model):
    """Work to do, and then its receipt. It outlives the tenant, so it holds no name."""

    id = models.UUIDField(primary_key=True)  # the tenant's
    requested_at = models.DateTimeField(default=clock.now)
    requested_by = models.TextField()  # an `ActorKind`
    finished_at = models.DateTimeField(null=True)
    deleted = models.JSONField(default=dict)
