from django.db import migrations

from tenants.policies import IsolateTenants

TABLES = ["memory", "memorysource", "memoryversion", "recall", "searchrow", "session"]


class Migration(migrations.Migration):
    dependencies = [("memories", "0001_initial")]

    operations = [
        *(IsolateTenants(f"memories_{table}") for table in TABLES),
        # By default a wide vector moves out of its row, and the scan would fetch each one apart.
        migrations.RunSQL(
            "ALTER TABLE memories_searchrow ALTER embedding SET STORAGE MAIN,"
            " SET (toast_tuple_target = 8160)",
            migrations.RunSQL.noop,
        ),
    ]
