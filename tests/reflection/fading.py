"""What the tests of forgetting share."""

from datetime import timedelta

from memories.models import Memory
from reflection.actions import decay, learn
from reflection.actions.steps import undo_step
from reflection.models import Step
from tenants import clock
from tests.cast import ok
from tests.reflection.stages import finish

ADA = {"user_id": "ada"}
# With the defaults it is dormant after 72 days, decayed after 138, and cleared after a year.
TRIFLE = {"kind": "event", "importance": 0, **ADA}


def fade(cast):
    return finish(cast, learn, decay)


def row(cast, memory):
    return cast.rows(Memory, id=memory["id"])[0]


def state(cast, memory):
    return row(cast, memory).state


def states_after(cast, memory, *days):
    """Its state after a run on each of these days from now."""
    start, found = clock.now(), []
    for each in days:
        with clock.frozen_at(start + timedelta(days=each)):
            fade(cast)
            found.append(state(cast, memory))
    return found


def act(caller, verb, memory, **body):
    return caller.post(f"/memories/{memory['id']}/{verb}", **body)


def set_policy(cast, **changes):
    return ok(cast.admin.patch("/policy", **changes))


def last_step(cast, memory, kind="state"):
    return cast.rows(Step, memory=memory["id"], kind=kind)[-1]


def undo(cast, memory, kind="state"):
    undo_step(last_step(cast, memory, kind).id, actor=cast.operator)


def facts(caller, **about):
    results = ok(caller.get("/memories", **(about or ADA)))["results"]
    return [each for each in results if each["kind"] not in ("message", "episode", "summary")]
