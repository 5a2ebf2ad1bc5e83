"""Finding the near-duplicates of statements that are new or reworded."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from uuid import UUID

import numpy as np
from django.db.models import Q

from memories import embedders
from memories.embedders import CosineScale, EmbedderUnavailable, Vectors
from memories.models import Kind, Memory
from memories.models.memory import STATEMENT_KINDS
from memories.text import script_of
from reflection.access import vectors
from reflection.access.consolidation import live, live_statements
from reflection.models.consolidation import NearDuplicate
from reflection.sameness import Meaning, say_the_same
from tenants import clock
from tenants.access import within_reach
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.rls import tenant_transaction

_BATCH = 1_000
# Lookalikes that differ in one word often lie nearer than a rewording does.
_NEAREST = 10
# Where 0 is an unrelated text and 1 a question's answer. It only saves work, since the words
# decide, so it lies under the farthest rewording in the tests, with either local embedder.
_LEAST_SIMILARITY = 0.5

_READ = ("space", "subject", "from_conversation", "content")
_ABOUT_SUBJECT = "subject_id = %(subject)s"
_ABOUT_NOBODY = "subject_id IS NULL AND from_conversation = %(from_conversation)s"

# The lesser id first.
Pair = tuple[UUID, UUID]


def place_of(memory: Memory) -> tuple[UUID, UUID | None, bool]:
    """Nothing is merged or summarised across these. No user sees a conversation about nobody."""
    is_hidden_talk = memory.subject_id is None and memory.from_conversation
    return memory.space_id, memory.subject_id, is_hidden_talk


def are_alike(one: Memory, other: Memory) -> bool:
    return (
        place_of(one) == place_of(other)
        # What a caller states has no speaker, and may be what anyone said.
        and len({one.speaker, other.speaker} - {""}) < 2
        and _tell_of_one_time(one, other)
        and say_the_same(one.content, other.content)
    )


def _tell_of_one_time(one: Memory, other: Memory) -> bool:
    """The same words can tell of two occasions, and "yesterday" of two days."""
    if (one.event_start, one.event_end) != (other.event_start, other.event_end):
        return False
    is_undated_event = one.event_start is None and Kind.EVENT in (one.kind, other.kind)
    return not is_undated_event or one.said_at.date() == other.said_at.date()


def examine(actor: Actor) -> bool:
    """One batch. A statement waits until it has been analysed and has its vector."""
    waiting = Memory.objects.filter(
        within_reach(actor),
        ~live() | (Q(analysed_at__isnull=False) & vectors.is_embedded("id", actor)),
        deduplicated_at=None,
        kind__in=STATEMENT_KINDS,
    )
    with tenant_transaction(actor.tenant.id):
        batch = list(waiting.only(*_READ).order_by("subject")[:_BATCH])
    if not batch:
        return False
    try:
        embedder = embedders.load(actor.tenant.embedder)
        # Rows of another width are from a model that has changed under its name.
        width, scale = len(embedder.embed_query("width")), embedder.scale
    except EmbedderUnavailable:
        return False

    candidates: set[Pair] = set()
    with tenant_transaction(actor.tenant.id):
        for _, group in groupby(sorted(batch, key=lambda each: str(place_of(each))), place_of):
            candidates.update(_nearest(list(group), scale, width, actor))
        ends = Memory.objects.filter(id__in={each for pair in candidates for each in pair})
        texts = dict(ends.values_list("id", "content"))
    _record(batch, _confirmed(candidates, texts, actor), actor)
    return True


def _confirmed(candidates: set[Pair], texts: dict[UUID, str], actor: Actor) -> list[Pair]:
    """Few have the same words, so only those are read in full."""
    meanings = {memory_id: Meaning.of(text) for memory_id, text in texts.items()}
    worded_alike = [
        (first, second)
        for first, second in candidates
        if first in meanings and second in meanings and meanings[first].matches(meanings[second])
    ]
    with tenant_transaction(actor.tenant.id):
        ends = live_statements(actor).filter(analysed_at__isnull=False)
        read = ends.in_bulk({each for pair in worded_alike for each in pair})
    return [
        (first, second)
        for first, second in sorted(worded_alike)
        if first in read and second in read and are_alike(read[first], read[second])
    ]


def _nearest(
    group: Sequence[Memory], scale: CosineScale, width: int, actor: Actor
) -> Iterator[Pair]:
    ids, around = _vectors_around(group[0], width, actor)
    rows = {each: row for row, each in enumerate(ids)}
    asking = [memory for memory in group if memory.id in rows]
    own = [rows[memory.id] for memory in asking]
    count = min(_NEAREST, len(ids) - 1)
    if not asking or not count:
        return
    for memory, row, cosines in zip(asking, own, around[own] @ around.T, strict=True):
        cosines[row] = -np.inf
        usual = scale.of(script_of(memory.content))
        nearest = np.argpartition(cosines, -count)[-count:]
        for other in nearest[cosines[nearest] >= usual.unrelated + _LEAST_SIMILARITY * usual.width]:
            yield (memory.id, ids[other]) if memory.id < ids[other] else (ids[other], memory.id)


def _vectors_around(memory: Memory, width: int, actor: Actor) -> tuple[list[UUID], Vectors]:
    about = _ABOUT_SUBJECT if memory.subject_id else _ABOUT_NOBODY
    parameters = {
        "subject": memory.subject_id,
        "from_conversation": memory.from_conversation,
        "space": memory.space_id,
    }
    condition = f"{about} AND space_id = %(space)s AND valid_to IS NULL"
    ids, around = vectors.of_statements(actor, condition, parameters, width=width)
    return [UUID(bytes=each) for each in ids], around


def _record(batch: Sequence[Memory], pairs: Sequence[Pair], actor: Actor) -> None:
    examined = [memory.id for memory in batch]
    touched = Memory.objects.filter(id__in={*examined, *(each for pair in pairs for each in pair)})
    with tenant_transaction(actor.tenant.id):
        standing = subjects.hold({memory.subject_id for memory in batch})
        locked = touched.order_by("id").select_for_update(no_key=True).values_list("id", "subject")
        present = {memory_id for memory_id, subject_id in locked if subject_id in standing}
        NearDuplicate.objects.bulk_create(
            (
                NearDuplicate(tenant_id=actor.tenant.id, first_id=first, second_id=second)
                for first, second in pairs
                if first in present and second in present
            ),
            ignore_conflicts=True,
        )
        Memory.objects.filter(id__in=examined).update(deduplicated_at=clock.now())
