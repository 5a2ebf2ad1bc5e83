from reflection.models.conflicts import Conflict
from reflection.models.consolidation import Consolidation
from reflection.models.feedback import Feedback
from reflection.models.policy import Policy
from reflection.models.runs import Run, RunKind, Tally
from reflection.models.steps import Step, StepKind

__all__ = [
    "Conflict",
    "Consolidation",
    "Feedback",
    "Policy",
    "Run",
    "RunKind",
    "Step",
    "StepKind",
    "Tally",
]
