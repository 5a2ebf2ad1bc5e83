"""Searches that return known results, and what learning makes of them."""

from itertools import combinations
from uuid import UUID

from graph.models import Association
from memories import index
from memories.models import Memory, Recall
from reflection.actions import learn
from reflection.models import Policy
from tenants import clock
from tests.cast import ok
from tests.reflection.fading import row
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


def curve(cast, memory):
    found = row(cast, memory)
    return round(found.stability, 6), found.last_used_at, found.use_count


def link(cast, one, other):
    first, second = sorted(UUID(each["id"]) for each in (one, other))
    return next(iter(cast.rows(Association, first=first, second=second)), None)


def associate(cast, ids, strength=0.85, potentiated=True):
    with cast.inside():
        for first, second in combinations(sorted(map(UUID, ids)), 2):
            Association.objects.get_or_create(
                tenant_id=cast.tenant_id,
                first_id=first,
                second_id=second,
                defaults={
                    "strength": strength,
                    "potentiated": potentiated,
                    "co_recalls": 10,
                    "strengthened_at": clock.now(),
                },
            )


def put_in_state(cast, memory, state):
    with cast.inside():
        Memory.objects.filter(id=memory["id"]).update(state=state)
        index.refresh_state([memory["id"]], state)


def rescore(cast, found, scores):
    with cast.inside():
        Recall.objects.filter(id=found["recall_id"]).update(scores=scores)


def stop_learning(cast):
    with cast.inside():
        Policy.objects.create(tenant_id=cast.tenant_id, learning=False)
