import django.contrib.postgres.fields
from django.db import migrations, models

import tenants.clock

# Its answer also says what the tenant redacts.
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
        'suspended', tenant.suspended_at IS NOT NULL, 'redacts', tenant.redacts,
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


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0011_projections"),
    ]

    operations = [
        migrations.CreateModel(
            name="TenantDeletion",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("requested_at", models.DateTimeField(default=tenants.clock.now)),
                ("requested_by", models.TextField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("deleted", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="apikey",
            name="secret_mark",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="tenant",
            name="audit_days",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="message_days",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="recall_days",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tenant",
            name="redacts",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), db_default=[], default=list, size=None
            ),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(models.F("tenant"), models.F("created_at"), name="audit_by_age"),
        ),
        migrations.RunSQL([AUTHENTICATE_KEY], migrations.RunSQL.noop),
    ]
