from django.db import models

from tenants import limits
from tenants.models.base import NoEndUserData, TenantModel


class Agent(TenantModel):
    erasure = NoEndUserData("names a program")

    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    user = models.OneToOneField("tenants.User", models.PROTECT, related_name="agent")
    is_active = models.BooleanField("active", default=True)

    class Meta:
        constraints = [models.UniqueConstraint("tenant", "name", name="agent_name_unique")]

    def __str__(self) -> str:
        return self.name


class AgentGroup(TenantModel):
    """Django's group names are global, so the name is kept here and the members there."""

    erasure = NoEndUserData("names a group of programs")

    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    auth_group = models.OneToOneField("auth.Group", models.PROTECT, related_name="agent_group")

    class Meta:
        constraints = [models.UniqueConstraint("tenant", "name", name="agent_group_name_unique")]

    def __str__(self) -> str:
        return self.name
