import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memories", "0006_newest_first")]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="repeats",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.DateTimeField(), null=True
            ),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("fingerprint__isnull", False), ("valid_to__isnull", False)),
                fields=["fingerprint", "space", "subject"],
                name="memory_ended",
            ),
        ),
    ]
