from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants.models import Agent, ErasedBy, Job, Space, Subject, TenantModel, UploadedBytes


class Document(TenantModel):
    """A named file, in a space and about a subject. Its text lives in memories that point here."""

    erasure = ErasedBy("subject")

    space = models.ForeignKey(Space, models.PROTECT, related_name="+", db_index=False)
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    name = models.TextField()

    # The newest upload.
    version = models.PositiveIntegerField(default=0)
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    updated_at = models.DateTimeField()
    digest = models.TextField()
    format = models.TextField()
    size = models.PositiveIntegerField(default=0)
    tags = ArrayField(models.TextField(), default=list)
    metadata = models.JSONField(default=dict)
    # Why it cannot be read, which must outlast the job's row.
    fault = models.TextField(blank=True)

    # The newest upload that could be read, which is the one that search finds.
    read_version = models.PositiveIntegerField(null=True)
    pages = models.PositiveIntegerField(null=True)
    pages_without_text = ArrayField(models.PositiveIntegerField(), default=list)
    chunks_made = models.PositiveIntegerField(default=0)

    summary_words = models.PositiveSmallIntegerField(default=0)
    focus = models.TextField(blank=True)
    summary_model = models.TextField(blank=True)

    # The only job that may write to it. An earlier one finds that it has been superseded.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["space", "subject", "name"], nulls_distinct=False, name="document_unique"
            )
        ]

    @property
    def awaits_reading(self) -> bool:
        return self.read_version != self.version and not self.fault


class Upload(UploadedBytes):
    """The bytes of a document's newest version, until they have been read."""

    erasure = ErasedBy("document__subject")

    document = models.OneToOneField(Document, models.CASCADE, related_name="+")
