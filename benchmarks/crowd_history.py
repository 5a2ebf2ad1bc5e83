"""The audit rows, jobs, searches and conflicts that a crowd's use would have left behind."""

from datetime import datetime, timedelta
from itertools import pairwise

from benchmarks.crowd import Crowd, update_statistics
from memories.models import Kind, Memory, Recall
from reflection.models import Conflict, ConflictKind, Outcome
from tenants import clock
from tenants.models import AuditEntry, Job, JobStatus
from tenants.rls import tenant_transaction

# All of it falls within the period that the dashboard draws, which is the worst case.
_DAYS = 30
_MEMORIES_PER_CONFLICT = 20
_JOBS_PER_FAILURE = 1_000
_ROWS_AT_ONCE = 2_000


def add_history(crowd: Crowd) -> None:
    """An audit row, a job and a search for each memory."""
    actor, now = crowd.actor, clock.now()
    tenant_id = actor.tenant.id
    with tenant_transaction(tenant_id):
        rows = Memory.objects.filter(tenant=tenant_id).only("subject", "space", "kind")
        memories = list(rows.order_by("id"))

        def moment(number: int) -> datetime:
            return now - timedelta(days=_DAYS) * (1 - number / len(memories))

        entries, jobs, recalls = [], [], []
        for number, memory in enumerate(memories):
            shared = {"tenant_id": tenant_id, "created_at": moment(number)}
            who = {"actor_kind": actor.kind, "actor_id": actor.id, "actor_name": actor.name}
            entries.append(
                AuditEntry(action="memory.created", target_id=memory.id, **who, **shared)
            )
            shared |= {"agent_id": actor.id, "subject_id": memory.subject_id}
            status = JobStatus.SUCCEEDED if number % _JOBS_PER_FAILURE else JobStatus.FAILED
            jobs.append(Job(kind="analyse", status=status, finished_at=moment(number), **shared))
            found = {"memory_ids": [memory.id], "scores": [0.6], "milliseconds": 8 + number % 7}
            recalls.append(Recall(query="What was said?", learn=False, **found, **shared))
        AuditEntry.objects.bulk_create(entries, _ROWS_AT_ONCE)
        Job.objects.bulk_create(jobs, _ROWS_AT_ONCE)
        Recall.objects.bulk_create(recalls, _ROWS_AT_ONCE)
        Conflict.objects.bulk_create(_conflicts(memories, crowd), _ROWS_AT_ONCE)
    update_statistics()


def _conflicts(memories: list[Memory], crowd: Crowd) -> list[Conflict]:
    facts = [memory for memory in memories if memory.kind == Kind.FACT]
    pairs = [pair for pair in pairwise(facts) if pair[0].subject_id == pair[1].subject_id]
    return [
        Conflict(
            tenant_id=crowd.actor.tenant.id,
            earlier=earlier,
            later=later,
            subject_id=earlier.subject_id,
            earlier_space_id=earlier.space_id,
            later_space_id=later.space_id,
            kind=ConflictKind.CONTRADICTION,
            rule="value",
            reason="They give two values for one attribute.",
            suggested=Outcome.KEEP_LATER,
        )
        for earlier, later in crowd.chance.sample(pairs, len(memories) // _MEMORIES_PER_CONFLICT)
    ]
