from datetime import UTC, datetime, timedelta, timezone

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from memories import duplicates
from memories.dates.period import Period
from memories.models.document import Document
from memories.models.session import Session
from tenants import clock
from tenants.models import Agent, ErasedBy, Space, Subject, TenantModel


class Kind(models.TextChoices):
    MESSAGE = "message"
    FACT = "fact"
    EVENT = "event"
    EPISODE = "episode"
    FORESIGHT = "foresight"
    EVERGREEN = "evergreen"
    CHUNK = "chunk"
    SUMMARY = "summary"


STATEMENT_KINDS = (Kind.FACT, Kind.EVENT, Kind.FORESIGHT, Kind.EVERGREEN)
# Bounds the row of a memory that a client posts on every turn.
MOST_REPEATS = 32


class Role(models.TextChoices):
    USER = "user"
    ASSISTANT = "assistant"
    SYSTEM = "system"
    TOOL = "tool"


class State(models.TextChoices):
    ACTIVE = "active"
    DORMANT = "dormant"
    DECAYED = "decayed"
    CLEARED = "cleared"


class Tier(models.TextChoices):
    WORKING = "working"
    SHORT_TERM = "short_term"
    LONG_TERM = "long_term"


def at_offset(moment: datetime, offset_seconds: int) -> datetime:
    return moment.astimezone(timezone(timedelta(seconds=offset_seconds)))


class Wording(models.Model):
    """What an edit can change, and so what a version keeps."""

    space = models.ForeignKey(Space, models.PROTECT, related_name="+", db_index=False)
    content = models.TextField()
    kind = models.TextField(choices=Kind)
    tags = ArrayField(models.TextField(), default=list)
    metadata = models.JSONField(default=dict)
    importance = models.FloatField(default=0.5)
    occurred_at = models.DateTimeField()
    # PostgreSQL keeps only the instant, and "yesterday" depends on the speaker's clock.
    utc_offset = models.IntegerField(default=0)
    expires_at = models.DateTimeField(null=True)
    pinned = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        abstract = True

    @property
    def said_at(self) -> datetime:
        """`occurred_at` on the speaker's clock."""
        return at_offset(self.occurred_at, self.utc_offset)

    @said_at.setter
    def said_at(self, moment: datetime) -> None:
        self.occurred_at = moment.astimezone(UTC)
        self.utc_offset = int((moment.utcoffset() or timedelta()).total_seconds())


class Memory(TenantModel, Wording):
    """One text, in one space, about one subject."""

    erasure = ErasedBy("subject")

    subject = models.ForeignKey(
        Subject, models.CASCADE, null=True, related_name="+", db_index=False
    )
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    updated_at = models.DateTimeField()
    # Null for what can have no duplicate: a message, or a memory that has expired.
    fingerprint = models.TextField(null=True)  # noqa: DJ001
    # A message, or derived from one. If it is about nobody, no user's search may see it.
    from_conversation = models.BooleanField(default=False)

    session = models.ForeignKey(
        Session, models.CASCADE, null=True, related_name="memories", db_index=False
    )
    position = models.PositiveIntegerField(null=True)
    role = models.TextField(choices=Role, blank=True)
    speaker = models.TextField(blank=True)
    external_id = models.TextField(null=True)  # noqa: DJ001
    # Whether the caller allows anything to be derived from it.
    extract = models.BooleanField(default=True)

    # Of a document's chunks and its summary. Only the chunks are numbered.
    document = models.ForeignKey(
        Document, models.CASCADE, null=True, related_name="memories", db_index=False
    )
    chunk_number = models.PositiveIntegerField(null=True)

    tokens = models.PositiveIntegerField(default=0)
    # Written by the service from its sources, and so withdrawn with them.
    derived = models.BooleanField(default=False)
    # The source that first stated it, which search shows in a derived fact's place.
    origin = models.UUIDField(null=True)

    # What analysis found. `analysed_at` is null until it has read the present text.
    analysed_at = models.DateTimeField(null=True)
    triples = models.JSONField(default=list)
    negated = models.BooleanField(default=False)
    recurrence = models.TextField(blank=True)
    facet = models.TextField(blank=True)
    slot = models.TextField(blank=True)
    tags_inferred = models.BooleanField(default=False)
    # When the job, home or duty that it tells of began and ended, if it says.
    tenure_start = models.DateTimeField(null=True)
    tenure_end = models.DateTimeField(null=True)
    event_start = models.DateTimeField(null=True)
    event_end = models.DateTimeField(null=True)

    repeated_at = models.DateTimeField(null=True)
    # When callers posted it again, in order. Its sources tell when it was said in conversation.
    repeats = ArrayField(models.DateTimeField(), null=True)
    valid_from = models.DateTimeField()
    valid_to = models.DateTimeField(null=True)
    superseded_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", db_index=False
    )
    # It is the service's copy of that memory, for a time when the same text held before.
    split_from = models.UUIDField(null=True)
    # The spaces of the other sides of its open conflicts. It is disputed to who reads one of them.
    disputed_in = ArrayField(models.UUIDField(), default=list)
    # Of a message: a fact that it stated no longer holds. What replaced it, if in the same space.
    outdated = models.BooleanField(default=False)
    outdated_by = models.UUIDField(null=True)
    confidence = models.FloatField(default=0.5)
    state = models.TextField(choices=State, default=State.ACTIVE)
    tier = models.TextField(choices=Tier, default=Tier.WORKING)
    stability = models.FloatField(help_text="S of the forgetting curve, in days")
    last_used_at = models.DateTimeField()
    use_count = models.PositiveIntegerField(default=0)

    # These let reflection read only what has changed. Null: its state will not change by itself.
    assess_at = models.DateTimeField(null=True, default=clock.now)
    # Null until its present text has been set against the subject's other statements.
    compared_at = models.DateTimeField(null=True)
    deduplicated_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["subject", "tenant", "id"], name="memory_by_subject"),
            models.Index(fields=["tenant", "id"], name="memory_newest"),
            models.Index(fields=["subject"], condition=~Q(facet=""), name="memory_in_profile"),
            models.Index(
                fields=["superseded_by"],
                condition=Q(superseded_by__isnull=False),
                name="memory_superseded",
            ),
            models.Index(
                fields=["split_from"], condition=Q(split_from__isnull=False), name="memory_split"
            ),
            models.Index(
                fields=["fingerprint", "space", "subject"],
                condition=Q(fingerprint__isnull=False, valid_to__isnull=False),
                name="memory_ended",
            ),
            models.Index(
                fields=["tenant", "expires_at"],
                condition=Q(expires_at__isnull=False),
                name="memory_expiring",
            ),
            models.Index(
                fields=["tenant", "created_at"],
                condition=Q(kind=Kind.MESSAGE),
                name="message_by_age",
            ),
            models.Index(
                fields=["tenant", "assess_at"],
                condition=Q(assess_at__isnull=False),
                name="memory_to_assess",
            ),
            models.Index(
                fields=["tenant", "subject"],
                condition=Q(compared_at=None, kind__in=STATEMENT_KINDS),
                name="memory_to_compare",
            ),
            models.Index(
                fields=["tenant", "subject"],
                condition=Q(deduplicated_at=None, kind__in=STATEMENT_KINDS),
                name="memory_to_deduplicate",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint", "space", "subject"],
                condition=Q(fingerprint__isnull=False, valid_to=None),
                nulls_distinct=False,
                name="memory_not_duplicate",
            ),
            models.UniqueConstraint(fields=["session", "position"], name="message_position_unique"),
            models.UniqueConstraint(
                fields=["session", "external_id"],
                condition=Q(external_id__isnull=False),
                name="message_external_id_unique",
            ),
            # With nulls equal, this also allows a document only one summary.
            models.UniqueConstraint(
                fields=["document", "chunk_number"],
                condition=Q(document__isnull=False),
                nulls_distinct=False,
                name="chunk_number_unique",
            ),
            models.CheckConstraint(
                condition=Q(importance__range=(0, 1), stability__gt=0), name="memory_in_range"
            ),
        ]

    def __str__(self) -> str:
        # Not the text, which would then reach logs and error pages.
        return f"{self.kind} {self.id}"

    @property
    def is_turn(self) -> bool:
        """What is derived from a session belongs to it too, but has no place in it."""
        return self.position is not None

    @property
    def is_consolidated(self) -> bool:
        """A summary of memories that are recalled together, not of a session or a document."""
        is_loose = self.session_id is None and self.document_id is None
        return self.derived and self.kind == Kind.SUMMARY and is_loose

    @property
    def disputed(self) -> bool:
        """To someone who reads every space. For anyone else, ask `access.is_disputed`."""
        return bool(self.disputed_in)

    @property
    def last_said_at(self) -> datetime:
        return max(self.occurred_at, self.repeated_at or self.occurred_at)

    @property
    def times_said(self) -> set[datetime]:
        return {self.occurred_at, self.last_said_at, *(self.repeats or ())}

    def note_repeat(self, at: datetime) -> None:
        """Past the limit, the time that most closely follows another is dropped."""
        times = sorted({*(self.repeats or ()), at})
        if len(times) > MOST_REPEATS:
            del times[min(range(1, len(times)), key=lambda place: times[place] - times[place - 1])]
        self.repeats, self.repeated_at = times, max(self.last_said_at, at)

    def stretch_over(self, again: "Memory") -> None:
        """A repeat can bring its start forward and put off its expiry, and never the reverse."""
        # A start that a reviewer or a change has set stays.
        if self.valid_to is None and self.valid_from <= self.occurred_at:
            self.valid_from = min(self.valid_from, again.valid_from)
        if self.expires_at:
            self.expires_at = again.expires_at and max(self.expires_at, again.expires_at)

    @property
    def voice(self) -> str:
        """Who said a message, as a transcript would put it."""
        return self.speaker or self.role.capitalize()

    def tell_of(self, period: Period | None) -> None:
        self.event_start = period.start.astimezone(UTC) if period else None
        self.event_end = period.end.astimezone(UTC) if period else None

    def current_fingerprint(self) -> str | None:
        if self.kind == Kind.MESSAGE or (self.derived and self.kind not in STATEMENT_KINDS):
            return None
        day = self.said_at.date() if self.kind == Kind.EVENT else None
        if self.derived and self.event_start:
            # One event can be told on different days, and "yesterday" can mean different ones.
            day = self.event_start.astimezone(UTC).date()
        return duplicates.fingerprint(self.content, day)

    def wording(self) -> dict[str, object]:
        return {field.attname: getattr(self, field.attname) for field in Wording._meta.fields}


class MemoryVersion(TenantModel, Wording):
    """A memory as it once stood. One that was never edited has none."""

    erasure = ErasedBy("memory__subject")

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="versions", db_index=False)
    author = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "version"], name="version_unique")]


class MemorySource(TenantModel):
    """Links a derived memory to one that it came from."""

    erasure = ErasedBy("memory__subject")

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="source_links", db_index=False)
    source = models.ForeignKey(Memory, models.CASCADE, related_name="derived_links")
    # The memory holds something that only this source said, so it cannot outlive it.
    essential = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["memory", "source"], name="source_unique")]
