from typing import Literal

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from tenants import clock, limits
from tenants.models.base import ErasedBy, TenantModel


class Capability(models.TextChoices):
    READ = "read"
    WRITE = "write"
    DELETE = "delete"
    ADMIN = "admin"


class ApiKey(TenantModel):
    erasure = ErasedBy("pinned_user")

    agent = models.ForeignKey("tenants.Agent", models.CASCADE, related_name="keys")
    name = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    prefix = models.TextField()
    digest = models.TextField(unique=True)
    # Which secret key the digest was made under, if that is known.
    secret_mark = models.TextField(blank=True, default="", db_default="")
    capabilities = ArrayField(models.TextField(choices=Capability))
    pinned_user = models.ForeignKey("tenants.Subject", models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "API key"
        constraints = [
            models.UniqueConstraint("tenant", "prefix", name="key_prefix_unique"),
            models.CheckConstraint(
                name="pinned_key_is_not_admin",
                condition=Q(pinned_user=None) | ~Q(capabilities__contains=[Capability.ADMIN]),
            ),
        ]

    def __str__(self) -> str:
        return self.prefix

    @property
    def status(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= clock.now() else "active"

    @staticmethod
    def having(status: str) -> Q:
        """Matches the keys whose `status` this is."""
        unrevoked, past = Q(revoked_at=None), Q(expires_at__lte=clock.now())
        matching = {"active": unrevoked & ~past, "expired": unrevoked & past, "revoked": ~unrevoked}
        return matching[status]
