from django.db import migrations

from tenants.policies import IsolateTenants

TABLES = ["decision", "entity", "mention", "name", "relation", "subgraph", "suggestion", "support"]


class Migration(migrations.Migration):
    dependencies = [("graph", "0001_initial")]

    operations = [IsolateTenants(f"graph_{table}") for table in TABLES]
