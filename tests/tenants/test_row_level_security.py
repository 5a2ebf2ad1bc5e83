import uuid

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connections, transaction

from memories.models import Memory, MemorySource
from tenants import jobs
from tenants.actions import invitations, people
from tenants.actions.language_models import Call, record_call, set_model
from tenants.model_choice import ModelChoice
from tenants.models import ProjectionChange, Role
from tenants.rls import (
    Crossing,
    across_tenants,
    require_ordinary_role,
    tenant_rows,
    tenant_transaction,
)
from tests.cast import Cast, at_once, ok, sql
from tests.graph.viewer import Viewer, furnish
from tests.reflection.furnishing import leave_work_waiting, reflect_on
from tests.shelving import shelve_all
from tests.ways_in import leave_a_delivery, leave_an_import, only_a_receiver

BEAT = "Beat's schedule, which serves all tenants"
UNUSED = "made by a library, and never written"
BEFORE_A_TENANT = "attempts are counted before a tenant is known"
OPEN_TABLES = {
    "auth_group": "named by id alone; the name and the members are in isolated tables",
    "auth_group_permissions": UNUSED,
    "auth_permission": "the same for all tenants",
    "axes_accessattempt": BEFORE_A_TENANT,
    "axes_accessattemptexpiration": UNUSED,
    "axes_accessfailurelog": UNUSED,
    "axes_accesslog": UNUSED,
    "django_admin_log": UNUSED,
    "django_celery_beat_clockedschedule": BEAT,
    "django_celery_beat_crontabschedule": BEAT,
    "django_celery_beat_intervalschedule": BEAT,
    "django_celery_beat_periodictask": BEAT,
    "django_celery_beat_periodictasks": BEAT,
    "django_celery_beat_solarschedule": BEAT,
    "django_content_type": "the same for all tenants",
    "django_migrations": "the same for all tenants",
    "django_session": "read at sign-in, before a tenant is known",
    "guardian_groupobjectpermission": UNUSED,
    "guardian_userobjectpermission": UNUSED,
    "tenants_metrictotal": "counts for the whole installation, by route and by kind of job",
    "tenants_projection": "one row for each copy in an outside store, of all tenants",
    "tenants_tenantdeletion": "counts and an id, which must outlive their tenant",
    "tenants_throttle": BEFORE_A_TENANT,
    "tenants_tokenlogin": "a login to /api/, which may serve several tenants",
    "tenants_user": "one login may serve several tenants",
    "tenants_user_user_permissions": UNUSED,
}
COUNT = "SELECT count(*) FROM memories_memory WHERE content = 'Likes green tea'"


def unprotected_tables(alias="default"):
    with connections[alias].cursor() as cursor:
        cursor.execute("""
            SELECT relname FROM pg_class
            WHERE relkind IN ('r', 'p', 'm') AND relnamespace = current_schema()::regnamespace
            AND NOT (relrowsecurity AND relforcerowsecurity
                AND EXISTS (SELECT FROM pg_policy WHERE polrelid = pg_class.oid))
        """)
        return {name for (name,) in cursor.fetchall()}


def furnished(receiver):
    """A tenant with a row in every table."""
    cast = Cast()
    leave_work_waiting(cast, reflect_on(cast, "tea", user_id="bob"))
    body = {"content": "Likes tea", "user_id": "ann"}
    fact = ok(cast.owner.request("POST", "/memories", body, headers={"Idempotency-Key": "k"}))
    ok(cast.owner.edit(fact, content="Likes green tea"))
    [said] = cast.owner.say("I like tea", user_id="ann")["ids"]
    ok(cast.owner.post("/user-groups", name="family", members=["ann"]))
    ok(cast.owner.post("/documents", name="menu", content="We serve tea.", user_id="ann"))
    cast.owner.search("tea", user_id="ann")
    furnish(Viewer(cast, cast.owner, user_id="ann"), "tea")
    leave_a_delivery(cast, receiver.url, "tea", user_id="ann")
    leave_an_import(cast, "tea", user_id="ann")
    shelve_all(cast)
    people.add_person(f"{cast.slug}@example.com", Role.VIEWER, actor=cast.operator)
    invitations.invite(f"new.{cast.slug}@example.com", Role.VIEWER, actor=cast.operator)
    set_model(ModelChoice("openai/unused", base_url="http://127.0.0.1:9/v1"), actor=cast.operator)
    record_call(Call("openai/unused", "extraction", False, 1, 1, None), actor=cast.operator)
    with cast.inside():
        MemorySource.objects.create(tenant_id=cast.tenant_id, memory_id=fact["id"], source_id=said)
        jobs.enqueue(cast.operator, "housekeeping")
        ProjectionChange.objects.create(tenant_id=cast.tenant_id, projection=said, key=said)
    return cast


@pytest.fixture(scope="module")
def pair(database, parser):
    with only_a_receiver() as receiver:
        yield furnished(receiver), furnished(receiver)


def test_every_table_is_isolated_or_listed_with_a_reason(database):
    assert unprotected_tables() == set(OPEN_TABLES)


@pytest.mark.parametrize("omitted", ["enable", "force", "policy", None])
def test_the_check_notices_a_new_table_that_lacks_any_part(database, omitted):
    steps = {
        "enable": "ALTER TABLE newcomer ENABLE ROW LEVEL SECURITY",
        "force": "ALTER TABLE newcomer FORCE ROW LEVEL SECURITY",
        "policy": "CREATE POLICY own ON newcomer USING (tenant_id = current_tenant_id())",
    }
    with transaction.atomic("owner"), connections["owner"].cursor() as cursor:
        cursor.execute("CREATE TABLE newcomer (tenant_id uuid)")
        for name in steps:
            if name != omitted:
                cursor.execute(steps[name])
        noticed = unprotected_tables("owner") - set(OPEN_TABLES)
        transaction.set_rollback(True, "owner")
    assert noticed == ({"newcomer"} if omitted else set())


def test_tables_listed_as_unused_stay_empty(pair):
    unused = [table for table, reason in OPEN_TABLES.items() if reason == UNUSED]
    assert [table for table in unused if sql(f"SELECT FROM {table} LIMIT 1")] == []


def test_two_tenants_see_no_row_in_common(pair):
    ours, theirs = (cast.dump() for cast in pair)
    assert [table for table, rows in ours.items() if not rows] == []
    assert [table for table, rows in ours.items() if set(rows) & set(theirs[table])] == []


def test_outside_a_tenant_every_table_looks_empty(pair):
    assert {sql(f"SELECT count(*) FROM {table}")[0] for table in pair[0].dump()} == {(0,)}


def test_raw_sql_deletes_nothing_of_another_tenant(pair):
    tables = pair[0].dump()
    with tenant_transaction(uuid.uuid4()):
        deleted = {sql(f"DELETE FROM {table}") for table in tables}
        transaction.set_rollback(True)
    assert deleted == {0}


def test_raw_sql_cannot_insert_into_another_tenant(pair):
    ours, theirs = pair
    for table in theirs.dump():
        [(columns,)] = sql(
            "SELECT string_agg(quote_ident(attname), ',') FROM pg_attribute"
            " WHERE attrelid = %s::regclass AND attnum > 0 AND attgenerated = ''"
            " AND NOT attisdropped",
            table,
        )
        with theirs.inside():
            [(row,)] = sql(f"SELECT t::text FROM {table} AS t LIMIT 1")
        insert = f"INSERT INTO {table} ({columns}) SELECT {columns} FROM (SELECT (%s::{table}).*) t"
        with pytest.raises(DatabaseError, match="row-level security"), ours.inside():
            sql(insert, row)


def test_raw_sql_cannot_hand_a_row_to_another_tenant(pair):
    ours, theirs = pair
    with pytest.raises(DatabaseError, match="row-level security"), ours.inside():
        sql("UPDATE memories_memory SET tenant_id = %s", theirs.tenant_id)


@pytest.mark.parametrize(
    "statement",
    ["TRUNCATE memories_recall", "ALTER TABLE memories_recall DISABLE ROW LEVEL SECURITY"],
)
def test_the_application_role_cannot_go_round_the_policies(database, statement):
    with transaction.atomic():
        with pytest.raises(DatabaseError, match=r"permission denied|must be owner"):
            sql(statement)
        transaction.set_rollback(True)


def test_the_tenant_ends_with_its_transaction(pair):
    with pair[0].inside():
        assert sql(COUNT) == [(1,)]
    assert sql(COUNT) == [(0,)]


def test_the_tenant_ends_with_a_failed_transaction(pair):
    with pytest.raises(DatabaseError), pair[0].inside():
        sql("SELECT 1 / 0")
    assert sql(COUNT) == [(0,)]


def test_the_tenant_ends_with_its_block_inside_a_longer_transaction(pair):
    with transaction.atomic():
        with pair[0].inside():
            assert sql(COUNT) == [(1,)]
        assert sql(COUNT) == [(0,)]


def test_the_tenant_ends_with_a_single_statement(pair):
    assert tenant_rows(pair[0].tenant_id, COUNT, []) == [(1,)]
    assert sql(COUNT) == [(0,)]
    assert sql("SHOW synchronous_commit") == [("on",)]


def test_looking_up_a_key_neither_enters_its_tenant_nor_leaves_ours(pair):
    ours, theirs = pair
    with ours.inside():
        assert theirs.admin.actor.tenant.id == theirs.tenant_id
        assert sql("SELECT DISTINCT tenant_id FROM tenants_apikey") == [(ours.tenant_id,)]


def test_a_transaction_cannot_change_tenant(pair):
    with pair[0].inside(), pytest.raises(RuntimeError, match="one tenant"), pair[1].inside():
        pass


@pytest.mark.parametrize(
    ("crossing", "opened"),
    [
        (Crossing.TENANTS, "tenants_tenant"),
        (Crossing.MEMBERSHIPS, "tenants_membership"),
        (Crossing.JOBS, "tenants_job"),
        (Crossing.PROJECTION_CHANGES, "tenants_projectionchange"),
    ],
)
def test_a_crossing_opens_one_table_and_only_to_reading(pair, crossing, opened):
    tables = pair[0].dump()
    with transaction.atomic():
        with across_tenants(crossing):
            assert [table for table in tables if sql(f"SELECT 1 FROM {table} LIMIT 1")] == [opened]
            assert sql(f"DELETE FROM {opened}") == 0
        assert sql(f"SELECT 1 FROM {opened}") == []


def test_tenants_interleaved_on_the_same_threads_never_cross(database):
    casts = [Cast() for _ in range(3)]

    def work(thread):
        for turn in range(6):
            cast = casts[(thread + turn) % 3]
            cast.admin.remember(f"{cast.slug} note {thread} {turn}", user_id="ann")
            seen = cast.admin.recall("note", user_id="ann") + cast.admin.listed(user_id="ann")
            assert {text.split()[0] for text in seen} == {cast.slug}

    at_once(4, work)
    assert [len(cast.rows(Memory)) for cast in casts] == [8, 8, 8]


def test_only_a_role_that_obeys_policies_may_serve(database):
    require_ordinary_role()
    ordinary = connections["default"]
    connections["default"] = connections["owner"]
    try:
        with pytest.raises(ImproperlyConfigured, match="bypasses row-level security"):
            require_ordinary_role()
    finally:
        connections["default"] = ordinary


def test_a_callback_after_the_commit_can_enter_the_tenant(cast):
    cast.admin.remember("Likes tea")
    seen = []
    with cast.inside():
        transaction.on_commit(lambda: seen.append(cast.tables_with("Likes tea")))
    assert seen == [{"memories_memory"}]
