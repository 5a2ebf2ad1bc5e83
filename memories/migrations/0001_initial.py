import django.contrib.postgres.fields
import django.db.models.deletion
import pgvector.django.halfvec
from django.db import migrations, models

import tenants.clock
import tenants.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tenants", "0002_row_level_security"),
    ]

    operations = [
        migrations.CreateModel(
            name="Session",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=tenants.ids.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField(default=tenants.clock.now, editable=False)),
                ("name", models.TextField()),
                ("next_position", models.PositiveIntegerField(default=0)),
                (
                    "speakers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.space",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.subject",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Memory",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=tenants.ids.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField(default=tenants.clock.now, editable=False)),
                ("content", models.TextField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("message", "Message"),
                            ("fact", "Fact"),
                            ("event", "Event"),
                            ("episode", "Episode"),
                            ("foresight", "Foresight"),
                            ("evergreen", "Evergreen"),
                            ("chunk", "Chunk"),
                            ("summary", "Summary"),
                        ]
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("metadata", models.JSONField(default=dict)),
                ("importance", models.FloatField(default=0.5)),
                ("occurred_at", models.DateTimeField()),
                ("utc_offset", models.IntegerField(default=0)),
                ("expires_at", models.DateTimeField(null=True)),
                ("pinned", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("updated_at", models.DateTimeField()),
                ("fingerprint", models.TextField(null=True)),
                ("from_conversation", models.BooleanField(default=False)),
                ("position", models.PositiveIntegerField(null=True)),
                (
                    "role",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("user", "User"),
                            ("assistant", "Assistant"),
                            ("system", "System"),
                            ("tool", "Tool"),
                        ],
                    ),
                ),
                ("speaker", models.TextField(blank=True)),
                ("external_id", models.TextField(null=True)),
                ("extract", models.BooleanField(default=True)),
                ("event_start", models.DateTimeField(null=True)),
                ("event_end", models.DateTimeField(null=True)),
                ("valid_from", models.DateTimeField()),
                ("valid_to", models.DateTimeField(null=True)),
                ("disputed", models.BooleanField(default=False)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("active", "Active"),
                            ("dormant", "Dormant"),
                            ("decayed", "Decayed"),
                            ("cleared", "Cleared"),
                        ],
                        default="active",
                    ),
                ),
                (
                    "tier",
                    models.TextField(
                        choices=[
                            ("working", "Working"),
                            ("short_term", "Short Term"),
                            ("long_term", "Long Term"),
                        ],
                        default="working",
                    ),
                ),
                ("stability", models.FloatField(help_text="S of the forgetting curve, in days")),
                ("last_used_at", models.DateTimeField()),
                ("use_count", models.PositiveIntegerField(default=0)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.agent",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.space",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.subject",
                    ),
                ),
                (
                    "superseded_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memories",
                        to="memories.session",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "memories",
            },
        ),
        migrations.CreateModel(
            name="MemorySource",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=tenants.ids.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField(default=tenants.clock.now, editable=False)),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="source_links",
                        to="memories.memory",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="derived_links",
                        to="memories.memory",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("memory", "source"), name="source_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="MemoryVersion",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=tenants.ids.new_id,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField(default=tenants.clock.now, editable=False)),
                ("content", models.TextField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("message", "Message"),
                            ("fact", "Fact"),
                            ("event", "Event"),
                            ("episode", "Episode"),
                            ("foresight", "Foresight"),
                            ("evergreen", "Evergreen"),
                            ("chunk", "Chunk"),
                            ("summary", "Summary"),
                        ]
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("metadata", models.JSONField(default=dict)),
                ("importance", models.FloatField(default=0.5)),
                ("occurred_at", models.DateTimeField()),
                ("utc_offset", models.IntegerField(default=0)),
                ("expires_at", models.DateTimeField(null=True)),
                ("pinned", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("author", models.TextField()),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="memories.memory",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.space",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("memory", "version"), name="version_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="Recall",
            fields=[
                (
                    "id",
                    models.UUIDField(default=tenants.ids.new_id, primary_key=True, serialize=False),
                ),
                ("created_at", models.DateTimeField(default=tenants.clock.now)),
                ("query", models.TextField(blank=True)),
                (
                    "memory_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), size=None
                    ),
                ),
                (
                    "scores",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.FloatField(), size=None
                    ),
                ),
                ("learn", models.BooleanField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.agent",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.subject",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["tenant", "created_at"], name="recall_by_time")],
            },
        ),
        migrations.CreateModel(
            name="SearchRow",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "memory",
                        "part",
                        "model",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("session_key", models.BigIntegerField()),
                ("origin_key", models.BigIntegerField(default=0)),
                ("event_start", models.DateTimeField(null=True)),
                ("event_end", models.DateTimeField(null=True)),
                ("occurred_at", models.DateTimeField()),
                ("valid_from", models.DateTimeField()),
                ("valid_to", models.DateTimeField(null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("importance", models.FloatField()),
                ("said_on", models.IntegerField()),
                ("event_from", models.IntegerField(default=0)),
                ("event_to", models.IntegerField(default=0)),
                ("position", models.IntegerField()),
                ("speaker", models.IntegerField()),
                ("traits", models.IntegerField()),
                ("words", models.IntegerField()),
                ("part", models.SmallIntegerField()),
                ("role", models.SmallIntegerField()),
                ("from_conversation", models.BooleanField()),
                ("derived", models.BooleanField(default=False)),
                ("has_triples", models.BooleanField(default=False)),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("message", "Message"),
                            ("fact", "Fact"),
                            ("event", "Event"),
                            ("episode", "Episode"),
                            ("foresight", "Foresight"),
                            ("evergreen", "Evergreen"),
                            ("chunk", "Chunk"),
                            ("summary", "Summary"),
                        ]
                    ),
                ),
                ("model", models.TextField()),
                ("terms", models.BinaryField()),
                (
                    "features",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Func(
                            template="uuid_send(memory_id) || int2send(part) || boolsend(kind = 'message') || int2send(role) || int4send(speaker) || int8send(session_key) || int4send(position) || timestamptz_send(occurred_at) || int4send(said_on) || float8send(importance) || int4send(words) || int4send(traits) || int4send(octet_length(terms) / 4) || int4send(event_from) || int4send(event_to) || int8send(origin_key) || boolsend(derived) || boolsend(has_triples)",
                            output_field=models.BinaryField(),
                        ),
                        output_field=models.BinaryField(),
                    ),
                ),
                ("embedding", pgvector.django.halfvec.HalfVectorField(null=True)),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="search_rows",
                        to="memories.memory",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.space",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.subject",
                    ),
                ),
                (
                    "tenant",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["tenant", "subject", "from_conversation"], name="search_subject"
                    ),
                    models.Index(
                        condition=models.Q(("embedding", None)),
                        fields=["tenant"],
                        name="search_unembedded",
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(
                fields=("space", "subject", "name"), name="session_unique", nulls_distinct=False
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["subject", "tenant", "id"], name="memory_by_subject"),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("superseded_by__isnull", False)),
                fields=["superseded_by"],
                name="memory_superseded",
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("expires_at__isnull", False)),
                fields=["tenant", "expires_at"],
                name="memory_expiring",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                condition=models.Q(("fingerprint__isnull", False), ("valid_to", None)),
                fields=("fingerprint", "space", "subject"),
                name="memory_not_duplicate",
                nulls_distinct=False,
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                fields=("session", "position"), name="message_position_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.UniqueConstraint(
                condition=models.Q(("external_id__isnull", False)),
                fields=("session", "external_id"),
                name="message_external_id_unique",
            ),
        ),
        migrations.AddConstraint(
            model_name="memory",
            constraint=models.CheckConstraint(
                condition=models.Q(("importance__range", (0, 1)), ("stability__gt", 0)),
                name="memory_in_range",
            ),
        ),
    ]
