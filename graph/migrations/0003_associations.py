import django.db.models.deletion
from django.db import migrations, models

import tenants.clock
import tenants.ids
from tenants.policies import IsolateTenants


class Migration(migrations.Migration):
    dependencies = [
        ("graph", "0002_row_level_security"),
        ("memories", "0005_lifecycle"),
        ("tenants", "0003_language_models"),
    ]

    operations = [
        migrations.CreateModel(
            name="Association",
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
                ("strength", models.FloatField()),
                ("strengthened_at", models.DateTimeField()),
                ("co_recalls", models.PositiveIntegerField(default=0)),
                ("potentiated", models.BooleanField(default=False)),
                ("clustered_at", models.DateTimeField(null=True)),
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
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("clustered_at", None), ("potentiated", True)),
                        fields=["tenant"],
                        name="association_to_cluster",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second"), name="association_unique"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("first__lt", models.F("second")), ("strength__range", (0, 1))
                        ),
                        name="association_in_range",
                    ),
                ],
            },
        ),
        IsolateTenants("graph_association"),
    ]
