"""Triggers that keep the counters of `tenants` in step with the tables of `memories`.

They hold for every way of writing, and add no round trip to any.
"""

from django.db import migrations

# `tenants.rls` turns this error into `MemoryQuotaPassed`.
REQUIRE_ROOM = """
CREATE FUNCTION require_room_for_memories(tenant uuid, counted bigint, to_come bigint)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    -- More transactions than write for one tenant at once.
    writers CONSTANT int := 100;
    quota bigint := (SELECT max_memories FROM tenants_tenant WHERE id = tenant);
    held bigint := (SELECT coalesce(sum(memories), 0) FROM tenants_memorycount WHERE tenant_id = tenant);
BEGIN
    -- Others' uncommitted writes are not in the sum. Only where they could matter, take turns.
    IF held + (counted + to_come) * writers > quota THEN
        PERFORM pg_advisory_xact_lock(hashtextextended('memory quota ' || tenant, 0));
        held := (SELECT coalesce(sum(memories), 0) FROM tenants_memorycount WHERE tenant_id = tenant);
        IF held + to_come > quota THEN
            RAISE 'memory quota' USING ERRCODE = 'MSQ01', DETAIL = quota;
        END IF;
    END IF;
END
$$
"""

# Python may know a zone that this server does not, and that must not fail a write.
DAY_OF = """
CREATE FUNCTION tenant_day(tenant uuid, moment timestamptz) RETURNS date LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT moment AT TIME ZONE time_zone FROM tenants_tenant WHERE id = tenant);
EXCEPTION WHEN invalid_parameter_value THEN
    RETURN moment AT TIME ZONE 'UTC';
END
$$
"""

# What the service derives is counted but never refused, so accepted text is always analysed.
ADDED = """
CREATE FUNCTION memories_added() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    batch record;
BEGIN
    FOR batch IN
        SELECT tenant_id, max(created_at) AS moment, count(*) AS written,
            count(*) FILTER (WHERE state <> 'cleared') AS held, bool_and(derived) AS derived
        FROM added GROUP BY tenant_id
    LOOP
        PERFORM count_memories(batch.tenant_id, batch.moment, batch.held);
        PERFORM count_use(
            batch.tenant_id, batch.moment, tenant_day(batch.tenant_id, batch.moment),
            0, 0, 0, batch.written
        );
        IF NOT batch.derived THEN
            PERFORM require_room_for_memories(batch.tenant_id, batch.held, 0);
        END IF;
    END LOOP;
    RETURN NULL;
END
$$;
CREATE TRIGGER counted_in AFTER INSERT ON memories_memory REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION memories_added()
"""

REMOVED = """
CREATE FUNCTION memories_removed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM count_memories(tenant_id, max(created_at), -count(*))
    FROM removed WHERE state <> 'cleared' GROUP BY tenant_id;
    RETURN NULL;
END
$$;
CREATE TRIGGER counted_out AFTER DELETE ON memories_memory REFERENCING OLD TABLE AS removed
FOR EACH STATEMENT EXECUTE FUNCTION memories_removed()
"""

# A memory whose text has been forgotten takes no room.
CLEARED = """
CREATE FUNCTION memory_cleared() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM count_memories(
        NEW.tenant_id, NEW.updated_at, CASE NEW.state WHEN 'cleared' THEN -1 ELSE 1 END
    );
    RETURN NULL;
END
$$;
CREATE TRIGGER counted_when_cleared AFTER UPDATE OF state ON memories_memory FOR EACH ROW
WHEN ((OLD.state = 'cleared') <> (NEW.state = 'cleared')) EXECUTE FUNCTION memory_cleared()
"""

# A document's chunks are not known until a job has read it, so it needs room for one.
UPLOADED = """
CREATE FUNCTION document_uploaded() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM require_room_for_memories(NEW.tenant_id, 0, 1);
    RETURN NEW;
END
$$;
CREATE TRIGGER needs_room BEFORE INSERT ON memories_upload
FOR EACH ROW EXECUTE FUNCTION document_uploaded()
"""

# Tenant by tenant, since the policies may hold for the migrating role too.
COUNT_EXISTING = """
DO $$
DECLARE
    tenant uuid;
BEGIN
    PERFORM set_config('memorysite.crossing', 'tenants', true);
    FOREACH tenant IN ARRAY ARRAY(SELECT id FROM tenants_tenant) LOOP
        PERFORM set_config('memorysite.tenant', tenant::text, true);
        DELETE FROM tenants_memorycount WHERE tenant_id = tenant;
        PERFORM count_memories(tenant, max(created_at), count(*))
        FROM memories_memory WHERE tenant_id = tenant AND state <> 'cleared' HAVING count(*) > 0;
    END LOOP;
END
$$
"""


class Migration(migrations.Migration):
    dependencies = [("memories", "0005_lifecycle"), ("tenants", "0005_service_functions")]

    operations = [
        migrations.RunSQL([REQUIRE_ROOM], "DROP FUNCTION require_room_for_memories"),
        migrations.RunSQL([DAY_OF], "DROP FUNCTION tenant_day"),
        migrations.RunSQL([ADDED], "DROP FUNCTION memories_added CASCADE"),
        migrations.RunSQL([REMOVED], "DROP FUNCTION memories_removed CASCADE"),
        migrations.RunSQL([CLEARED], "DROP FUNCTION memory_cleared CASCADE"),
        migrations.RunSQL([UPLOADED], "DROP FUNCTION document_uploaded CASCADE"),
        migrations.RunSQL([COUNT_EXISTING], migrations.RunSQL.noop),
    ]
