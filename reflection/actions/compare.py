"""When statements are compared: soon after a write, and daily for whatever is still due."""

import time
from collections import Counter
from collections.abc import Collection
from datetime import timedelta
from functools import partial
from uuid import UUID

from memories import hooks
from memories.models import Memory
from memories.models.memory import STATEMENT_KINDS
from reflection.access import vectors
from reflection.actions import findings, questions, turns, validity, withdrawal
from reflection.models import AwaitedVector
from tenants import jobs
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.models import Job
from tenants.rls import tenant_transaction

JOB = validity.COMPARE_JOB
_ROWS_PER_TRANSACTION = 500


def on_analysed(memory_ids: Collection[UUID], actor: Actor) -> None:
    statements = Memory.objects.filter(id__in=memory_ids, kind__in=STATEMENT_KINDS)
    with tenant_transaction(actor.tenant.id):
        found = list(statements.values_list("id", "subject", "compared_at"))
        subject_ids = {subject_id for _, subject_id, _ in found}
        for subject_id in subject_ids & subjects.hold(subject_ids):
            payload = _about(subject_id)
            jobs.enqueue_once(actor, JOB, payload, subject_id=subject_id, after=timedelta(0))
        _make_due([memory_id for memory_id, _, compared_at in found if compared_at])


def _about(subject_id: UUID | None) -> jobs.Payload:
    return {"subject": str(subject_id) if subject_id else None}


def _make_due(memory_ids: Collection[UUID]) -> None:
    # In the order in which writers lock duplicates.
    rows = Memory.objects.filter(id__in=memory_ids).order_by("fingerprint", "id")
    locked = list(rows.select_for_update(no_key=True).values_list("id", flat=True))
    Memory.objects.filter(id__in=locked).update(compared_at=None)


def on_withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    """One that is rewritten or moved is analysed again, and that makes it due."""
    for subject_id, mending in withdrawal.withdraw(memory_ids, actor).items():
        payload = _about(subject_id) | {"mend": mending.model_dump(mode="json")}
        jobs.enqueue(actor, JOB, payload, subject_id=subject_id)


def run(job: Job, actor: Actor) -> jobs.Payload:
    subject_id = UUID(job.payload["subject"]) if job.payload["subject"] else None
    if "mend" in job.payload and job.result is None:
        mending = withdrawal.Mending.model_validate(job.payload["mend"])
        turns.take(subject_id, partial(withdrawal.mend, mending, actor=actor), actor=actor)
    if "ended" in job.payload and job.result is None:
        mark = partial(validity.mark_ended, UUID(job.payload["ended"]), actor=actor)
        turns.take(subject_id, mark, actor=actor)

    counts = Counter[str](job.result or {})
    turn_ends = time.monotonic() + jobs.TURN_SECONDS

    def give_way() -> None:
        if time.monotonic() > turn_ends:
            raise jobs.Unfinished(dict(counts))

    has_model = questions.has_model(actor)
    while True:
        compared = _compare(subject_id, has_model, actor)
        counts += compared.counts
        if not compared.leaves_more:
            break
        give_way()
    # What the model has failed on waits for the daily run.
    fresh = questions.waiting(actor).filter(subject=subject_id, failures=0)
    while has_model and (flagged := questions.ask_batch(fresh, actor=actor)) is not None:
        counts += Counter(flagged=flagged)
        give_way()
    return dict(counts)


def advance(actor: Actor) -> bool:
    """Do one batch, and say whether there was one. A model that fails ends the stage."""
    with tenant_transaction(actor.tenant.id):
        _release_embedded(actor)
        due = list(findings.due(actor).values_list("subject", flat=True)[:1])
    if due:
        _compare(due[0], questions.has_model(actor), actor)
        return True
    return questions.ask_batch(questions.waiting(actor), actor=actor) is not None


def _release_embedded(actor: Actor) -> None:
    ready = AwaitedVector.objects.filter(
        vectors.is_embedded("memory", actor), tenant=actor.tenant.id
    )
    memory_ids = list(ready.values_list("memory", flat=True)[:_ROWS_PER_TRANSACTION])
    _make_due(memory_ids)
    AwaitedVector.objects.filter(memory__in=memory_ids).delete()


def _compare(subject_id: UUID | None, has_model: bool, actor: Actor) -> findings.Compared:
    work = partial(findings.compare_batch, subject_id, has_model=has_model, actor=actor)
    compared = turns.take(subject_id, work, actor=actor)
    hooks.analysed(compared.new_memory_ids, actor)
    return compared
