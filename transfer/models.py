from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models

from tenants import clock
from tenants.models import (
    ActorKind,
    Agent,
    ErasedBy,
    Job,
    JobStatus,
    Subject,
    TenantModel,
    UploadedBytes,
)

# A command that is alive commits a batch far more often than this.
_SILENCE = timedelta(minutes=5)
_WITHHELD = "The details are withheld, since someone was erased. A dry run of the file gives them."


class Import(TenantModel):
    """One file on its way in: whose it is, how far it has got, and what went wrong."""

    erasure = ErasedBy("subject")

    name = models.TextField()
    size = models.PositiveBigIntegerField()
    options = models.JSONField()
    # Of the file, its options and its caller. The same again goes on where this one stopped.
    identity = models.TextField()
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    # Null if a command reads the file itself.
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")

    # The job writes with what this caller may do at the time, and no more.
    actor_kind = models.TextField(choices=ActorKind)
    actor_name = models.TextField()
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    key_id = models.UUIDField(null=True)
    person_id = models.UUIDField(null=True)

    format = models.TextField(blank=True)
    # The number of items that are dealt with. It commits with them.
    position = models.PositiveBigIntegerField(default=0)
    progress = models.FloatField(default=0)
    imported = models.PositiveBigIntegerField(default=0)
    skipped = models.PositiveBigIntegerField(default=0)
    error_count = models.PositiveBigIntegerField(default=0)
    errors = models.JSONField(default=list)
    # Keyed digests of the names of subjects erased since it began. Their rows stay out.
    erased = ArrayField(models.TextField(), default=list)
    # When the analysis of its next batch falls due.
    analysis_at = models.DateTimeField(default=clock.now)

    updated_at = models.DateTimeField(default=clock.now)
    finished_at = models.DateTimeField(null=True)
    # Why it stopped short, and the option that would settle that.
    fault = models.TextField(blank=True)
    fault_option = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["tenant", "id"], name="import_newest")]

    def __str__(self) -> str:
        # Not the file's name, which would then reach logs and error pages.
        return f"import {self.id}"

    @property
    def is_dry_run(self) -> bool:
        return bool(self.options["dry_run"])

    @property
    def status(self) -> JobStatus:
        if self.finished_at:
            return JobStatus.FAILED if self.fault else JobStatus.SUCCEEDED
        if self.job is None:
            is_silent = clock.now() - self.updated_at > _SILENCE
            return JobStatus.FAILED if is_silent else JobStatus.RUNNING
        if self.job.status == JobStatus.QUEUED and not self.format:
            return JobStatus.QUEUED
        return JobStatus.FAILED if self.job.status == JobStatus.FAILED else JobStatus.RUNNING

    @property
    def is_under_way(self) -> bool:
        return self.status in (JobStatus.QUEUED, JobStatus.RUNNING)

    def withhold_quotations(self) -> None:
        """Whom a bad row is about may be the very thing that is wrong with it, so all go."""
        self.errors = [bad | {"part": "", "problem": _WITHHELD} for bad in self.errors]
        if "'" in self.fault:
            self.fault = _WITHHELD

    def withhold_name(self) -> None:
        self.name = "(name withheld)"


class ImportPiece(UploadedBytes):
    """Some bytes of an uploaded file, kept until its import has ended."""

    erasure = ErasedBy("whole__subject")

    whole = models.ForeignKey(Import, models.CASCADE, related_name="pieces", db_index=False)
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["whole", "number"], name="piece_unique")]
