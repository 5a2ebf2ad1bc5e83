"""Statements that conflict, and a look at what became of them."""

from memories.models import Memory, SearchRow
from reflection.actions import decide
from reflection.decisions import Decision
from reflection.models import Conflict
from tenants import authentication
from tenants.actions import people
from tenants.models import Membership, Role
from tests.cast import ok

PARIS, LYON = "I live in Paris.", "I live in Lyon."
TO_BERLIN, TO_ROME, TO_PARIS = "I moved to Berlin.", "I moved to Rome.", "I moved to Paris."


def month(number):
    return f"2024-{number:02}-01T00:00:00Z"


def state(agent, text, number, user_id="ann", **fields):
    return agent.remember(text, occurred_at=month(number), user_id=user_id, **fields)


def tell(agent, text, number, user_id="ann", session_id="chat", **fields):
    """Say it in a conversation, and give the message."""
    turn = {"role": "user", "content": text, "occurred_at": month(number)}
    return {"id": agent.say(turn, user_id=user_id, session_id=session_id, **fields)["ids"][0]}


def now(agent, memory):
    return ok(agent.read(memory))


def conflicts(agent, user_id="ann", **query):
    about = {"user_id": user_id} if user_id else {}
    return ok(agent.get("/conflicts", **about, **query))["results"]


def contradiction(cast, agent=None, **fields):
    """Two homes, and the conflict between them."""
    agent = agent or cast.admin
    paris, lyon = state(agent, PARIS, 1, **fields), state(agent, LYON, 2, **fields)
    cast.run_jobs()
    [conflict] = conflicts(agent, fields.get("user_id", "ann"))
    return paris, lyon, conflict


def person(cast, role="reviewer", name="rita"):
    user, _ = people.add_person(f"{name}.{cast.slug}@localhost", Role(role), actor=cast.operator)
    with cast.inside():
        membership = Membership.objects.select_related("person").get(person=user)
    return authentication.actor_for_person(membership)


def resolve(actor, conflict, outcome, **fields):
    return decide.resolve(conflict["id"], Decision(outcome=outcome, **fields), actor=actor)


def standing(cast):
    """All that a decision may change, and that its undo must restore.

    Episodes are left out, since a job makes them again under new ids.
    """
    marks = "id content valid_from valid_to superseded_by disputed_in outdated outdated_by"
    copies = "memory valid_from valid_to outdated successor_key"
    memories, rows = (model.objects.exclude(kind="episode") for model in (Memory, SearchRow))
    with cast.inside():
        return (
            list(memories.order_by("id").values_list(*marks.split())),
            list(rows.order_by("memory", "part").values_list(*copies.split())),
            list(Conflict.objects.order_by("id").values_list("id", "status", "outcome")),
        )
