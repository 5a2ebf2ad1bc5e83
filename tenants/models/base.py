from dataclasses import dataclass
from typing import ClassVar
from uuid import UUID

from django.db import models

from tenants import clock
from tenants.ids import new_id


@dataclass(frozen=True)
class ErasedBy:
    """Erasure deletes the rows that this lookup matches against the subject's id."""

    lookup: str

    def rows_of(self, subject_id: UUID) -> models.Q:
        takes_list = self.lookup.endswith("__contains")
        return models.Q(**{self.lookup: [subject_id] if takes_list else subject_id})


@dataclass(frozen=True)
class ErasedWith:
    """A trigger deletes these rows with the rows of this table, which erasure covers."""

    table: type[models.Model]


@dataclass(frozen=True)
class NoEndUserData:
    """Erasure leaves the table alone, for this reason."""

    reason: str


class TenantModel(models.Model):
    """A table of tenant data. Its migration must apply `IsolateTenants` to it."""

    erasure: ClassVar[ErasedBy | NoEndUserData]

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    tenant = models.ForeignKey("tenants.Tenant", models.CASCADE, related_name="+", editable=False)
    created_at = models.DateTimeField(default=clock.now, editable=False)

    class Meta:
        abstract = True


class UploadedBytes(TenantModel):
    """They are in `data`, unless `stored_as` names a file in the storage of `tenants.uploads`."""

    data = models.BinaryField()
    stored_as = models.TextField(blank=True, default="", db_default="")

    class Meta:
        abstract = True
