import django.contrib.postgres.fields
from django.db import migrations, models

import tenants.clock


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0004_documents"),
        ("tenants", "0003_language_models"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="memory",
            name="disputed",
        ),
        migrations.AddField(
            model_name="memory",
            name="assess_at",
            field=models.DateTimeField(default=tenants.clock.now, null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="compared_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="confidence",
            field=models.FloatField(default=0.5),
        ),
        migrations.AddField(
            model_name="memory",
            name="deduplicated_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="disputed_in",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="outdated_by",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="recall",
            name="folded",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="recall",
            name="milliseconds",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="searchrow",
            name="consolidated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="searchrow",
            name="fading",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="searchrow",
            name="outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="searchrow",
            name="successor_key",
            field=models.BigIntegerField(default=0),
        ),
        # A generated column cannot be altered.
        migrations.RemoveField(model_name="searchrow", name="features"),
        migrations.AddField(
            model_name="searchrow",
            name="features",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Func(
                    output_field=models.BinaryField(),
                    template="uuid_send(memory_id) || int2send(part) || boolsend(kind = 'message') || int2send(role) || int4send(speaker) || int8send(session_key) || int4send(position) || timestamptz_send(occurred_at) || int4send(said_on) || float8send(importance) || int4send(words) || int4send(traits) || int4send(octet_length(terms) / 4) || int4send(event_from) || int4send(event_to) || int8send(origin_key) || boolsend(derived) || boolsend(has_triples) || int2send(fading) || boolsend(outdated) || int8send(successor_key) || boolsend(consolidated)",
                ),
                output_field=models.BinaryField(),
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("assess_at__isnull", False)),
                fields=["tenant", "assess_at"],
                name="memory_to_assess",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    ("compared_at", None), ("kind__in", ("fact", "event", "foresight", "evergreen"))
                ),
                fields=["tenant", "subject"],
                name="memory_to_compare",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(
                    ("deduplicated_at", None),
                    ("kind__in", ("fact", "event", "foresight", "evergreen")),
                ),
                fields=["tenant", "subject"],
                name="memory_to_deduplicate",
            ),
        ),
        migrations.AddIndex(
            model_name="recall",
            index=models.Index(
                condition=models.Q(("folded", False), ("learn", True)),
                fields=["tenant", "created_at"],
                name="recall_to_fold",
            ),
        ),
    ]
