from datetime import timedelta

import pytest
from django.db import connection

from tenants import jobs
from tenants.actions import keys, people
from tenants.models import AuditEntry, Capability, Role
from tests.cast import from_now, later, ok
from tests.reflection.furnishing import reflect_on

TEXT = "zqxmarker"


def remember(cast, **fields):
    return cast.admin.remember(TEXT, user_id=TEXT, tags=[TEXT], metadata={TEXT: TEXT}, **fields)


def purge(cast, memory):
    ok(cast.admin.edit(memory, expires_at=from_now(hours=1)))
    with later(hours=2):
        jobs.enqueue_for_period(cast.tenant_id, "purge_expired", timedelta(hours=1))
        cast.run_jobs()


def erase(cast, memory):
    ok(cast.admin.erase(TEXT))
    cast.run_jobs()


MESSAGE = {"role": "user", "content": TEXT, "name": TEXT, "external_id": TEXT}
WRITES = {
    "memory.created": lambda c, m: c.admin.post("/memories/batch", memories=[{"content": TEXT}]),
    "memory.repeated": lambda c, m: remember(c),
    "memory.edited": lambda c, m: c.admin.edit(m, content=f"{TEXT} 2", metadata={f"{TEXT}2": 1}),
    "memory.moved": lambda c, m: c.admin.move(m, "shared"),
    "memory.deleted": lambda c, m: c.admin.forget(m),
    "memory.expired": purge,
    "messages.added": lambda c, m: c.admin.say(MESSAGE, session_id=TEXT, user_id=TEXT),
    "subject.created": lambda c, m: c.admin.post("/users", user_id=f"{TEXT}2"),
    "subject.members_changed": lambda c, m: c.admin.post("/user-groups", name=TEXT, members=[TEXT]),
    "subject.erasure_requested": lambda c, m: c.admin.erase(TEXT),
    "subject.erased": erase,
    "grant.set": lambda c, m: c.owner.post("/grants", agent="default"),
    "grant.revoked": lambda c, m: c.owner.delete("/grants/default"),
    "agent.created": lambda c, m: c.agent("new"),
    "group.joined": lambda c, m: c.agent("new", ["team"]),
    "key.created": lambda c, m: c.key("default", user_id=TEXT),
    "key.rotated": lambda c, m: keys.rotate_key(c.admin.key, actor=c.operator),
    "key.revoked": lambda c, m: keys.revoke_key(c.admin.key, actor=c.operator),
    "person.added": lambda c, m: people.add_person(f"{c.slug}@x.org", Role.OWNER, actor=c.operator),
}


@pytest.mark.parametrize("action", WRITES)
def test_a_write_leaves_a_row_with_no_text_of_the_user(cast, action):
    memory = remember(cast)
    before = len(cast.rows(AuditEntry, action=action))
    WRITES[action](cast, memory)
    assert len(cast.rows(AuditEntry, action=action)) == before + 1
    assert "tenants_auditentry" not in cast.tables_with(TEXT)


def test_reflection_and_its_routes_leave_rows_with_no_text_of_the_user(cast, parser):
    ids = reflect_on(cast, TEXT, user_id=TEXT)
    caller = cast.key("owner", capabilities=Capability.values)
    ok(caller.post(f"/conflicts/{ids['decided_id']}/undo", note=TEXT))
    ok(caller.post(f"/conflicts/{ids['conflict_id']}/resolve", outcome="merge", content=TEXT))
    ok(caller.post(f"/steps/{ids['step_id']}/undo"))
    ok(caller.post("/runs"))
    ok(caller.request("PUT", "/schedules/decay", {"every_minutes": 5}))
    assert {entry.action for entry in cast.rows(AuditEntry)} >= {
        *("conflict.raised", "conflict.noted", "conflict.resolved", "conflict.reopened"),
        *("memory.forgotten", "memory.confirmed", "memory.disputed", "memory.challenged"),
        *("feedback.given", "step.undone", "policy.changed", "schedule.set"),
        *("run.requested", "run.finished"),
    }
    # These outlive a memory's clearing.
    lasting = {"tenants_auditentry", "tenants_job", "reflection_step", "reflection_run"}
    assert lasting & cast.tables_with(TEXT) == set()


def test_a_row_says_who_did_it_and_with_which_key(cast):
    memory, actor = cast.owner.remember("Likes tea"), cast.owner.actor
    [entry] = cast.rows(AuditEntry, target_id=memory["id"])
    assert (entry.actor_kind, entry.actor_name) == ("agent", "owner")
    assert (entry.actor_id, entry.key_id) == (actor.id, actor.key_id)


def test_a_write_whose_audit_row_fails_is_not_stored(cast):
    def refuse_audit(execute, statement, *rest):
        if "tenants_auditentry" in statement:
            raise RuntimeError("The disk is full.")
        return execute(statement, *rest)

    before = cast.stored()
    with connection.execute_wrapper(refuse_audit):
        response = cast.admin.post("/memories", content="Likes tea")
    assert response.status_code == 500
    assert "disk" not in response.json()["detail"]
    assert cast.stored() == before
