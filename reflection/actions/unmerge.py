"""Taking a merge apart: on request, or because one of the two no longer says what it did."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q

from memories.actions import curves, delete
from memories.models import Memory, State
from reflection.actions import absorb, clear
from reflection.actions.marks import standing_merges
from reflection.actions.near_duplicates import place_of
from reflection.models import Step
from reflection.models.consolidation import Apart, NearDuplicate, Rewording
from reflection.sameness import say_the_same
from tenants import audit, clock
from tenants.access import not_being_erased
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.rls import tenant_transaction

_REWORDINGS_AT_ONCE = 50


def undo(step: Step, memory: Memory, actor: Actor) -> None:
    curves.refuse_tombstone(memory)
    if str(memory.superseded_by_id) != step.after["superseded_by"]:
        raise Conflict(
            "This memory is no longer merged into that one, so there is nothing to undo."
        )
    family = _family(memory)
    if next(iter(family.values())).valid_to:
        raise Conflict(
            "The memory that it was merged into has since been superseded, so this one would not "
            "hold either. Undo that first."
        )
    first, second = sorted((memory.id, UUID(step.after["superseded_by"])))
    NearDuplicate.objects.update_or_create(
        tenant_id=memory.tenant_id,
        first_id=first,
        second_id=second,
        defaults={"apart": Apart.UNDONE},
    )
    _take_apart(step, family, actor)


def _family(loser: Memory) -> dict[UUID, Memory]:
    """The last survivor first, and all that were merged into it, however indirectly. Locked."""
    root, merges = loser.superseded_by_id, standing_merges()
    # We never merge in a circle, but a restored file can say that we did.
    passed: set[UUID | None] = set()
    while onward := merges.filter(memory=root).values_list("memory__superseded_by", flat=True):
        if root in passed:
            raise Conflict("These memories are each merged into another. Delete one of them.")
        passed.add(root)
        root = onward[0]
    ids = found = [root]
    while found:
        merged = merges.filter(memory__superseded_by__in=found)
        found = list(merged.values_list("memory", flat=True))
        ids = ids + found
    rows = Memory.objects.filter(id__in=[*ids, loser.id]).order_by("id")
    locked = sorted(rows.select_for_update(no_key=True), key=lambda each: each.id != root)
    return {memory.id: memory for memory in locked}


def _take_apart(step: Step, family: dict[UUID, Memory], actor: Actor) -> None:
    """Later merges built on this one. They are taken apart too, and made again without it."""
    others = standing_merges().filter(memory__in=family, id__gt=step.id)
    later = list(others.order_by("id"))
    survivors = {each.id: family[UUID(each.after["superseded_by"])] for each in (step, *later)}
    for each in (*reversed(later), step):
        # One that was moved has taken what it gained to a space that may not be ours to change.
        if survivors[each.id].space_id == family[each.memory_id].space_id:
            absorb.give_back(survivors[each.id], each, actor)
    absorb.revive(family[step.memory_id])
    for each in later:
        if survivors[each.id].space_id == family[each.memory_id].space_id:
            absorb.absorb(survivors[each.id], family[each.memory_id], each, actor)
    survivor = survivors[step.id]
    if survivor.derived and not survivor.source_links.exists():
        # Its own sources were deleted, and it had stood on the other's alone.
        delete.destroy([survivor.id], "memory.withdrawn", actor=actor)


def _still_agree(loser: Memory, survivor: Memory) -> bool:
    return place_of(loser) == place_of(survivor) and say_the_same(loser.content, survivor.content)


def _close(step: Step, actor: Actor) -> None:
    step.undone_at, step.undone_by = clock.now(), actor.name
    step.save(update_fields=["undone_at", "undone_by"])
    audit.record(actor, "step.undone", step.memory_id, kind=step.kind)


def follow_rewordings(actor: Actor) -> bool:
    waiting = Rewording.objects.filter(not_being_erased("memory__"), tenant=actor.tenant.id)
    with tenant_transaction(actor.tenant.id):
        batch = list(waiting.values_list("memory", "memory__subject")[:_REWORDINGS_AT_ONCE])
    for memory_id, subject_id in batch:
        with tenant_transaction(actor.tenant.id):
            reworded = Memory.objects.filter(id=memory_id)
            if subject_id in subjects.hold([subject_id]) and reworded.update(deduplicated_at=None):
                Rewording.objects.filter(memory=memory_id).delete()
                _look_again(memory_id, actor)
    return bool(batch)


def _look_again(memory_id: UUID, actor: Actor) -> None:
    pairs = NearDuplicate.objects.filter(Q(first=memory_id) | Q(second=memory_id))
    for pair in pairs.select_related("first", "second"):
        if not (pair.apart == Apart.UNDONE and _still_agree(pair.first, pair.second)):
            pair.delete()
    losers = Memory.objects.filter(Q(id=memory_id) | Q(superseded_by=memory_id))
    for loser in losers.filter(valid_to=F("valid_from")).exclude(state=State.CLEARED):
        if loser.superseded_by_id and standing_merges().filter(memory=loser).exists():
            family = _family(loser)
            step = standing_merges().filter(memory=loser).first()
            if step and not _still_agree(family[loser.id], family[loser.superseded_by_id]):
                _close(step, actor)
                _take_apart(step, family, actor)


def go_with(survivor_ids: Collection[UUID], actor: Actor) -> None:
    """Search showed them as one, so whoever deletes or clears that one means them all."""
    rewordings = Rewording.objects.filter(
        Q(memory=OuterRef("memory")) | Q(memory=OuterRef("memory__superseded_by"))
    )
    merges = standing_merges().filter(memory__superseded_by__in=survivor_ids)
    doomed, forgotten = [], []
    for step in merges.exclude(memory__in=survivor_ids).annotate(is_reworded=Exists(rewordings)):
        loser = Memory.objects.select_for_update(no_key=True).get(id=step.memory_id)
        if (
            step.is_reworded
            and loser.superseded_by
            and not _still_agree(loser, loser.superseded_by)
        ):
            _close(step, actor)
            absorb.revive(loser)
        elif loser.superseded_by and loser.superseded_by.state == State.CLEARED:
            forgotten += [loser.id] if loser.state != State.CLEARED else []
        else:
            doomed.append(loser.id)
    if forgotten:
        clear.clear(forgotten, actor=actor)
    delete.destroy(doomed, "memory.withdrawn", actor=actor)
