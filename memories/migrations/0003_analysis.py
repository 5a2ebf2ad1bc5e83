from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0002_row_level_security"),
        ("tenants", "0002_row_level_security"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory", name="tenure_start", field=models.DateTimeField(null=True)
        ),
        migrations.AddField(
            model_name="memory", name="tenure_end", field=models.DateTimeField(null=True)
        ),
        migrations.AddField(
            model_name="memory", name="repeated_at", field=models.DateTimeField(null=True)
        ),
        migrations.AddField(model_name="memory", name="origin", field=models.UUIDField(null=True)),
        migrations.AddField(
            model_name="memory",
            name="analysed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="derived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="facet",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="negated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="recurrence",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="slot",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="tags_inferred",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="memory",
            name="tokens",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="memory",
            name="triples",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="memorysource",
            name="essential",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("facet", ""), _negated=True),
                fields=["subject"],
                name="memory_in_profile",
            ),
        ),
    ]
