from django.db import migrations

from tenants.policies import AllowCrossing, IsolateTenants

TABLES = [
    "agent",
    "agentgrant",
    "agentgroup",
    "apikey",
    "auditentry",
    "groupgrant",
    "idempotencyrecord",
    "job",
    "membership",
    "space",
    "subject",
    "usergroupmember",
]

# Before its tenant is known, a key's row is visible only to whoever presents its digest.
KEY_POLICY = """
    CREATE POLICY presented ON tenants_apikey FOR SELECT
    USING (digest = (SELECT current_setting('memorysite.key_digest', true)))
"""

# All that a request needs to know about its key, in one round trip: JSON, or a word of refusal.
# It runs with the caller's rights, under the same policies as any other statement.
AUTHENTICATE_KEY = """
CREATE FUNCTION authenticate_key(presented text, moment timestamptz) RETURNS text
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


class Migration(migrations.Migration):
    dependencies = [("tenants", "0001_initial")]

    operations = [
        *(IsolateTenants(f"tenants_{table}") for table in TABLES),
        IsolateTenants("tenants_tenant", "id = (SELECT current_tenant_id())"),
        # Django's own table of group members has no tenant column; the agent's row has.
        IsolateTenants(
            "tenants_user_groups",
            "(SELECT true FROM tenants_agent WHERE user_id = tenants_user_groups.user_id)",
        ),
        AllowCrossing("tenants_tenant", "tenants"),
        AllowCrossing("tenants_membership", "memberships"),
        AllowCrossing("tenants_job", "jobs"),
        migrations.RunSQL(KEY_POLICY, "DROP POLICY presented ON tenants_apikey"),
        migrations.RunSQL([AUTHENTICATE_KEY], "DROP FUNCTION authenticate_key"),
    ]
