"""The last stage of forgetting: the text goes from every store, and a tombstone stays."""

import json
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Q

from memories import hooks, index
from memories.actions import curves, delete, sessions
from memories.models import Memory, MemorySource, MemoryVersion, State
from memories.models.memory import STATEMENT_KINDS
from memories.records import MemoryRecord
from reflection.access.conflicts import statings
from reflection.actions import marks
from reflection.models.policy import Ruling
from tenants import audit, clock
from tenants.actors import Actor
from tenants.models import IdempotencyRecord

# All that the caller wrote or analysis found. `external_id` stays, so that a client which sends
# the whole conversation on each turn does not bring the message back.
_BLANKS: dict[str, Any] = {
    "content": "",
    "tags": [],
    "metadata": {},
    "tokens": 0,
    "fingerprint": None,
    "speaker": "",
    "triples": [],
    "negated": False,
    "recurrence": "",
    "facet": "",
    "slot": "",
    "tags_inferred": False,
    "tenure_start": None,
    "tenure_end": None,
    "event_start": None,
    "event_end": None,
    "repeats": None,
}
_BLANKS_IN_ANSWERS = {
    **{name: blank for name, blank in _BLANKS.items() if name in MemoryRecord.model_fields},
    "name": None,
    "recurrence": None,
    "state": State.CLEARED.value,
}


def clear(memory_ids: Collection[UUID], *, actor: Actor) -> None:
    """With no check, for actions that have locked the memories and found none protected."""
    now, rows = clock.now(), Memory.objects.filter(id__in=memory_ids)
    homes = set(rows.values_list("subject", "session"))
    # First, so that handlers can tell forgetting from deleting. No stage finds it waiting again.
    rows.update(
        **_BLANKS,
        state=State.CLEARED,
        extract=False,
        assess_at=None,
        updated_at=now,
        analysed_at=now,
        compared_at=now,
        deduplicated_at=now,
    )
    index.refresh_state(memory_ids, State.CLEARED)
    MemoryVersion.objects.filter(memory__in=memory_ids).delete()

    # A summary may quote any of its sources, so it outlives none of them.
    in_summaries = MemorySource.objects.filter(source__in=memory_ids, memory__derived=True).exclude(
        memory__kind__in=STATEMENT_KINDS
    )
    summaries = set(in_summaries.values_list("memory", flat=True))
    MemorySource.objects.filter(source__in=memory_ids, memory__in=summaries).update(essential=True)
    # An older tombstone does not go with its message.
    from_tombstones = MemorySource.objects.filter(memory__state=State.CLEARED)
    from_tombstones.filter(source__in=memory_ids).exclude(memory__in=memory_ids).delete()
    delete.withdraw_derived(memory_ids, actor=actor)
    hooks.withdrawn(memory_ids, actor)
    curves.release_sources(memory_ids)
    _cut_links(memory_ids)
    rows.exclude(origin=None).update(origin=None)

    Ruling.objects.filter(memory__in=memory_ids).delete()
    sessions.tidy({session_id for _, session_id in homes})
    _blank_answers({*memory_ids, *summaries}, {subject_id for subject_id, _ in homes}, actor)
    audit.record_each(actor, "memory.cleared", memory_ids)


def _cut_links(memory_ids: Collection[UUID]) -> None:
    """But for those of a fact that has ended, by which its messages are known to be outdated."""
    ended = statings().filter(memory__in=memory_ids, memory__valid_to__isnull=False)
    kept = list(ended.exclude(memory__in=marks.merged(memory_ids)).values_list("id", flat=True))
    MemorySource.objects.filter(memory__in=memory_ids).exclude(id__in=kept).delete()
    MemorySource.objects.filter(id__in=kept).update(essential=False)


def _blank_answers(memory_ids: set[UUID], subject_ids: set[UUID | None], actor: Actor) -> None:
    """Answers kept for retries. Deleting one would let its retry store the text again."""
    about = Q(subject_ids__overlap=[each for each in subject_ids if each])
    records = IdempotencyRecord.objects.filter(
        Q() if None in subject_ids else about, tenant=actor.tenant.id, body__contains='"content"'
    )
    ids = set(map(str, memory_ids))

    def blank(fields: dict[str, Any]) -> dict[str, Any]:
        # A caller's metadata may hold any keys, but is no memory for that.
        is_ours = "content" in fields and "kind" in fields and str(fields.get("id")) in ids
        shown = _BLANKS_IN_ANSWERS.keys() & fields.keys() if is_ours else ()
        return fields | {name: _BLANKS_IN_ANSWERS[name] for name in shown}

    for record in records.filter(body__regex="|".join(ids)).order_by("id"):
        body = json.dumps(json.loads(record.body, object_hook=blank))
        IdempotencyRecord.objects.filter(id=record.id).update(body=body)
