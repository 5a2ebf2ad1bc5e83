import pytest
from django.apps import apps

from memories.models import Memory, MemorySource, SearchRow
from tenants.models import Capability, ErasedBy, ErasedWith, NoEndUserData, Subject
from tests import commands
from tests.cast import Cast, at_once, later, ok, sql
from tests.compatibility.mem0_calls import Mem0
from tests.graph.viewer import Viewer, furnish
from tests.reflection.furnishing import leave_work_waiting, reflect_on
from tests.ways_in import echoing_model, leave_an_import, only_a_receiver, whole

MARKER = "zqxmarker"


def once(caller, path, key, **body):
    return ok(caller.request("POST", path, body, headers={"Idempotency-Key": key}))


def is_erased(model):
    return isinstance(getattr(model, "erasure", None), ErasedBy)


def leave_traces(cast, user, text):
    fact = once(cast.owner, "/memories", user, content=text, user_id=user, tags=[text])
    ok(cast.owner.edit(fact, content=f"{text} again", metadata={text: text}))
    message = {"role": "user", "content": text, "name": text, "external_id": text}
    [said] = cast.owner.say(message, session_id=text, user_id=user)["ids"]
    with cast.inside():
        MemorySource.objects.create(tenant_id=cast.tenant_id, memory_id=fact["id"], source_id=said)
    cast.stranger.remember(text, user_id=user, scope="shared")
    cast.owner.search(text, user_id=user)
    once(cast.owner, "/user-groups", f"{user} joins", name="club", members=[user])
    cast.key("owner", user_id=user, name=text)


def test_every_tenant_table_declares_how_a_user_is_erased_from_it(cast):
    models = {model._meta.db_table: model for model in apps.get_models()}
    undeclared = {
        table
        for table in cast.dump()
        if not isinstance(
            getattr(models.get(table), "erasure", None), ErasedBy | ErasedWith | NoEndUserData
        )
    }
    # Django makes this one, and it links agents to their groups.
    assert undeclared == {"tenants_user_groups"}


def test_no_table_that_points_to_a_users_data_claims_to_hold_none():
    pointing = [
        model
        for model in apps.get_models()
        if any(is_erased(field.related_model) for field in model._meta.concrete_fields)
    ]
    assert Memory in pointing
    assert [model for model in pointing if not is_erased(model)] == []


def test_erasure_removes_every_trace_of_a_user_and_nothing_else(cast):
    leave_traces(cast, "bob", "Likes tea")
    cast.owner.remember("The shop sells tea")
    namesake = Cast()
    namesake.admin.remember(MARKER, user_id=MARKER)
    for days in (1, 2):  # some jobs put others off until later
        with later(days=days):
            cast.run_jobs()
    before, elsewhere = cast.stored(), namesake.stored()
    leave_traces(cast, MARKER, MARKER)
    cast.admin.search(MARKER, all_users=True)
    for batch in range(5):
        notes = [{"content": f"{MARKER} {batch} {n}", "user_id": MARKER} for n in range(500)]
        ok(cast.owner.post("/memories/batch", memories=notes))
    [subject] = cast.rows(Subject, name=MARKER)
    assert len(cast.tables_with(MARKER)) >= 7

    job_id = ok(cast.admin.erase(MARKER))["job_id"]
    cast.run_jobs()

    job = ok(cast.admin.get(f"/jobs/{job_id}"))
    assert (job["status"], job["result"]["deleted"]["memories"]) == ("succeeded", 2503)
    assert cast.tables_with(MARKER) == set()
    assert cast.tables_with(str(subject.id)) == {"tenants_auditentry", "tenants_job"}
    after = cast.stored()
    assert [table for table in before if set(before[table] or ()) - set(after[table] or ())] == []
    assert after["memories_searchrow"] == before["memories_searchrow"]
    assert namesake.stored() == elsewhere


def test_erasure_empties_every_table_of_reflection_and_the_graph_of_that_user_alone(cast, parser):
    def erased_tables():
        tables = {model._meta.db_table for model in apps.get_models() if is_erased(model)}
        rows = cast.dump()
        return {t: rows[t] for t in tables if t.startswith(("reflection_", "graph_"))}

    def row_ids(rows):
        return {row.partition(",")[0] for row in rows}

    found, after_each = {}, {}
    for user in ("bob", MARKER):
        found[user] = reflect_on(cast, user, user_id=user)
        furnish(Viewer(cast, cast.owner, user_id=user), user)
        with later(days=1):
            cast.run_jobs()
        after_each[user] = erased_tables()
    for ids in found.values():
        leave_work_waiting(cast, ids)
    before = erased_tables()
    theirs = [str(memory.id) for memory in cast.rows(Memory, subject__name=MARKER)]
    notes = {"reflection_conflict", "reflection_conflictentry", "reflection_feedback"}
    assert notes <= cast.tables_with(MARKER)
    assert MARKER in ok(cast.owner.read({"id": found[MARKER]["summary_id"]}))["content"]

    ok(cast.admin.erase(MARKER))
    cast.run_jobs()

    assert cast.tables_with(MARKER) == set()
    for table, rows in erased_tables().items():
        assert set() < set(rows) < set(before[table]), table
        assert row_ids(after_each["bob"][table]) & row_ids(before[table]) <= row_ids(rows), table
        assert [row for row in rows if any(each in row for each in theirs)] == [], table


def test_erasure_takes_what_each_way_in_has_left_of_that_user_alone(cast):
    with only_a_receiver() as receiver, echoing_model() as model:
        model.serve_chat_to(cast)
        keeper = cast.key(cast.owner.actor.name, capabilities=["read", "admin"])
        hook = ok(keeper.post("/webhooks", url=receiver.url))
        for user in ("bob", MARKER):
            leave_an_import(cast, f"read of {user}", user_id=user)
            asked = [{"role": "user", "content": user}]
            once(cast.owner, "/chat/completions", f"chat {len(user)}", user=user, messages=asked)
            Mem0(cast.owner).add(user, user_id=user, run_id=user, agent_id=user)
            assert user in whole(cast.owner.get("/export", user_id=user)).text
        cast.run_jobs()
        log = f"/webhooks/{hook['id']}/deliveries"
        latest = next(each for each in ok(keeper.get(log))["results"] if MARKER in str(each))
        once(keeper, f"{log}/{latest['id']}/redeliver", "again")
        leave_an_import(cast, f"tried on {MARKER}", user_id=MARKER, dry_run=True)
        for user in ("bob", MARKER):
            leave_an_import(cast, f"waiting for {user}", user_id=user)
        [subject] = cast.rows(Subject, name=MARKER)
        assert {"tenants_delivery", "transfer_import"} <= cast.tables_with(str(subject.id))
        assert cast.tables_with(MARKER.encode().hex()) == {"transfer_importpiece"}
        receiver.received.clear()

        ok(cast.admin.erase(MARKER))
        assert MARKER not in keeper.get(log).text + keeper.get("/imports").text
        assert MARKER not in whole(keeper.get("/export")).text
        assert cast.tables_with(MARKER.encode().hex()) == set()
        assert cast.tables_with(b"waiting for bob".hex()) == {"transfer_importpiece"}
        cast.run_jobs()

    assert cast.tables_with(MARKER) == set()
    assert cast.tables_with(str(subject.id)) == {"tenants_auditentry", "tenants_job"}
    assert {each.payload["data"]["user_id"] for each in receiver.received} == {"bob"}
    assert [each["imported"] for each in ok(keeper.get("/imports"))["results"]] == [1, 1]


@pytest.mark.parametrize("is_pinned", [True, False])
def test_a_note_on_common_knowledge_goes_with_the_user_who_was_searched_for(cast, is_pinned):
    memory = cast.owner.remember("The shop opens at nine", scope="shared")
    ok(cast.owner.post("/users", user_id="ann"))
    theirs = cast.key("owner", user_id="ann") if is_pinned else cast.owner
    found = ok(theirs.post("/search", query="When does the shop open?", user_id="ann"))
    ok(theirs.post("/feedback", recall_id=found["recall_id"], verdict="wrong", note=MARKER))
    ok(cast.owner.post(f"/memories/{memory['id']}/dispute", note="It opens at ten"))
    assert cast.tables_with(MARKER) == {"reflection_conflictentry", "reflection_feedback"}
    ok(cast.admin.erase("ann"))
    cast.run_jobs()
    assert cast.tables_with(MARKER) == set()
    assert cast.tables_with("It opens at ten") == {"reflection_conflictentry"}


def test_a_user_is_hidden_before_the_job_runs(cast):
    admin = cast.admin
    memory = once(admin, "/memories", "k", content="Likes tea", user_id="ann")
    admin.say("I like tea", user_id="ann")
    ok(admin.post("/user-groups", name="club", members=["ann"]))
    pinned = cast.key("default", user_id="ann")
    ok(admin.erase("ann"))
    assert len(cast.rows(Memory)) == 2
    assert admin.recall("tea", user_id="ann") == admin.recall("tea", all_users=True) == []
    assert admin.recall("tea") == admin.listed() == admin.listed(user_id="ann") == []
    for path in (f"/memories/{memory['id']}", f"/memories/{memory['id']}/history", "/users/ann"):
        assert admin.get(path).status_code == 404
    assert admin.edit(memory, pinned=True).status_code == 404
    assert ok(admin.get("/sessions", user_id="ann"))["results"] == []
    assert ok(admin.get("/users"))["results"] == []
    assert ok(admin.get("/user-groups/club"))["members"] == []
    assert pinned.get("/memories").status_code == 401


def test_what_reflection_holds_of_a_user_is_hidden_before_the_job_runs(cast, parser):
    ids = reflect_on(cast, MARKER, user_id="ann")
    caller = cast.key("owner", capabilities=Capability.values)
    ok(caller.erase("ann"))
    assert ok(caller.get("/conflicts", all_users="true"))["results"] == []
    assert ok(caller.get("/policy/forecast"))["active"] == 0
    responses = [
        caller.get(f"/conflicts/{ids['conflict_id']}"),
        caller.post(f"/conflicts/{ids['decided_id']}/undo"),
        caller.post(f"/steps/{ids['step_id']}/undo"),
        caller.post("/feedback", recall_id=ids["recall_id"], verdict="wrong"),
        caller.post(f"/memories/{ids['team_memory_id']}/dispute"),
        *(
            caller.get(f"/memories/{ids['memory_id']}/{part}")
            for part in ("curve", "steps", "associations", "votes")
        ),
    ]
    assert [response.status_code for response in responses] == [404] * 9


def test_a_name_that_is_used_again_starts_afresh(cast):
    old = once(cast.admin, "/memories", "k", content="Likes tea", user_id="ann")
    ok(cast.admin.erase("ann"))
    new = once(cast.admin, "/memories", "k", content="Likes tea", user_id="ann")
    cast.run_jobs()
    assert new["id"] != old["id"]
    assert [found["id"] for found in cast.admin.search("tea", user_id="ann")] == [new["id"]]


def test_erasing_a_user_group_spares_its_members(cast):
    admin = cast.admin
    once(admin, "/user-groups", "1", name=MARKER, members=["ann"])
    assert once(admin, "/users", "2", user_id="ann")["user_groups"] == [MARKER]
    admin.remember(f"{MARKER} drinks tea", user_group=MARKER)
    admin.remember("Likes tea", user_id="ann")
    ok(admin.delete(f"/user-groups/{MARKER}"))
    assert admin.recall("tea", user_id="ann") == ["Likes tea"]
    cast.run_jobs()
    assert cast.tables_with(MARKER) == set()
    assert admin.listed(user_id="ann") == ["Likes tea"]


def test_writes_that_race_an_erasure_leave_no_orphans(cast):
    cast.admin.remember("First note", user_id="ann")

    def act(number):
        if number == 0:
            ok(cast.admin.erase("ann"))
            return cast.run_jobs()
        for turn in range(4):
            response = cast.admin.post("/memories", content=f"Note {number} {turn}", user_id="ann")
            assert response.status_code in (201, 409)
        return None

    at_once(5, act)
    visible = cast.admin.listed(user_id="ann")
    assert "First note" not in visible
    assert len(cast.rows(Memory)) == len(cast.rows(SearchRow)) == len(visible)
    with cast.inside():
        assert sql("SELECT count(*) FROM tenants_subject WHERE name IS NULL") == [(0,)]


def test_the_command_erases_with_no_worker_even_in_a_suspended_tenant(cast):
    leave_traces(cast, MARKER, MARKER)
    commands.run("suspendtenant", cast.slug)
    receipt = commands.run("eraseuser", cast.slug, MARKER)
    assert (receipt["finished"], receipt["deleted"]["memories"]) == (True, 3)
    assert (receipt["deleted"]["api_keys"], receipt["deleted"]["idempotency_records"]) == (1, 2)
    assert cast.tables_with(MARKER) == set()
    assert "1 subjects" in commands.printed("eraseuser", cast.slug, "club", "--user-group")


def test_deleting_a_message_takes_all_that_was_derived_from_it(cast, parser):
    ann = {"user_id": "ann"}
    [_, said] = cast.owner.say("I live in Leeds.", "I moved to Zqton. I work at Zqcorp.", **ann)[
        "ids"
    ]
    for days in (0, 1):
        with later(days=days):
            cast.owner.search("Where do I work?", **ann)
            cast.run_jobs()
            commands.run("reflect", cast.slug)
    assert {"memories_memory", "graph_name"} <= cast.tables_with("Zq")

    ok(cast.owner.forget({"id": said}))
    with later(days=2):
        cast.run_jobs()
    assert cast.tables_with("Zq") == cast.tables_with("zq") == set()
    assert "Leeds" in cast.owner.get("/profile", **ann).text
