"""Folding recall records and their feedback into use, associations and relation weights.

Feedback marks its recall as waiting again. Folding then changes only what differs from the
recall's `Lesson`, so the result is the same whether the feedback came early or late.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import chain
from uuid import UUID

from django.db.models import QuerySet

from graph.actions import associations
from graph.actions.associations import CoRecall
from memories.models import Memory, Recall, State
from reflection import lessons
from reflection.access import learning as access
from reflection.access.forgetting import policy
from reflection.actions import credit, tally, use
from reflection.lessons import Credit, Mark
from reflection.models import Feedback, Lesson
from tenants import authentication, jobs
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.models import Job
from tenants.rls import tenant_transaction

JOB = "learn"
# A batch holds its memories' locks, so it is kept short, in searches and in results.
_MOST_RECALLS = 100
_MOST_RESULTS = 500

Marks = dict[UUID, Mark]


def _waiting(tenant_id: UUID) -> QuerySet[Recall]:
    return Recall.objects.filter(tenant=tenant_id, learn=True, folded=False)


def request_if_needed(tenant_id: UUID) -> None:
    with tenant_transaction(tenant_id):
        if _waiting(tenant_id).exists():
            request(authentication.system(tenant_id))


def request(actor: Actor) -> None:
    jobs.enqueue_once(actor, JOB, {}, subject_id=None, after=timedelta(0))


def run(job: Job, actor: Actor) -> jobs.Payload:
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    batches: int = (job.result or {}).get("batches", 0)
    while advance(actor):
        batches += 1
        if time.monotonic() > turn_ends:
            raise jobs.Unfinished({"batches": batches})
    return {"batches": batches}


def advance(actor: Actor) -> bool:
    """One batch of recalls, or else one of faded associations. Says whether there was any."""
    with tenant_transaction(actor.tenant.id):
        if recalls := _next_batch(actor):
            _fold(recalls, actor)
            Recall.objects.filter(id__in=[recall.id for recall in recalls]).update(folded=True)
            return True
        examined, pruned = associations.prune(actor=actor)
        tally.add(actor, pruned=pruned)
        return examined > 0


def _next_batch(actor: Actor) -> list[Recall]:
    """A second worker waits here, and does not skip ahead: uses count in the order of time."""
    waiting = _waiting(actor.tenant.id).order_by("created_at", "id").defer("query")
    batch, results = [], 0
    for recall in waiting.select_for_update(no_key=True)[:_MOST_RECALLS]:
        batch.append(recall)
        results += len(lessons.relevant(recall.memory_ids, recall.scores))
        if results >= _MOST_RESULTS:
            break
    return batch


def _fold(recalls: Sequence[Recall], actor: Actor) -> None:
    standing = subjects.hold({recall.subject_id for recall in recalls})
    recalls = [recall for recall in recalls if recall.subject_id in standing]
    marks = _marks(recalls, actor)
    memories = _lock(set(chain(*marks.values())), actor)
    marks = {
        recall_id: {key: mark for key, mark in marked.items() if key in memories}
        for recall_id, marked in marks.items()
    }
    if policy(actor).learning:
        _learn([recall for recall in recalls if marks[recall.id]], marks, memories, actor)
    else:
        _only_wake(recalls, marks, memories, actor)


def _marks(recalls: Sequence[Recall], actor: Actor) -> dict[UUID, Marks]:
    verdicts: defaultdict[UUID, Marks] = defaultdict(dict)
    given = Feedback.objects.filter(recall__in=recalls)
    for recall_id, memory_id, verdict in given.values_list("recall", "memory", "verdict"):
        verdicts[recall_id][memory_id] = Mark(verdict)
    relevant = {each.id: lessons.relevant(each.memory_ids, each.scores) for each in recalls}
    facts = access.facts_shown_with(actor, set(chain(*relevant.values(), *verdicts.values())))
    returned = access.results(actor, {key for recall in recalls for key in recall.memory_ids})
    decayed = set(returned.filter(state=State.DECAYED).values_list("id", flat=True))
    return {
        recall.id: dict.fromkeys(decayed.intersection(recall.memory_ids), Mark.APPEARED)
        | lessons.marks(relevant[recall.id], verdicts[recall.id], facts)
        for recall in recalls
    }


def _lock(memory_ids: Collection[UUID], actor: Actor) -> dict[UUID, Memory]:
    rows = access.results(actor, memory_ids)
    subjects.hold(set(rows.values_list("subject", flat=True)))
    locked = rows.order_by("id").select_for_update(of=["self"], no_key=True)
    return {memory.id: memory for memory in locked}


def _only_wake(
    recalls: Sequence[Recall],
    marks: Mapping[UUID, Marks],
    memories: Mapping[UUID, Memory],
    actor: Actor,
) -> None:
    faded = {
        key: (memories[key], recall.created_at, Mark.APPEARED.evidence)
        for recall in recalls
        for key, mark in marks[recall.id].items()
        if mark.evidence and memories[key].state != State.ACTIVE
    }
    use.record(list(faded.values()), actor=actor)


def _learn(
    recalls: Sequence[Recall],
    marks: Mapping[UUID, Marks],
    memories: Mapping[UUID, Memory],
    actor: Actor,
) -> None:
    taught = {row.recall_id: row for row in Lesson.objects.filter(recall__in=recalls)}
    new = [recall for recall in recalls if recall.id not in taught]
    taught |= {recall.id: Lesson(tenant_id=actor.tenant.id, recall=recall) for recall in new}
    changes, co_recalls = {}, []
    for recall in recalls:
        lesson = taught[recall.id]
        changes[recall.id] = list(_changes(recall, lesson, marks[recall.id], memories))
        paired = _paired(recall, lesson, marks[recall.id], memories)
        co_recalls += _co_recalls(recall, lesson.paired, paired, memories)
        lesson.paired = paired
    credit.apply(list(chain(*changes.values())), actor=actor)
    potentiated = associations.learn(co_recalls, actor=actor)
    for recall_id, made in changes.items():
        taught[recall_id].credits |= {
            str(change.memory.id): change.credit.model_dump(mode="json") for change in made
        }
    Lesson.objects.bulk_create(
        taught.values(),
        update_conflicts=True,
        unique_fields=["recall"],
        update_fields=["credits", "paired"],
    )
    tally.add(actor, recalls=len(new), potentiated=potentiated)


def _changes(
    recall: Recall, lesson: Lesson, marks: Marks, memories: Mapping[UUID, Memory]
) -> Iterator[credit.Change]:
    for key, mark in marks.items():
        stored = lesson.credits.get(str(key))
        given = Credit.model_validate(stored) if stored else None
        if given is None or given.mark != mark:
            yield credit.Change(memories[key], recall.created_at, Credit(mark=mark), given)


def _paired(
    recall: Recall, lesson: Lesson, marks: Marks, memories: Mapping[UUID, Memory]
) -> list[UUID]:
    relevant = set(lessons.relevant(recall.memory_ids, recall.scores))

    def counts(key: UUID) -> bool:
        if key not in marks or not marks[key].evidence:
            return False
        # Edited since, it may no longer be what the search found.
        is_as_found = memories[key].version == 1 or memories[key].updated_at <= recall.created_at
        is_used = key in relevant or marks[key] == Mark.HELPFUL
        return key in lesson.paired or (is_as_found and is_used)

    used = filter(counts, recall.memory_ids)
    # One that was rejected does not give its place to a result that would have had none.
    places = set(recall.memory_ids[: lessons.MOST_PAIRED])
    helpful_first = sorted(used, key=lambda key: marks[key] != Mark.HELPFUL)
    kept = [key for key in helpful_first if key in places or marks[key] == Mark.HELPFUL]
    return kept[: lessons.MOST_PAIRED]


def _co_recalls(
    recall: Recall, before: Sequence[UUID], after: Sequence[UUID], memories: Mapping[UUID, Memory]
) -> list[CoRecall]:
    old, new = lessons.pairs(memories.keys() & before), lessons.pairs(after)
    return [
        CoRecall((one, other), recall.created_at, taken_back=(one, other) in old)
        for one, other in sorted(old ^ new)
        # A search across users has no subject, and must not join one user's memory to another's.
        if recall.subject_id or memories[one].subject_id == memories[other].subject_id
    ]
