from uuid import UUID

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Greatest, Least

from memories.models import Memory
from tenants.models import Agent, ErasedBy, Space, Subject, TenantModel


class Status(models.TextChoices):
    OPEN = "open"
    RESOLVED = "resolved"


class ConflictKind(models.TextChoices):
    CONTRADICTION = "contradiction"
    SUPERSESSION = "supersession"
    DISPUTE = "dispute"
    WRONG = "wrong", "Reported wrong"


class Outcome(models.TextChoices):
    KEEP_EARLIER = "keep_earlier"
    KEEP_LATER = "keep_later"
    KEEP_BOTH = "keep_both"
    MERGE = "merge"
    SET_DATES = "set_dates"
    KEEP = "keep"
    RETIRE = "retire"
    CORRECT = "correct"
    # Nobody chooses this one: a side stopped holding for another reason.
    OVERTAKEN = "overtaken"


PAIR_OUTCOMES = (
    Outcome.KEEP_EARLIER,
    Outcome.KEEP_LATER,
    Outcome.KEEP_BOTH,
    Outcome.MERGE,
    Outcome.SET_DATES,
)
REVIEW_OUTCOMES = (Outcome.KEEP, Outcome.RETIRE, Outcome.CORRECT)
# What the review queue shows.
NEEDS_A_PERSON = Q(status=Status.OPEN) | Q(awaits_look=True)


class Conflict(TenantModel):
    """Two memories that cannot both hold, or one that was challenged, and what was decided."""

    erasure = ErasedBy("subject")

    earlier = models.ForeignKey(Memory, models.CASCADE, related_name="+")
    # Null in the review of one memory.
    later = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    # Copied from the sides, so that the queue needs no join. With one side, both spaces are its.
    subject = models.ForeignKey(
        Subject, models.CASCADE, null=True, related_name="+", db_index=False
    )
    earlier_space = models.ForeignKey(Space, models.PROTECT, related_name="+", db_index=False)
    later_space = models.ForeignKey(Space, models.PROTECT, related_name="+", db_index=False)

    kind = models.TextField(choices=ConflictKind)
    rule = models.TextField(blank=True)
    reason = models.TextField()  # in our words, never the users'
    suggested = models.TextField(choices=Outcome, blank=True)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )

    status = models.TextField(choices=Status, default=Status.OPEN)
    # An automatic supersession that nobody has confirmed or undone.
    awaits_look = models.BooleanField(default=False)
    outcome = models.TextField(choices=Outcome, blank=True)
    decided_by = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)
    # What an undo needs: by memory id, its validity "before" and "after". Times and ids alone.
    changes = models.JSONField(default=dict)
    # The memory that a merge or a correction wrote.
    written = models.ForeignKey(Memory, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [
            models.Index("tenant", "id", condition=NEEDS_A_PERSON, name="conflict_in_queue"),
            models.Index("tenant", "status", "id", name="conflict_by_status"),
            models.Index("tenant", "kind", "id", name="conflict_by_kind"),
            models.Index("subject", "tenant", "id", name="conflict_by_subject"),
            models.Index(
                "assignee", "id", condition=Q(assignee__isnull=False), name="conflict_by_assignee"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                Least("earlier", "later"),
                Greatest("earlier", "later"),
                condition=Q(later__isnull=False),
                name="one_conflict_per_pair",
            ),
            models.UniqueConstraint(
                "earlier", condition=Q(later=None, status=Status.OPEN), name="one_open_review"
            ),
            models.CheckConstraint(condition=~Q(earlier=F("later")), name="conflict_sides_differ"),
            models.CheckConstraint(
                condition=Q(status=Status.OPEN, outcome="", decided_at=None, awaits_look=False)
                | (Q(status=Status.RESOLVED, decided_at__isnull=False) & ~Q(outcome="")),
                name="resolved_has_outcome",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"

    @property
    def memory_ids(self) -> list[UUID]:
        return [self.earlier_id, self.later_id] if self.later_id else [self.earlier_id]

    @property
    def crosses_spaces(self) -> bool:
        return self.earlier_space_id != self.later_space_id

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Those that may be chosen. A merge would carry text from one space into another."""
        if self.later_id is None:
            return REVIEW_OUTCOMES
        barred = Outcome.MERGE if self.crosses_spaces else None
        return tuple(each for each in PAIR_OUTCOMES if each != barred)


class EntryKind(models.TextChoices):
    DISPUTE = "dispute"
    WRONG = "wrong", "Reported wrong"
    NOTE = "note"
    DECIDED = "decided"
    UNDONE = "undone"


class ConflictEntry(TenantModel):
    """One line of a conflict's history: a challenge, a reviewer's note, a decision or an undo."""

    erasure = ErasedBy("subject")

    conflict = models.ForeignKey(Conflict, models.CASCADE, related_name="entries")
    # The conflict's, or else that of the pinned key that wrote the note.
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    kind = models.TextField(choices=EntryKind)
    author = models.TextField()
    author_id = models.UUIDField(null=True)
    outcome = models.TextField(choices=Outcome, blank=True)
    note = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "conflict entries"


class Vote(TenantModel):
    """What one agent now says of a shared or group memory."""

    erasure = ErasedBy("memory__subject")

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="+", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    confirms = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("memory", "agent", name="one_vote_per_agent")]
