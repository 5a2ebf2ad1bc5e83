from importlib import import_module

from django.db import migrations

from tenants.policies import IsolateTenants

TABLES = ["dailycount", "invitation", "memorycount", "ratewindow"]

# As before, with the tenant's suspension and quotas.
AUTHENTICATE_KEY = """
CREATE OR REPLACE FUNCTION authenticate_key(presented text, moment timestamptz) RETURNS text
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    entered text := current_setting('memorysite.tenant', true);
    key record;
    answer text;
BEGIN
    PERFORM set_config('memorysite.key_digest', presented, true);
    SELECT * INTO key FROM tenants_apikey WHERE digest = presented;
    PERFORM set_config('memorysite.key_digest', '', true);
    IF key.id IS NULL THEN
        RETURN 'unknown';
    ELSIF key.revoked_at IS NOT NULL THEN
        RETURN 'revoked';
    ELSIF key.expires_at <= moment THEN
        RETURN 'expired';
    END IF;

    PERFORM set_config('memorysite.tenant', key.tenant_id::text, true);
    SELECT json_build_object(
        'tenant_id', tenant.id, 'slug', tenant.slug,
        'time_zone', tenant.time_zone, 'embedder', tenant.embedder,
        'suspended', tenant.suspended_at IS NOT NULL,
        'quotas', json_build_object(
            'memories', tenant.max_memories,
            'requests_per_minute', tenant.max_requests_per_minute,
            'model_tokens', tenant.max_model_tokens
        ),
        'agent_id', agent.id, 'agent', agent.name,
        'key_id', key.id, 'capabilities', key.capabilities,
        'pin_id', key.pinned_user_id,
        'pin', (SELECT name FROM tenants_subject WHERE id = key.pinned_user_id),
        'spaces', (
            SELECT json_agg(reach) FROM (
                SELECT space.*, held.codenames
                FROM (
                    SELECT content_object_id AS space_id, array_agg(
                        (SELECT codename FROM auth_permission WHERE id = permission_id)
                    ) AS codenames
                    FROM (
                        SELECT content_object_id, permission_id FROM tenants_agentgrant
                        WHERE user_id = agent.user_id
                        UNION ALL
                        SELECT content_object_id, permission_id FROM tenants_groupgrant
                        WHERE group_id = ANY(ARRAY(
                            SELECT group_id FROM tenants_user_groups WHERE user_id = agent.user_id
                        ))
                    ) AS grants
                    GROUP BY content_object_id
                ) AS held, LATERAL (
                    SELECT id, scope, agent_id,
                        (SELECT name FROM tenants_agentgroup WHERE id = group_id) AS group_name
                    FROM tenants_space WHERE id = held.space_id OFFSET 0
                ) AS space
            ) AS reach
        )
    ) INTO answer
    FROM tenants_agent AS agent, tenants_tenant AS tenant
    WHERE agent.id = key.agent_id AND agent.is_active AND tenant.id = key.tenant_id;

    -- At most one write a minute, which waits neither for a lock nor for the disk.
    IF answer IS NOT NULL AND coalesce(key.last_used_at < moment - interval '1 minute', true) THEN
        IF coalesce(entered, '') = '' THEN
            PERFORM set_config('synchronous_commit', 'off', true);
        END IF;
        UPDATE tenants_apikey SET last_used_at = moment WHERE id = (
            SELECT id FROM tenants_apikey WHERE id = key.id FOR NO KEY UPDATE SKIP LOCKED
        );
    END IF;
    PERFORM set_config('memorysite.tenant', coalesce(entered, ''), true);
    RETURN coalesce(answer, 'inactive');
END
$$
"""

EARLIER_AUTHENTICATE_KEY = import_module(
    "tenants.migrations.0002_row_level_security"
).AUTHENTICATE_KEY.replace("CREATE FUNCTION", "CREATE OR REPLACE FUNCTION")

COUNT_USE = """
CREATE FUNCTION count_use(
    tenant uuid, moment timestamptz, on_day date,
    more_requests bigint, more_searches bigint, more_throttled bigint, more_written bigint
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE tenants_dailycount
    SET requests = requests + more_requests, searches = searches + more_searches,
        throttled = throttled + more_throttled, memories_written = memories_written + more_written
    WHERE id = (
        SELECT id FROM tenants_dailycount WHERE tenant_id = tenant AND day = on_day
        LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    );
    IF NOT FOUND THEN
        INSERT INTO tenants_dailycount
            (id, tenant_id, created_at, day, requests, searches, throttled, memories_written)
        VALUES (
            gen_random_uuid(), tenant, moment, on_day,
            more_requests, more_searches, more_throttled, more_written
        );
    END IF;
END
$$
"""

COUNT_MEMORIES = """
CREATE FUNCTION count_memories(tenant uuid, moment timestamptz, change bigint)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    UPDATE tenants_memorycount SET memories = memories + change WHERE id = (
        SELECT id FROM tenants_memorycount WHERE tenant_id = tenant
        LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
    );
    IF NOT FOUND THEN
        INSERT INTO tenants_memorycount (id, tenant_id, created_at, memories)
        VALUES (gen_random_uuid(), tenant, moment, change);
    END IF;
END
$$
"""


class Migration(migrations.Migration):
    dependencies = [("tenants", "0004_service")]

    operations = [
        *(IsolateTenants(f"tenants_{table}") for table in TABLES),
        migrations.RunSQL([AUTHENTICATE_KEY], [EARLIER_AUTHENTICATE_KEY]),
        migrations.RunSQL([COUNT_USE], "DROP FUNCTION count_use"),
        migrations.RunSQL([COUNT_MEMORIES], "DROP FUNCTION count_memories"),
    ]
