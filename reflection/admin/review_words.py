"""What the queue calls kinds, rules and outcomes, and the key for each outcome."""

from dataclasses import dataclass

from reflection.actions.outcomes import WITH_NEW_TEXT
from reflection.models import Conflict, ConflictKind, Outcome, Status
from tenants.admin.display import Tone, badge


@dataclass(frozen=True)
class KindWords:
    name: str
    heading: str
    tone: Tone


@dataclass(frozen=True)
class OutcomeWords:
    value: str
    button: str
    done: str
    effect: str = ""
    key: str = ""

    @property
    def editor(self) -> str:
        """The id of the form that it opens, if it needs more than a key."""
        if self.value in WITH_NEW_TEXT:
            return "text"
        return "dates" if self.value == Outcome.SET_DATES else ""


KINDS: dict[str, KindWords] = {
    ConflictKind.CONTRADICTION: KindWords("Contradiction", "Two memories disagree", "warn"),
    ConflictKind.SUPERSESSION: KindWords("Supersession", "Something has changed", "info"),
    ConflictKind.DISPUTE: KindWords("Dispute", "An agent disputes this memory", "accent"),
    ConflictKind.WRONG: KindWords("Reported wrong", "This memory was reported wrong", "danger"),
}
RULES = {
    "value": "Two values",
    "polarity": "One denies the other",
    "attitude": "Opposite attitudes",
    "status": "Opposite states",
    "constraint": "Broken constraint",
    "model": "Judged by the model",
}
OUTCOMES = {
    each.value: each
    for each in (
        OutcomeWords(
            Outcome.KEEP_EARLIER, "Keep earlier", "Kept the earlier", "The later never held", "1"
        ),
        OutcomeWords(
            Outcome.KEEP_LATER, "Keep later", "Kept the later", "The earlier becomes history", "2"
        ),
        OutcomeWords(Outcome.KEEP_BOTH, "Keep both", "Kept both", "They do not clash", "B"),
        OutcomeWords(Outcome.MERGE, "Merge", "Merged", "One new text replaces both", "M"),
        OutcomeWords(Outcome.SET_DATES, "Set dates", "Set the dates", "Say when each held", "D"),
        OutcomeWords(Outcome.KEEP, "Keep", "Kept the memory", "It is right as it stands", "1"),
        OutcomeWords(Outcome.RETIRE, "Retire", "Retired the memory", "It never held", "R"),
        OutcomeWords(Outcome.CORRECT, "Correct", "Corrected the memory", "Write it anew", "C"),
        OutcomeWords(Outcome.OVERTAKEN, "", "Closed, as one side no longer holds"),
    )
}


def kind_badge(conflict: Conflict) -> str:
    return badge(KINDS[conflict.kind].name, KINDS[conflict.kind].tone)


def status_badge(conflict: Conflict) -> str:
    if conflict.status == Status.OPEN:
        return badge("Open")
    if conflict.awaits_look:
        return badge("To confirm")
    if conflict.outcome == Outcome.OVERTAKEN:
        return badge("Overtaken")
    return badge(OUTCOMES[conflict.outcome].done, "good")
