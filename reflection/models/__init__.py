from reflection.models.comparison import AwaitedVector, ClaimKey, Question
from reflection.models.conflicts import (
    Conflict,
    ConflictEntry,
    ConflictKind,
    EntryKind,
    Outcome,
    Status,
    Vote,
)
from reflection.models.consolidation import Consolidation
from reflection.models.feedback import Feedback, Lesson, Valuation, Verdict
from reflection.models.policy import Policy
from reflection.models.runs import Run, RunKind, Tally
from reflection.models.steps import Step, StepKind

__all__ = [
    "AwaitedVector",
    "ClaimKey",
    "Conflict",
    "ConflictEntry",
    "ConflictKind",
    "Consolidation",
    "EntryKind",
    "Feedback",
    "Lesson",
    "Outcome",
    "Policy",
    "Question",
    "Run",
    "RunKind",
    "Status",
    "Step",
    "StepKind",
    "Tally",
    "Valuation",
    "Verdict",
    "Vote",
]
