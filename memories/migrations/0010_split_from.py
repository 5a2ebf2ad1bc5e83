from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0009_privacy"),
        ("tenants", "0012_privacy"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="split_from",
            field=models.UUIDField(null=True),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("split_from__isnull", False)),
                fields=["split_from"],
                name="memory_split",
            ),
        ),
    ]
