"""Searches that return known results, and what learning makes of them."""

from uuid import UUID

from graph.models import Association
from memories import index
from memories.models import Memory, Recall
from reflection.actions import learn
from reflection.models import Policy
from tests.cast import ok
from tests.reflection.stages import finish

QUERY = "bicycle"
TEXTS = ("Keeps a bicycle in the shed", "Rides a bicycle to work", "Pays rent on Fridays")


def stock(caller, user_id="ada", **fields):
    """Two memories that answer `QUERY`, and one that does not."""
    return [caller.remember(text, user_id=user_id, **fields) for text in TEXTS]


def ask(caller, query=QUERY, **fields):
    about = {} if "all_users" in fields else {"user_id": "ada"}
    return ok(caller.post("/search", query=query, **about | fields))


def judge(caller, found, verdict, memory=None, **fields):
    named = {"memory_id": memory["id"]} if memory else {}
    return caller.post(
        "/feedback", recall_id=found["recall_id"], verdict=verdict, **named, **fields
    )


def learned(cast):
    return finish(cast, learn)


def row(cast, memory):
    [found] = cast.rows(Memory, id=memory["id"])
    return found


def curve(cast, memory):
    found = row(cast, memory)
    return round(found.stability, 6), found.last_used_at, found.use_count


def link(cast, one, other):
    first, second = sorted(UUID(each["id"]) for each in (one, other))
    return next(iter(cast.rows(Association, first=first, second=second)), None)


def fade(cast, memory, state):
    with cast.inside():
        Memory.objects.filter(id=memory["id"]).update(state=state)
        index.refresh_state([memory["id"]], state)


def rescore(cast, found, scores):
    with cast.inside():
        Recall.objects.filter(id=found["recall_id"]).update(scores=scores)


def stop_learning(cast):
    with cast.inside():
        Policy.objects.create(tenant_id=cast.tenant_id, learning=False)
