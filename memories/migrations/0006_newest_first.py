from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memories", "0005_lifecycle")]

    operations = [
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(fields=["tenant", "id"], name="memory_newest"),
        ),
    ]
