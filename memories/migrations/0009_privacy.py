from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memories", "0008_shelves"),
        ("tenants", "0012_privacy"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="stored_as",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("kind", "message")),
                fields=["tenant", "created_at"],
                name="message_by_age",
            ),
        ),
    ]
