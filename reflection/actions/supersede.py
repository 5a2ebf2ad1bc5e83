"""A plain later change ends the earlier statement, whichever of the two arrived first."""

from copy import copy
from datetime import datetime

from memories import index
from memories.models import Memory, MemorySource, SearchRow
from reflection.actions import history, marks, validity
from reflection.models import Conflict, ConflictKind, Outcome
from reflection.rules import Verdict
from tenants import audit, clock
from tenants.actors import Actor
from tenants.ids import new_id


def obstacle(earlier: Memory, later: Memory) -> str | None:
    """Why a change is left to a person, if it is."""
    if earlier.space_id != later.space_id:
        return "They lie in different spaces, so a person decides."
    return "The earlier one is pinned, so a person decides." if earlier.pinned else None


def supersede(earlier: Memory, later: Memory, verdict: Verdict, *, actor: Actor) -> Conflict | None:
    """With the subject locked. The conflict's `earlier` is new if the text was said again since."""
    sides = marks.locked([earlier.id, later.id])
    earlier, later = sides[earlier.id], sides[later.id]
    at = later.valid_from
    if obstacle(earlier, later) or (earlier.valid_to and earlier.valid_to <= at):
        return None
    known = marks.involving([earlier.id]).order_by("id").select_for_update()
    pair = next((each for each in known if later.id in each.memory_ids), None)

    # A pair that stands the other way round is about the later saying, and not this one.
    if earlier.last_said_at > at and (pair is None or pair.earlier_id == later.id):
        earlier = _split_off_past(earlier, at, later, actor)
    else:
        ending = next((each for each in known if _ended_by_change(each, earlier)), None)
        if pair and not (pair is ending and _is_untouched(pair)):
            return None
        if ending:
            _set_aside(ending, earlier, actor)
        elif not validity.holds(earlier):
            return None

    conflict = history.begin(
        earlier,
        later,
        ConflictKind.SUPERSESSION,
        rule=verdict.rule,
        reason=verdict.reason,
        suggested=Outcome.KEEP_LATER,
        actor=actor,
    )
    validity.end(conflict, earlier, at, later)
    if earlier.id not in sides:
        # Now that it has ended, the constraint on duplicates allows it one.
        earlier.fingerprint = earlier.current_fingerprint()
        earlier.save(update_fields=["fingerprint"])
    history.close(conflict, Outcome.KEEP_LATER, awaits_look=True, actor=actor)
    validity.follow_through(conflict, actor=actor)
    audit.record(actor, "memory.superseded", earlier.id, by=later.id, conflict=conflict.id)
    return conflict


def _ended_by_change(conflict: Conflict, memory: Memory) -> bool:
    if conflict.kind != ConflictKind.SUPERSESSION or conflict.outcome != Outcome.KEEP_LATER:
        return False
    change = validity.changes_of(conflict).get(memory.id)
    return change is not None and change.stands_in(memory)


def _is_untouched(conflict: Conflict) -> bool:
    """By any person, so that nothing is lost with it."""
    return conflict.awaits_look and not conflict.entries.filter(author_id__isnull=False).exists()


def _set_aside(ending: Conflict, memory: Memory, actor: Actor) -> None:
    """A change has arrived that came before the one that ended the memory, and takes its place."""
    before = validity.changes_of(ending)[memory.id].taken_back(memory)
    # In memory alone: it is about to end again, and its text may be current in another row.
    memory.valid_to, memory.superseded_by_id = before.valid_to, before.superseded_by_id
    if _is_untouched(ending):
        audit.record(actor, "conflict.dropped", ending.id)
        ending.delete()
    else:
        ending.changes = {}
        history.close(ending, Outcome.OVERTAKEN, actor=actor)


def _split_off_past(memory: Memory, at: datetime, change: Memory, actor: Actor) -> Memory:
    """It was said before a change and again after: give the first time a memory of its own.

    The row that callers know stays, and holds from when it was said again.
    """
    links = list(memory.source_links.select_related("source").order_by("source__occurred_at", "id"))
    before = [link for link in links if link.source.occurred_at <= at]
    since = [link.source for link in links if link.source.occurred_at > at]

    past = copy(memory)
    past.id, past.fingerprint, past.version = new_id(), None, 1
    past.split_from = memory.id
    past.valid_to = past.superseded_by = past.compared_at = past.deduplicated_at = None
    if past.occurred_at > at:
        past.occurred_at = past.valid_from
    past.repeats = [each for each in memory.repeats or () if each <= at] or None
    times_before = [*(past.repeats or ()), *(link.source.occurred_at for link in before)]
    past.repeated_at = max(times_before, default=None)
    past.disputed_in, past.derived = [], memory.derived and bool(before)
    if past.origin not in [link.source_id for link in before]:
        past.origin = before[0].source_id if before else None
    if past.derived:
        past.session_id = before[0].source.session_id
    past.save(force_insert=True)
    rows = list(SearchRow.objects.filter(memory=memory.id))
    for row in rows:
        row.memory_id, row.shelf = past.id, 0
    SearchRow.objects.bulk_create(rows)
    if since or not memory.derived:
        MemorySource.objects.filter(id__in=[link.id for link in before]).update(memory=past)
        memory.origin = since[0].id if since else None
    else:
        MemorySource.objects.bulk_create(
            MemorySource(
                tenant_id=past.tenant_id, memory=past, source=link.source, essential=link.essential
            )
            for link in before
        )

    times = memory.times_said | {source.occurred_at for source in since}
    memory.valid_from = min(each for each in times if each > at)
    memory.repeats = [each for each in memory.repeats or () if each > at] or None
    if memory.derived and since:
        memory.said_at, memory.session_id = since[0].said_at, since[0].session_id
    memory.compared_at, memory.assess_at = None, clock.now()
    memory.save()
    index.refresh(memory)
    audit.record(actor, "memory.split", memory.id, past=past.id, change=change.id)
    return past
