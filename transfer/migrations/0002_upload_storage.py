from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("transfer", "0001_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="importpiece",
            name="stored_as",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
    ]
