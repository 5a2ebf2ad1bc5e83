import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models

import tenants.clock
import tenants.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("memories", "0005_lifecycle"),
        ("tenants", "0005_service_functions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AwaitedVector",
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Conflict",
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
                    "kind",
                    models.TextField(
                        choices=[
                            ("contradiction", "Contradiction"),
                            ("supersession", "Supersession"),
                            ("dispute", "Dispute"),
                            ("wrong", "Reported wrong"),
                        ]
                    ),
                ),
                ("rule", models.TextField(blank=True)),
                ("reason", models.TextField()),
                (
                    "suggested",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("keep_earlier", "Keep Earlier"),
                            ("keep_later", "Keep Later"),
                            ("keep_both", "Keep Both"),
                            ("merge", "Merge"),
                            ("set_dates", "Set Dates"),
                            ("keep", "Keep"),
                            ("retire", "Retire"),
                            ("correct", "Correct"),
                            ("overtaken", "Overtaken"),
                        ],
                    ),
                ),
                (
                    "status",
                    models.TextField(
                        choices=[("open", "Open"), ("resolved", "Resolved")], default="open"
                    ),
                ),
                ("awaits_look", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("keep_earlier", "Keep Earlier"),
                            ("keep_later", "Keep Later"),
                            ("keep_both", "Keep Both"),
                            ("merge", "Merge"),
                            ("set_dates", "Set Dates"),
                            ("keep", "Keep"),
                            ("retire", "Retire"),
                            ("correct", "Correct"),
                            ("overtaken", "Overtaken"),
                        ],
                    ),
                ),
                ("decided_by", models.TextField(blank=True)),
                ("decided_at", models.DateTimeField(null=True)),
                ("note", models.TextField(blank=True)),
                ("changes", models.JSONField(default=dict)),
                (
                    "assignee",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "earlier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "earlier_space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tenants.space",
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "later_space",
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
                    "tenant",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.tenant",
                    ),
                ),
                (
                    "written",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ConflictEntry",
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
                    "kind",
                    models.TextField(
                        choices=[
                            ("dispute", "Dispute"),
                            ("wrong", "Reported wrong"),
                            ("note", "Note"),
                            ("decided", "Decided"),
                            ("undone", "Undone"),
                        ]
                    ),
                ),
                ("author", models.TextField()),
                ("author_id", models.UUIDField(null=True)),
                (
                    "outcome",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("keep_earlier", "Keep Earlier"),
                            ("keep_later", "Keep Later"),
                            ("keep_both", "Keep Both"),
                            ("merge", "Merge"),
                            ("set_dates", "Set Dates"),
                            ("keep", "Keep"),
                            ("retire", "Retire"),
                            ("correct", "Correct"),
                            ("overtaken", "Overtaken"),
                        ],
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "conflict",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="reflection.conflict",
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
            options={
                "verbose_name_plural": "conflict entries",
            },
        ),
        migrations.CreateModel(
            name="Consolidation",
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
                    "source_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), size=None
                    ),
                ),
                ("signature", models.TextField(blank=True)),
                ("accepted", models.BooleanField()),
                ("reason", models.TextField()),
                (
                    "ending",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("replaced", "Replaced"),
                            ("undone", "Undone"),
                            ("deleted", "Deleted"),
                            ("source_changed", "Source Changed"),
                        ],
                    ),
                ),
                (
                    "writer",
                    models.TextField(choices=[("model", "Model"), ("extractive", "Extractive")]),
                ),
                ("rpr", models.FloatField(null=True)),
                ("irs", models.FloatField()),
                ("ter", models.FloatField()),
                ("source_tokens", models.PositiveIntegerField()),
                ("summary_tokens", models.PositiveIntegerField()),
                (
                    "space",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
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
                    "summary",
                    models.OneToOneField(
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Feedback",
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
                    "verdict",
                    models.TextField(
                        choices=[
                            ("helpful", "Helpful"),
                            ("unhelpful", "Unhelpful"),
                            ("wrong", "Wrong"),
                        ]
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "recall",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.recall",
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
                "verbose_name_plural": "feedback",
            },
        ),
        migrations.CreateModel(
            name="Lesson",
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
                ("credits", models.JSONField(default=dict)),
                (
                    "paired",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                (
                    "recall",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.recall",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="NearDuplicate",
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
                    "apart",
                    models.TextField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("undone", "Undone"),
                            ("disputed", "Disputed"),
                            ("metadata", "Metadata"),
                            ("tags", "Tags"),
                            ("kind", "Kind"),
                            ("expiry", "Expiry"),
                            ("sources", "Sources"),
                        ],
                        default="waiting",
                    ),
                ),
                ("versions", models.PositiveIntegerField(default=0)),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
        ),
        migrations.CreateModel(
            name="Policy",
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
                ("decay", models.BooleanField(default=True)),
                ("clearing", models.BooleanField(default=True)),
                ("learning", models.BooleanField(default=True)),
                ("consolidation", models.BooleanField(default=True)),
                ("dormant_below", models.FloatField(default=0.3)),
                ("decayed_below", models.FloatField(default=0.1)),
                ("cleared_below", models.FloatField(default=0.05)),
                ("min_active_days", models.PositiveIntegerField(default=7)),
                ("min_kept_days", models.PositiveIntegerField(default=365)),
                ("long_term_days", models.PositiveIntegerField(default=450)),
                ("applied_up_to", models.UUIDField(editable=False, null=True)),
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
                "verbose_name_plural": "policies",
            },
        ),
        migrations.CreateModel(
            name="Question",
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
                ("answered", models.BooleanField(default=False)),
                ("failures", models.PositiveIntegerField(default=0)),
                (
                    "earlier",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.memory",
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memories.memory",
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
            name="Rewording",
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
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Ruling",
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
                ("state", models.TextField(blank=True)),
                ("faded_at", models.DateTimeField(null=True)),
                ("refused_tier", models.TextField(blank=True)),
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Run",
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
                ("kind", models.TextField(choices=[("reflect", "Reflect"), ("decay", "Decay")])),
                ("started_by", models.TextField()),
                ("stage", models.TextField(blank=True)),
                ("stage_seconds", models.JSONField(default=dict)),
                ("finished_at", models.DateTimeField(null=True)),
                ("report", models.JSONField(default=dict)),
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
            name="Step",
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
                    "kind",
                    models.TextField(
                        choices=[
                            ("state", "State"),
                            ("tier", "Tier"),
                            ("value", "Value"),
                            ("merge", "Merge"),
                            ("consolidation", "Consolidation"),
                        ]
                    ),
                ),
                ("reason", models.TextField()),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                ("undone_at", models.DateTimeField(null=True)),
                ("undone_by", models.TextField(blank=True)),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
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
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tally",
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
                ("counts", models.JSONField()),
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
                "verbose_name_plural": "tallies",
            },
        ),
        migrations.CreateModel(
            name="Valuation",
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
                ("appeared", models.IntegerField(default=0)),
                ("helpful", models.IntegerField(default=0)),
                ("unhelpful", models.IntegerField(default=0)),
                ("has_news", models.BooleanField(default=False)),
                ("was_used", models.BooleanField(default=False)),
                ("level", models.SmallIntegerField(default=0)),
                ("factor", models.FloatField(default=1)),
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
        ),
        migrations.CreateModel(
            name="Vote",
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
                ("confirms", models.BooleanField()),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.agent",
                    ),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
        ),
        migrations.CreateModel(
            name="ClaimKey",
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
                ("digest", models.BigIntegerField()),
                ("valid_from", models.DateTimeField()),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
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
            ],
            options={
                "indexes": [
                    models.Index(
                        models.F("digest"), models.F("valid_from"), name="claim_key_in_time"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="conflict",
            index=models.Index(
                models.F("tenant"),
                models.F("id"),
                condition=models.Q(("status", "open"), ("awaits_look", True), _connector="OR"),
                name="conflict_in_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="conflict",
            index=models.Index(
                models.F("tenant"), models.F("status"), models.F("id"), name="conflict_by_status"
            ),
        ),
        migrations.AddIndex(
            model_name="conflict",
            index=models.Index(
                models.F("tenant"), models.F("kind"), models.F("id"), name="conflict_by_kind"
            ),
        ),
        migrations.AddIndex(
            model_name="conflict",
            index=models.Index(
                models.F("subject"), models.F("tenant"), models.F("id"), name="conflict_by_subject"
            ),
        ),
        migrations.AddIndex(
            model_name="conflict",
            index=models.Index(
                models.F("assignee"),
                models.F("id"),
                condition=models.Q(("assignee__isnull", False)),
                name="conflict_by_assignee",
            ),
        ),
        migrations.AddConstraint(
            model_name="conflict",
            constraint=models.UniqueConstraint(
                django.db.models.functions.comparison.Least("earlier", "later"),
                django.db.models.functions.comparison.Greatest("earlier", "later"),
                condition=models.Q(("later__isnull", False)),
                name="one_conflict_per_pair",
            ),
        ),
        migrations.AddConstraint(
            model_name="conflict",
            constraint=models.UniqueConstraint(
                models.F("earlier"),
                condition=models.Q(("later", None), ("status", "open")),
                name="one_open_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="conflict",
            constraint=models.CheckConstraint(
                condition=models.Q(("earlier", models.F("later")), _negated=True),
                name="conflict_sides_differ",
            ),
        ),
        migrations.AddConstraint(
            model_name="conflict",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("awaits_look", False),
                        ("decided_at", None),
                        ("outcome", ""),
                        ("status", "open"),
                    ),
                    models.Q(
                        ("decided_at__isnull", False),
                        ("status", "resolved"),
                        models.Q(("outcome", ""), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="resolved_has_outcome",
            ),
        ),
        migrations.AddConstraint(
            model_name="feedback",
            constraint=models.UniqueConstraint(
                models.F("recall"), models.F("memory"), name="one_verdict"
            ),
        ),
        migrations.AddConstraint(
            model_name="nearduplicate",
            constraint=models.UniqueConstraint(
                fields=("first", "second"), name="near_duplicate_unique"
            ),
        ),
        migrations.AddConstraint(
            model_name="nearduplicate",
            constraint=models.CheckConstraint(
                condition=models.Q(("first__lt", models.F("second"))),
                name="near_duplicate_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="policy",
            constraint=models.UniqueConstraint(models.F("tenant"), name="one_policy"),
        ),
        migrations.AddConstraint(
            model_name="policy",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("cleared_below__gt", 0),
                    ("cleared_below__lt", models.F("decayed_below")),
                    ("decayed_below__lt", models.F("dormant_below")),
                    ("dormant_below__lt", 1),
                ),
                name="thresholds_in_order",
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                models.F("tenant"),
                models.F("failures"),
                models.F("id"),
                condition=models.Q(("answered", False)),
                name="question_to_ask",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(
                models.F("earlier"), models.F("later"), name="one_question_per_pair"
            ),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                models.F("tenant"), models.F("kind"), models.F("id"), name="run_by_kind"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                models.F("tenant"),
                models.F("kind"),
                condition=models.Q(("finished_at", None)),
                name="one_unfinished_run",
            ),
        ),
        migrations.AddIndex(
            model_name="valuation",
            index=models.Index(
                models.F("tenant"),
                models.F("memory"),
                condition=models.Q(("has_news", True)),
                name="valuation_with_news",
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                models.F("memory"), models.F("agent"), name="one_vote_per_agent"
            ),
        ),
    ]
