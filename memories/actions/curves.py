"""What writes do to a memory's forgetting curve. The caller holds the lock, and saves."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from uuid import UUID

from memories import retention
from memories.actions.drafts import DEFAULT_IMPORTANCE
from memories.extraction.contract import Statement
from memories.extraction.parser.lexicon import topics
from memories.extraction.parser.statements import TRIFLE_IMPORTANCE
from memories.models import Kind, Memory, MemorySource, Role, State
from tenants import clock
from tenants.errors import Conflict

FIELDS = ["state", "stability", "last_used_at", "use_count", "assess_at"]
# Health and diet. Talk that merely touches on anything less is left to fade.
_VITAL = 0.8
# In a longer text, one trifling word says little of the whole.
_NOTE_WORDS = 12
_QUESTION = re.compile(r"[^.!?]+\?")


def refuse_tombstone(memory: Memory) -> None:
    if memory.state == State.CLEARED:
        raise Conflict("This memory was cleared, and its text is gone. Add it as a new memory.")


def start_of(memory: Memory) -> float:
    return retention.initial_stability(
        memory.kind, memory.importance, recurs=bool(memory.recurrence)
    )


def start_of_statement(
    statement: Statement, *, kind: str | None = None, importance: float | None = None
) -> float:
    # "I joined Acme" is told as an event, and says where they work from then on.
    is_standing = statement.kind == "event" and (statement.slot or statement.tenure)
    return retention.initial_stability(
        kind or (Kind.FACT if is_standing else statement.kind),
        statement.importance if importance is None else importance,
        recurs=bool(statement.recurrence),
    )


def use(memory: Memory, at: datetime, evidence: float) -> None:
    memory.stability = retention.after_use(
        memory.stability, at - memory.last_used_at, evidence=evidence, earlier_uses=memory.use_count
    )
    memory.use_count += 1
    restart(memory, at)


def restart(memory: Memory, at: datetime) -> None:
    memory.last_used_at = max(memory.last_used_at, at)
    memory.state, memory.assess_at = State.ACTIVE, clock.now()


def rebase(memory: Memory, old_start: float) -> None:
    """After a change of kind or importance. `old_start` is what `start_of` gave before it."""
    if (start := start_of(memory)) != old_start:
        memory.stability = retention.rebased(memory.stability, old=old_start, new=start)


def judge(memory: Memory, statements: Sequence[Statement]) -> None:
    """Where the caller left kind or importance at its default, the extractor's view sets S.

    A text lasts as long as the most lasting thing that it says.
    """
    judged = max(
        (
            start_of_statement(
                each,
                kind=None if memory.kind == Kind.FACT else memory.kind,
                importance=None if memory.importance == DEFAULT_IMPORTANCE else memory.importance,
            )
            for each in statements
        ),
        default=_start_by_words(memory),
    )
    if memory.version == 1:
        # Read for the first time, so all that it has beyond its start came from use.
        start = retention.initial_stability(memory.kind, memory.importance)
        memory.stability = retention.bounded(judged * (memory.stability / start))
    else:
        memory.stability = max(judged, memory.stability) if memory.use_count else judged
    memory.assess_at = clock.now()


def judge_message(message: Memory, before: Memory | None) -> list[Memory]:
    """For one with no fact to keep it: "Allergies: peanuts". Gives those whose S was raised.

    A short reply is read with its question, and they last together: "Any allergies?" "Peanuts."
    """
    said = [message]
    if before and before.role == Role.ASSISTANT and "?" in before.content:
        said += [before] if len(message.content.split()) <= _NOTE_WORDS else []
    questions = (part for each in said[1:] for part in _QUESTION.findall(each.content[-500:]))
    importance = max(map(_importance_by_words, [message.content, *questions]))
    judged = retention.initial_stability(message.kind, importance)
    raised = [each for each in said if importance >= _VITAL and judged > each.stability]
    for each in raised:
        each.stability, each.assess_at = judged, clock.now()
    return raised


def _start_by_words(memory: Memory) -> float:
    if memory.importance != DEFAULT_IMPORTANCE:
        return start_of(memory)
    return retention.initial_stability(memory.kind, _importance_by_words(memory.content))


def _importance_by_words(text: str) -> float:
    """For a note with no clause in it, of which an extractor says nothing: "Peanut allergy"."""
    words = re.findall(r"[a-z]+", text.lower())
    singulars = {*words, *(re.sub("ies$", "y", word).removesuffix("s") for word in words)}
    subjects = {topics.TOPICS.get(word, "") for word in singulars}
    if weights := [topics.IMPORTANCE[each] for each in subjects & topics.IMPORTANCE.keys()]:
        return max(weights)
    # "Park" alone is more often a place or a name.
    is_trifle = len(words) <= _NOTE_WORDS and (topics.TRIFLES - {"park"}) & singulars
    return TRIFLE_IMPORTANCE if is_trifle else DEFAULT_IMPORTANCE


def release_sources(memory_ids: Collection[UUID]) -> None:
    """Before these go or change: a source that is kept only for their sake is due again."""
    sources = MemorySource.objects.filter(memory__in=memory_ids).values_list("source", flat=True)
    # So is one that they were merged into.
    merged = Memory.objects.filter(id__in=memory_ids, superseded_by__isnull=False)
    if kept := list(sources.union(merged.values_list("superseded_by", flat=True))):
        Memory.objects.filter(id__in=kept, state=State.DECAYED).update(assess_at=clock.now())
