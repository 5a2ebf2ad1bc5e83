import pytest
from django.core.management import CommandError
from django.test import Client

from graph.models import Association, Relation, Suggestion
from memories.models import Document, Memory, Recall
from reflection.models import Conflict, Consolidation, Run, Step
from tenants.models import Job
from tests.commands import run


def test_the_demo_leaves_something_true_for_every_page(cast, parser):
    login = run("demo", cast.slug)

    memories = cast.rows(Memory)
    assert {each.kind for each in memories} >= {"message", "fact", "foresight", "chunk", "summary"}
    assert {each.state for each in memories} >= {"active", "dormant"}
    assert {each.kind for each in cast.rows(Conflict)} == {
        "contradiction",
        "supersession",
        "dispute",
        "wrong",
    }
    assert any(each.crosses_spaces for each in cast.rows(Conflict))
    assert all(map(cast.rows, (Document, Relation, Association, Suggestion, Run)))
    assert cast.rows(Consolidation, accepted=True)
    assert cast.rows(Step, kind="merge")
    assert any(each.version > 1 and "post room" in each.content for each in memories)
    searched = {(each.subject_id, each.created_at) for each in cast.rows(Recall)}
    reply = max(cast.rows(Memory, role="assistant"), key=lambda each: each.created_at)
    assert (reply.subject_id, reply.created_at) in searched
    assert not cast.rows(Job, status="failed")

    form = {"username": login["email"], "password": login["password"]}
    assert Client(HTTP_HOST="localhost").post("/admin/login/", form).status_code == 302


def test_a_tenant_that_holds_memories_is_left_alone(cast, parser):
    cast.owner.remember("Prefers aisle seats")
    before = cast.stored()
    with pytest.raises(CommandError, match="holds memories"):
        run("demo", cast.slug)
    assert cast.stored() == before
