"""What each outcome does to the memories. None destroys text."""

from collections.abc import Sequence

from memories import index
from memories.actions import derive, remember, requests
from memories.actions.drafts import draft
from memories.encoding import Encoded
from memories.models import Kind, Memory, MemorySource, State
from memories.models.memory import STATEMENT_KINDS
from reflection.access.conflicts import statings
from reflection.actions import marks, validity
from reflection.actions.validity import Validity
from reflection.decisions import Dates, Decision
from reflection.models import Conflict, Outcome
from tenants import audit
from tenants.actors import Actor
from tenants.errors import Invalid

WITH_NEW_TEXT = (Outcome.MERGE, Outcome.CORRECT)


def check(conflict: Conflict, decision: Decision) -> None:
    outcome = Outcome(decision.outcome)
    if outcome == Outcome.MERGE and conflict.crosses_spaces:
        raise Invalid(
            "A merge would carry text from one space into another. Keep one side, or both.",
            field="outcome",
        )
    if outcome not in conflict.outcomes:
        raise Invalid(f"Must be one of: {', '.join(conflict.outcomes)}.", field="outcome")
    if outcome in WITH_NEW_TEXT and decision.content is None:
        raise Invalid(f"Is required to {outcome}. Give the new text.", field="content")
    if outcome not in WITH_NEW_TEXT and decision.content is not None:
        raise Invalid("Goes only with 'merge' or 'correct'. Remove it.", field="content")
    sides = {"earlier": decision.earlier, "later": decision.later}
    dated = [name for name, dates in sides.items() if dates and dates.model_fields_set]
    if outcome == Outcome.SET_DATES and not dated:
        raise Invalid("Give `valid_from` or `valid_to` here or in `later`.", field="earlier")
    if outcome != Outcome.SET_DATES and dated:
        raise Invalid("Goes only with 'set_dates'. Remove it.", field=dated[0])


def apply(conflict: Conflict, decision: Decision, encoded: Encoded | None, actor: Actor) -> None:
    """With the subject locked. The conflict notes what changed, and the caller saves it."""
    locked = marks.locked(conflict.memory_ids)
    sides = [locked[each] for each in conflict.memory_ids]
    earlier, later = sides[0], sides[-1]
    match Outcome(decision.outcome):
        case Outcome.KEEP_LATER:
            validity.end(conflict, earlier, later.valid_from, later)
        case Outcome.KEEP_EARLIER:
            validity.end(conflict, later, later.valid_from, earlier)
        case Outcome.SET_DATES:
            _date(conflict, earlier, decision.earlier, "earlier", actor)
            _date(conflict, later, decision.later, "later", actor)
        case Outcome.RETIRE:
            for memory in (earlier, *_stated_only_by(earlier)):
                validity.end(conflict, memory, memory.valid_from, None)
        case Outcome.MERGE | Outcome.CORRECT if decision.content and encoded:
            _replace(conflict, sides, decision.content, encoded, actor)


def _date(conflict: Conflict, memory: Memory, dates: Dates | None, side: str, actor: Actor) -> None:
    if dates is None or not dates.model_fields_set:
        return
    after = Validity.of(memory)
    start = actor.tenant.instant(dates.valid_from, field=f"{side}.valid_from")
    after.valid_from = start or after.valid_from
    if "valid_to" in dates.model_fields_set:
        after.valid_to = actor.tenant.instant(dates.valid_to, field=f"{side}.valid_to")
    if after.valid_to is None:
        after.superseded_by_id = None
    elif after.valid_to <= after.valid_from:
        raise Invalid(
            f"Must be later than `valid_from`, which is {after.valid_from.isoformat()}.",
            field=f"{side}.valid_to",
        )
    validity.change(conflict, memory, after)


def _stated_only_by(memory: Memory) -> list[Memory]:
    """The facts that rest on a message alone are as wrong as it is."""
    stated = statings().filter(source=memory, memory__derived=True)
    ids = set(stated.exclude(memory__state=State.CLEARED).values_list("memory", flat=True))
    elsewhere = statings().filter(memory__in=ids, source__valid_to=None).exclude(source=memory)
    return list(marks.locked(ids - set(elsewhere.values_list("memory", flat=True))).values())


def _replace(
    conflict: Conflict, sides: Sequence[Memory], text: str, encoded: Encoded, actor: Actor
) -> None:
    """The new text takes the later side's place in time, and the sides stay as history."""
    new = _draft(sides, text, actor)
    replaced = [*sides, *_stated_only_by(sides[0])]
    # They end first, since the new text may be the same as one of theirs.
    for memory in replaced:
        validity.end(conflict, memory, new.valid_from, None)
    [stored] = remember.insert_or_find_current([new])
    for memory in replaced:
        if memory.id in validity.changes_of(conflict):
            validity.name_successor(conflict, memory, stored.memory)
    if stored.is_new:
        conflict.written = new
        index.add(actor, [(new, encoded)])
        cited = [memory for memory in sides if memory.kind in STATEMENT_KINDS]
        MemorySource.objects.bulk_create(derive.links_to(new, cited, essential=False))
        audit.record(actor, "memory.created", new.id, conflict=conflict.id)
        requests.request_analysis([new], actor=actor)


def _draft(sides: Sequence[Memory], text: str, actor: Actor) -> Memory:
    last = sides[-1]
    new = draft(
        text,
        Kind(last.kind) if last.kind in STATEMENT_KINDS else Kind.FACT,
        space=actor.space(last.space_id),
        occurred_at=last.said_at,
        importance=max(side.importance for side in sides),
        actor=actor,
    )
    new.subject_id, new.speaker = last.subject_id, last.speaker
    new.valid_from = max(side.valid_from for side in sides)
    new.pinned = any(side.pinned for side in sides)
    new.expires_at = derive.earliest_expiry(side.expires_at for side in sides)
    # So that a filter which found the latest of them finds this.
    new.metadata, new.tags = last.metadata, [] if last.tags_inferred else last.tags
    if last.subject_id is None and last.from_conversation:
        # As knowledge, one customer's conversation would show in every user's searches.
        new.from_conversation, new.session_id = True, last.session_id
    return new
