from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models

from tenants import clock
from tenants.ids import new_id
from tenants.models.base import NoEndUserData, TenantModel


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())


class User(AbstractBaseUser, PermissionsMixin):
    """A person's login, or the nameless row that lets guardian grant to an agent."""

    USERNAME_FIELD = "email"

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    email = models.EmailField(unique=True, null=True)  # noqa: DJ001
    is_active = models.BooleanField(default=True)
    # False for a login made from a link that its inviter was shown, and so could have used.
    is_confirmed = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    def __str__(self) -> str:
        return self.email or str(self.id)

    @property
    def is_staff(self) -> bool:
        return self.email is not None


class Role(models.TextChoices):
    OWNER = "owner"
    ADMIN = "admin"
    REVIEWER = "reviewer"
    VIEWER = "viewer"


class Membership(TenantModel):
    erasure = NoEndUserData("links the customer's own staff")

    person = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.TextField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint("tenant", "person", name="one_role_per_tenant")]


class Invitation(TenantModel):
    """An offer of a role. Accepting or revoking it deletes the row."""

    erasure = NoEndUserData("is addressed to the customer's own staff")

    email = models.EmailField()
    role = models.TextField(choices=Role)
    digest = models.TextField(unique=True)
    expires_at = models.DateTimeField()
    # Null if the operator made it.
    invited_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    # If not, the inviter was shown the link.
    was_mailed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("tenant", "email", name="one_invitation_each")]

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= clock.now()
