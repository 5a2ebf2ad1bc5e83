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
from reflection.models.consolidation import (
    Apart,
    Consolidation,
    Ending,
    NearDuplicate,
    Rewording,
    Writer,
)
from reflection.models.feedback import Feedback, Lesson, Valuation, Verdict
from reflection.models.policy import Policy, Ruling
from reflection.models.runs import Run, RunKind, Tally
from reflection.models.steps import Step, StepKind

__all__ = [
    "Apart",
    "AwaitedVector",
    "ClaimKey",
    "Conflict",
    "ConflictEntry",
    "ConflictKind",
    "Consolidation",
    "Ending",
    "EntryKind",
    "Feedback",
    "Lesson",
    "NearDuplicate",
    "Outcome",
    "Policy",
    "Question",
    "Rewording",
    "Ruling",
    "Run",
    "RunKind",
    "Status",
    "Step",
    "StepKind",
    "Tally",
    "Valuation",
    "Verdict",
    "Vote",
    "Writer",
]
