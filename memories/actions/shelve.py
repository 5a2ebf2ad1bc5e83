"""The job that puts the search rows of large subjects into indexes."""

import random
import time
from uuid import UUID

import numpy as np
from django.db.models import Count, F, Q
from pgvector import HalfVector

from memories import points
from memories.models import Point, SearchRow, Shelf
from memories.search import shelves
from memories.text import term_keys
from tenants import authentication, jobs, sql
from tenants.actors import Actor
from tenants.models import Job
from tenants.rls import tenant_transaction

# A writer of one of these rows waits for the batch.
_BATCH = 200

_TAKE = """
    UPDATE memories_searchrow SET shelf = %(shelf)s WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM memories_searchrow
        WHERE tenant_id = %(tenant)s AND {about} AND shelf = 0 AND space_id = %(space)s
            AND model = %(model)s AND embedding IS NOT NULL
        LIMIT %(batch)s FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING memory_id, part, said_on, event_from, terms, halfvec_send(embedding)
"""
_POST = """
    INSERT INTO memories_posting (tenant_id, shelf, memory_id, part, term)
    SELECT %s, %s, * FROM unnest(%s::uuid[], %s::int2[], %s::int8[])
"""


def request_if_needed(tenant_id: UUID) -> None:
    """For what has been written since. Until then, searches scan it."""
    with tenant_transaction(tenant_id):
        is_behind = any(
            SearchRow.objects.filter(_belonging_on(shelf), shelf=0).exclude(embedding=None).exists()
            for shelf in Shelf.objects.filter(tenant=tenant_id, model=F("tenant__embedder"))
        )
        if is_behind and not jobs.open_jobs(tenant_id, shelves.JOB).exists():
            jobs.enqueue(authentication.system(tenant_id), shelves.JOB, {"subjects": []})


def _belonging_on(shelf: Shelf) -> Q:
    rows = Q(
        tenant=shelf.tenant_id, subject=shelf.subject_id, space=shelf.space_id, model=shelf.model
    )
    return rows if shelf.subject_id else rows & Q(from_conversation=shelf.from_conversation)


def run(job: Job, actor: Actor) -> jobs.Payload:
    count = (job.result or {}).get("shelved", 0)
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    with tenant_transaction(actor.tenant.id):
        if job.result is None:
            for subject_id in job.payload["subjects"]:
                _put_up_shelves(subject_id, actor)
        standing = list(Shelf.objects.filter(tenant=actor.tenant.id, model=actor.tenant.embedder))
    for shelf in standing:
        while shelved := _fill(shelf):
            count += shelved
            if time.monotonic() > turn_ends:
                raise jobs.Unfinished({"shelved": count})
    return {"shelved": count}


def _put_up_shelves(subject_id: str | None, actor: Actor) -> None:
    place = {"tenant_id": actor.tenant.id, "subject_id": subject_id, "model": actor.tenant.embedder}
    apart = ["space_id"] if subject_id else ["space_id", "from_conversation"]
    groups = SearchRow.objects.filter(**place).values(*apart).annotate(size=Count("memory"))
    Shelf.objects.bulk_create(
        [
            Shelf(**place, **{"from_conversation": False} | group)
            for group in groups
            if group.pop("size") >= shelves.LARGE // 2
        ],
        ignore_conflicts=True,
    )


def _fill(shelf: Shelf) -> int:
    about = (
        "subject_id = %(subject)s"
        if shelf.subject_id
        else "subject_id IS NULL AND from_conversation = %(talk)s"
    )
    parameters = {
        "shelf": shelf.id,
        "tenant": shelf.tenant_id,
        "subject": shelf.subject_id,
        "talk": shelf.from_conversation,
        "space": shelf.space_id,
        "model": shelf.model,
        "batch": _BATCH,
    }
    with tenant_transaction(shelf.tenant_id):
        rows = sql.rows(_TAKE.format(about=about), parameters)
        new_points, postings = [], []
        for memory_id, part, said_on, event_from, terms, packed in rows:
            vector = HalfVector.from_binary(packed).to_numpy().astype(np.float32)
            new_points.append(
                {
                    "tenant_id": shelf.tenant_id,
                    "shelf": shelf.id,
                    "memory_id": memory_id,
                    "part": part,
                    "lot": random.random(),
                    "said_on": said_on,
                    "event_from": event_from,
                    "place": HalfVector(points.place(vector[None], shelf.id)[0]),
                }
            )
            held = np.unique(term_keys(terms)).tolist()
            postings += [(memory_id, part, term) for term in held]
        sql.insert(Point._meta.db_table, new_points)
        if postings:
            sql.rows(_POST, [shelf.tenant_id, shelf.id, *map(list, zip(*postings, strict=True))])
    return len(rows)
