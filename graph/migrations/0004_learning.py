import django.db.models.deletion
from django.db import migrations, models

import tenants.clock


class Migration(migrations.Migration):
    dependencies = [
        ("graph", "0003_associations"),
        ("memories", "0005_lifecycle"),
        ("tenants", "0003_language_models"),
    ]

    operations = [
        migrations.AddField(
            model_name="association",
            name="prune_at",
            field=models.DateTimeField(default=tenants.clock.now),
        ),
        migrations.AddField(
            model_name="relation",
            name="use",
            field=models.FloatField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name="association",
            name="second",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="memories.memory",
            ),
        ),
        migrations.AddIndex(
            model_name="association",
            index=models.Index(
                condition=models.Q(("potentiated", False)),
                fields=["tenant", "prune_at"],
                name="association_to_prune",
            ),
        ),
        migrations.AddIndex(
            model_name="association",
            index=models.Index(fields=["first", "tenant", "strength"], name="association_from"),
        ),
        migrations.AddIndex(
            model_name="association",
            index=models.Index(fields=["second", "tenant", "strength"], name="association_to"),
        ),
    ]
