from django.db import models
from django.db.models import Q

from tenants.models.base import ErasedBy, TenantModel


class SubjectKind(models.TextChoices):
    USER = "user"
    GROUP = "group"


class Subject(TenantModel):
    """Whom a memory is about: an end user or a user group."""

    erasure = ErasedBy("id")

    kind = models.TextField(choices=SubjectKind)
    # The caller's own string. Erasure clears it first, which hides all that is about the subject.
    name = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "kind", "name"], name="subject_name_unique")
        ]
        indexes = [
            models.Index("tenant", condition=Q(name=None), name="subject_being_erased"),
            models.Index("tenant", "id", name="subject_newest"),
        ]

    def __str__(self) -> str:
        return self.name or "(being erased)"


class UserGroupMember(TenantModel):
    erasure = ErasedBy("user")

    group = models.ForeignKey(Subject, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(Subject, models.CASCADE, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint("group", "user", name="user_in_group_once")]
