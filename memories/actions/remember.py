"""Adding memories, in two steps, since no transaction may stay open across a model call."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from memories import access, bulk, index
from memories.actions import curves, requests, versions
from memories.actions.drafts import draft
from memories.encoding import Encoded, encode
from memories.inputs import Metadata, NewMemory, Tags
from memories.models import Memory
from memories.retention import REPEAT_EVIDENCE
from memories.text import analyse
from tenants import audit, clock
from tenants.access import SubjectName
from tenants.actions import subjects
from tenants.actors import Actor, SpaceAccess
from tenants.errors import Conflict, item_of
from tenants.inputs import checked
from tenants.rls import tenant_transaction


@dataclass(frozen=True)
class Prepared:
    new: NewMemory
    memory: Memory
    subject: SubjectName | None
    encoded: Encoded


@dataclass(frozen=True)
class Stored:
    memory: Memory
    is_new: bool


def remember(new: NewMemory, *, actor: Actor) -> Stored:
    return store(prepare([new], actor=actor), actor=actor)[0]


def remember_in(space: SpaceAccess, new: NewMemory, *, actor: Actor) -> Stored:
    """For a person, to whom the scope 'private' does not say which agent's space is meant."""
    new = actor.tenant.redaction.of_input(new)
    memory, subject = _draft(new, access.destination_in(actor, space, new), actor)
    [encoded] = encode(actor.tenant.embedder, [new.content])
    return store([Prepared(new, memory, subject, encoded)], actor=actor)[0]


def prepare(batch: Sequence[NewMemory], *, actor: Actor, field: str = "") -> list[Prepared]:
    """Check and embed. `field` names the batch in errors."""
    batch, drafts = [actor.tenant.redaction.of_input(new) for new in batch], []
    for number, new in enumerate(batch):
        with item_of(field, number):
            drafts.append(_draft(new, access.destination(actor, new, new), actor))
    encoded = encode(actor.tenant.embedder, [new.content for new in batch])
    return [
        Prepared(new, memory, subject, vectors)
        for new, (memory, subject), vectors in zip(batch, drafts, encoded, strict=True)
    ]


def prepare_without_vectors(new: NewMemory, to: access.Destination, *, actor: Actor) -> Prepared:
    """It is found by keyword once it is stored, and the embedding job follows."""
    new = actor.tenant.redaction.of_input(new)
    return Prepared(new, *_draft(new, to, actor), Encoded(analyse(new.content)))


def _draft(
    new: NewMemory, to: access.Destination, actor: Actor
) -> tuple[Memory, SubjectName | None]:
    memory = draft(
        new.content,
        new.kind,
        space=to.space,
        occurred_at=new.occurred_at,
        importance=new.importance,
        actor=actor,
    )
    memory.tags, memory.metadata, memory.pinned = new.tags, new.metadata, new.pinned
    memory.expires_at = actor.tenant.instant(new.expires_at, field="expires_at")
    if memory.expires_at and memory.expires_at <= clock.now():
        memory.fingerprint = None
    return memory, to.subject


def store(batch: Sequence[Prepared], *, actor: Actor, field: str = "") -> list[Stored]:
    """Store all or nothing. A duplicate gives the memory that is already there."""
    with tenant_transaction(actor.tenant.id):
        give_subjects(batch, actor=actor)
        stored = insert(batch, actor=actor)
        to_analyse = [outcome.memory for outcome in stored if outcome.is_new]
        for number, (each, outcome) in enumerate(zip(batch, stored, strict=True)):
            if not outcome.is_new:
                with item_of(field, number):
                    if repeat(outcome.memory, each, actor=actor):
                        to_analyse.append(outcome.memory)
        requests.request_analysis(to_analyse, actor=actor)
    return stored


def give_subjects(batch: Sequence[Prepared], *, actor: Actor) -> None:
    named = subjects.ensure_each((each.subject for each in batch), actor=actor)
    for each in batch:
        each.memory.subject = named[each.subject]


def insert(batch: Sequence[Prepared], *, actor: Actor) -> list[Stored]:
    """In the transaction that gave them subjects. Repeats and analysis are left to the caller."""
    stored = insert_or_find([each.memory for each in batch])
    fresh = [each for each, outcome in zip(batch, stored, strict=True) if outcome.is_new]
    index.add(actor, [(each.memory, each.encoded) for each in fresh])
    audit.record_each(actor, "memory.created", [each.memory.id for each in fresh])
    return stored


def insert_or_find(drafts: Sequence[Memory]) -> list[Stored]:
    """History that is sent again finds the memory that has ended, and does not revive it."""
    ended = Memory.objects.filter(
        _with_same_fingerprints(drafts), access.unexpired(), valid_to__isnull=False
    )
    history = defaultdict(list)
    for memory in ended.order_by("fingerprint", "id").select_for_update(no_key=True):
        history[_identity(memory)].append(memory)
    found = [_told_before(memory, history[_identity(memory)]) for memory in drafts]
    others = [memory for memory, old in zip(drafts, found, strict=True) if old is None]
    current = iter(insert_or_find_current(others))
    return [Stored(old, is_new=False) if old else next(current) for old in found]


def _told_before(new: Memory, ended: Sequence[Memory]) -> Memory | None:
    """The one that held at the time, or else one that was said at that very time."""
    held = (
        old for old in ended if old.valid_to and old.valid_from <= new.valid_from < old.valid_to
    )
    said = (old for old in ended if new.occurred_at in old.times_said)
    return next(held, None) or next(said, None)


def insert_or_find_current(drafts: Sequence[Memory]) -> list[Stored]:
    """The constraint decides what is a duplicate, so parallel writers cannot both win."""
    alike = _with_same_fingerprints(drafts)
    alike_now = Memory.objects.filter(alike, valid_to=None)
    alike_now.filter(expires_at__lte=clock.now()).update(fingerprint=None)
    # One order for all writers, so that two batches cannot wait for each other.
    in_order = sorted(drafts, key=lambda memory: tuple(map(str, _identity(memory))))
    bulk.insert(in_order, unless_duplicate=True)
    locked = alike_now.order_by("fingerprint", "id").select_for_update(no_key=True)
    winners = {_identity(memory): memory for memory in locked}
    stored = []
    for memory in drafts:
        winner = winners.get(_identity(memory)) if memory.fingerprint else memory
        if winner is None:
            raise Conflict("Its duplicate changed a moment ago. Nothing was stored: try again.")
        stored.append(Stored(winner, is_new=winner.id == memory.id))
    return stored


def _identity(memory: Memory) -> tuple[object, ...]:
    return memory.fingerprint, memory.space_id, memory.subject_id


def _with_same_fingerprints(drafts: Sequence[Memory]) -> Q:
    subject_ids = {memory.subject_id for memory in drafts}
    about = Q(subject__in=subject_ids)
    if None in subject_ids:
        about |= Q(subject=None)
    return about & Q(
        fingerprint__in={memory.fingerprint for memory in drafts},
        space__in={memory.space_id for memory in drafts},
    )


def repeat(memory: Memory, again: Prepared, *, actor: Actor) -> bool:
    """Saying it again counts as use, and can add to a memory but takes nothing from it.

    Says whether the memory needs analysing again.
    """
    before, start, held_from = versions.snapshot(memory), curves.start_of(memory), memory.valid_from
    if again.new.tags:
        given = [] if memory.tags_inferred else memory.tags
        memory.tags = checked(Tags, given + again.new.tags, field="tags")
        memory.tags_inferred = False
    if memory.from_conversation:
        # Now that a caller has stated it, it no longer depends on the messages that said it.
        memory.derived = memory.from_conversation = False
        memory.session, memory.speaker = None, ""
    memory.metadata = checked(Metadata, memory.metadata | again.new.metadata, field="metadata")
    memory.pinned |= again.new.pinned
    memory.importance = max(memory.importance, again.new.importance or 0)
    memory.note_repeat(again.memory.occurred_at)
    memory.stretch_over(again.memory)
    curves.rebase(memory, start)
    curves.use(memory, clock.now(), REPEAT_EVIDENCE)
    changed = versions.keep(before, memory, actor=actor)
    memory.save()
    index.refresh(memory)
    audit.record(actor, "memory.repeated", memory.id, fields=changed)
    return "tags" in changed or memory.valid_from != held_from
