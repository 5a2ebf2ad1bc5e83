import django.db.models.deletion
from django.db import migrations, models

import tenants.clock
import tenants.ids
from tenants.policies import IsolateTenants


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0002_row_level_security"),
    ]

    operations = [
        migrations.CreateModel(
            name="LanguageModel",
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
                ("base_url", models.TextField(blank=True)),
                ("encrypted_key", models.TextField(blank=True)),
                ("instructions", models.TextField(blank=True)),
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
                    models.UniqueConstraint(
                        models.F("tenant"), name="language_model_one_per_tenant"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ModelUsage",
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
                ("day", models.DateField()),
                ("model", models.TextField()),
                ("purpose", models.TextField()),
                ("calls", models.PositiveIntegerField(default=0)),
                ("failed_calls", models.PositiveIntegerField(default=0)),
                ("input_tokens", models.PositiveBigIntegerField(default=0)),
                ("output_tokens", models.PositiveBigIntegerField(default=0)),
                ("cost_usd", models.DecimalField(decimal_places=10, max_digits=20, null=True)),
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
                    models.UniqueConstraint(
                        models.F("tenant"),
                        models.F("day"),
                        models.F("model"),
                        models.F("purpose"),
                        name="model_usage_unique",
                    )
                ],
            },
        ),
        IsolateTenants("tenants_languagemodel"),
        IsolateTenants("tenants_modelusage"),
    ]
