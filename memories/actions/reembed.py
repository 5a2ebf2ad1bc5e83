"""Moving a tenant to another embedder while it serves.

From the start, every write leaves rows for both. A job gives the new rows their vectors, and then
switches. The old rows stay a little longer, for searches that began before the switch.
"""

import time
from datetime import timedelta
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from memories import embedder_lock, embedders
from memories.actions import embed
from memories.models import Memory, SearchRow, Shelf
from tenants import audit, jobs
from tenants.access import require_operator
from tenants.actors import Actor
from tenants.errors import Invalid, Unavailable
from tenants.models import Job, Tenant
from tenants.rls import tenant_transaction

JOB = "reembed"
DROP_JOB = "drop_vectors"
OLD_ROWS_STAY = timedelta(minutes=5)

_EMBEDDED_AT_ONCE = 64
_ATTEMPTS_IN_BULK = 3
_DROPPED_AT_ONCE = 2_000
_START = UUID(int=0)


def start(name: str, *, actor: Actor) -> Job | None:
    """Begin a move, or go on with it. The embedder that serves now calls a move off."""
    require_operator(actor)
    try:
        target = embedders.canonical_name(name)
    except ValueError as error:
        raise Invalid(str(error), field="embedder") from None
    if target != actor.tenant.embedder:
        _try(target)
    with tenant_transaction(actor.tenant.id):
        serving, coming = embedder_lock.for_changing(actor.tenant.id)
        wanted = "" if target == serving else target
        if wanted != coming:
            Tenant.objects.filter(id=actor.tenant.id).update(next_embedder=wanted)
            action = "model.move_started" if wanted else "model.move_cancelled"
            audit.record(actor, action, actor.tenant.id)
            if coming:
                jobs.enqueue(actor, DROP_JOB)
        if not wanted:
            return None
        payload: jobs.Payload = {"embedder": target}
        under_way = jobs.open_jobs(actor.tenant.id, JOB).filter(payload=payload).first()
        return (wanted == coming and under_way) or jobs.enqueue(actor, JOB, payload)


def _try(name: str) -> None:
    try:
        embedders.fetch(name)
        embedders.load(name).embed_query("Is it working?")
    except embedders.EmbedderUnavailable as reason:
        raise Unavailable(str(reason)) from None


def run(job: Job, actor: Actor) -> jobs.Payload:
    target, so_far = job.payload["embedder"], job.result or {}
    count, after = so_far.get("embedded", 0), UUID(so_far.get("after", str(_START)))
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    tenant = Tenant.objects.filter(id=actor.tenant.id, next_embedder=target)
    while time.monotonic() < turn_ends:
        with tenant_transaction(actor.tenant.id):
            if not tenant.exists():
                return {"embedded": count, "switched": False}
            waiting = _lacking(_rows().filter(model=target).exclude(embedding=None), actor)
            batch = waiting.filter(id__gt=after).order_by("id")[:_EMBEDDED_AT_ONCE]
            texts = dict(batch.values_list("id", "content"))
        try:
            embedders.fetch(target)
            count += _store(target, texts, job.attempts, actor)
        except embedders.EmbedderUnavailable as reason:
            raise Unavailable(str(reason)) from None
        if len(texts) == _EMBEDDED_AT_ONCE:
            after = max(texts)
        elif after != _START:  # once more, for what was edited meanwhile
            after = _START
        elif _switch(target, actor):
            return {"embedded": count, "switched": True}
    raise jobs.Unfinished({"embedded": count, "after": str(after)})


def _store(target: str, texts: dict[UUID, str], attempt: int, actor: Actor) -> int:
    """After repeated faults, one at a time: a provider may be refusing a single text."""
    if attempt <= _ATTEMPTS_IN_BULK:
        return embed.store(target, texts, actor=actor)
    count = 0
    for memory_id, text in texts.items():
        try:
            count += embed.store(target, {memory_id: text}, actor=actor)
        except embedders.EmbedderUnavailable as reason:
            raise Unavailable(
                f"{reason} If it refuses only the memory {memory_id}, edit or delete that."
            ) from None
    return count


def _rows() -> QuerySet[SearchRow]:
    return SearchRow.objects.filter(memory=OuterRef("id"), part=0)


def _lacking(rows: QuerySet[SearchRow], actor: Actor) -> QuerySet[Memory]:
    """Memories that can be searched for, and have none of these rows."""
    return Memory.objects.filter(Exists(_rows()), ~Exists(rows), tenant=actor.tenant.id)


def _switch(target: str, actor: Actor) -> bool:
    with tenant_transaction(actor.tenant.id):
        # Before the lock, since this reads every memory and writers would wait for it.
        if _lacking(_rows().filter(model=target), actor).exists():
            return False
        if embedder_lock.for_changing(actor.tenant.id)[1] != target:
            return False
        Tenant.objects.filter(id=actor.tenant.id).update(embedder=target, next_embedder="")
        audit.record(actor, "model.moved", actor.tenant.id)
        jobs.enqueue(actor, DROP_JOB, after=OLD_ROWS_STAY)
    embed.request_if_needed(actor.tenant.id)
    return True


def drop_unused(job: Job, actor: Actor) -> jobs.Payload:
    so_far = job.result or {}
    count, after = so_far.get("dropped", 0), UUID(so_far.get("after", str(_START)))
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    memories = Memory.objects.filter(tenant=actor.tenant.id).order_by("id")
    while time.monotonic() < turn_ends:
        with tenant_transaction(actor.tenant.id):
            in_use = embedder_lock.for_writing(actor.tenant.id)
            ids = list(
                memories.filter(id__gt=after).values_list("id", flat=True)[:_DROPPED_AT_ONCE]
            )
            if not ids:
                Shelf.objects.filter(tenant=actor.tenant.id).exclude(model__in=in_use).delete()
                return {"dropped": count}
            count += SearchRow.objects.filter(memory__in=ids).exclude(model__in=in_use).delete()[0]
        after = ids[-1]
    raise jobs.Unfinished({"dropped": count, "after": str(after)})
