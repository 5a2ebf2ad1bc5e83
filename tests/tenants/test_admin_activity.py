"""The lists of jobs and of audit entries."""

import pytest

from memories.models import Recall
from tenants.models import Job
from tests.cast import later, ok
from tests.console import Person, faults, saved
from tests.graph.viewer import Viewer

JOBS, AUDIT = "tenants/job/", "tenants/auditentry/"


@pytest.fixture
def person(cast):
    return Person(cast)


def job(cast, kind="housekeeping", **columns):
    with cast.inside():
        return Job.objects.create(tenant_id=cast.tenant_id, kind=kind, **columns)


def test_failed_jobs_are_found_and_run_again(cast, person):
    first, second = job(cast, status="failed", error="It broke"), job(cast, status="failed")
    done = job(cast, "embed", status="succeeded")
    assert person.rows(JOBS, status="failed") == [second, first]
    assert person.rows(JOBS, kind="embed") == [done]
    assert "It broke" in person.read(f"{JOBS}{first.id}/")
    assert faults(person.submit(f"{JOBS}{done.id}/retry/")) == ["__all__"]
    saved(person.submit(f"{JOBS}{first.id}/retry/"))
    assert person.rows(JOBS, status="failed") == [second]
    saved(person.submit(f"{JOBS}retry/"))
    cast.run_jobs()
    assert person.rows(JOBS, status="succeeded") == [done, second, first]


def test_the_audit_log_tells_who_changed_and_who_read_a_memory(cast, person):
    memory = cast.owner.remember("Allergic to penicillin")
    cast.owner.remember("Another, so that a list names both")
    person.read("memories/memory/")

    def actions(**query):
        return [entry.action for entry in person.rows(AUDIT, **query)]

    assert actions(target=memory["id"]) == ["memory.read", "memory.created"]
    assert actions(topic="reading") == actions(actor_kind="person") == ["memory.read"]
    assert actions(q=person.email) == ["memory.read"]
    assert actions(topic="memories") == ["memory.created"] * 2
    assert actions(target="nonsense") == []
    with later(hours=2):
        assert actions(hours=1) == []
        assert actions(hours=24)
    assert "penicillin" not in person.read(AUDIT)


def test_a_target_is_found_in_any_entry_that_lists_what_was_read(cast, person):
    ann = Viewer(cast, cast.owner, user_id="ann")
    ann.tell("Ana", "likes", "tea")
    entity_id = ann.entity("Ana")["id"]
    cast.owner.search("tea", user_id="ann")
    [recall] = cast.rows(Recall)
    documents = [ok(cast.owner.post("/documents", name=name, content=name)) for name in "ab"]
    person.read("memories/document/")
    person.read("graph/scene/", entity=entity_id)
    person.read(f"tenants/subject/{recall.subject_id}/searches/")
    for target, action in [
        (documents[0]["id"], "document.viewed"),
        (entity_id, "graph.read"),
        (recall.id, "recall.read"),
    ]:
        assert [e.action for e in person.rows(AUDIT, target=target, topic="reading")] == [action]
