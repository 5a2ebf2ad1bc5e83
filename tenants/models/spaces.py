from enum import StrEnum

from django.db import models
from django.db.models import Q
from guardian.models import GroupObjectPermissionBase, UserObjectPermissionBase

from tenants.models.base import NoEndUserData, TenantModel


class Scope(models.TextChoices):
    PRIVATE = "private"
    GROUP = "group"
    SHARED = "shared"
    PUBLIC = "public"


class Permission(StrEnum):
    READ = "read"
    WRITE = "write"
    DELETE = "delete"
    SHARE = "share"

    @property
    def codename(self) -> str:
        return f"{self}_space"

    @classmethod
    def from_codename(cls, codename: str) -> "Permission":
        return cls(codename.removesuffix("_space"))


class Space(TenantModel):
    """Which agents may see a memory. The only object that carries grants."""

    erasure = NoEndUserData("is independent of subjects")

    scope = models.TextField(choices=Scope)
    agent = models.OneToOneField("tenants.Agent", models.CASCADE, null=True, related_name="space")
    group = models.OneToOneField(
        "tenants.AgentGroup", models.CASCADE, null=True, related_name="space"
    )

    class Meta:
        default_permissions = ()
        permissions = [(each.codename, f"Can {each} memories") for each in Permission]
        constraints = [
            models.CheckConstraint(
                name="space_owner_fits_scope",
                condition=Q(scope=Scope.PRIVATE, agent__isnull=False, group=None)
                | Q(scope=Scope.GROUP, agent=None, group__isnull=False)
                | Q(scope__in=[Scope.SHARED, Scope.PUBLIC], agent=None, group=None),
            ),
            models.UniqueConstraint(
                "tenant", "scope", condition=Q(agent=None, group=None), name="one_space_per_scope"
            ),
        ]

    def __str__(self) -> str:
        owner = self.agent or self.group
        return f"{self.scope}: {owner}" if owner else self.scope


class Grant(models.Model):
    erasure = NoEndUserData("links agents to spaces")

    # guardian writes these rows and knows nothing of tenants, so the database fills this in.
    tenant = models.ForeignKey(
        "tenants.Tenant",
        models.CASCADE,
        related_name="+",
        db_default=models.Func(function="current_tenant_id", output_field=models.UUIDField()),
    )
    content_object = models.ForeignKey(Space, models.CASCADE)

    class Meta:
        abstract = True


class AgentGrant(Grant, UserObjectPermissionBase):
    class Meta(UserObjectPermissionBase.Meta):
        abstract = False


class GroupGrant(Grant, GroupObjectPermissionBase):
    class Meta(GroupObjectPermissionBase.Meta):
        abstract = False
