from django.db import migrations

from tenants.policies import IsolateTenants

TABLES = [
    "conflict",
    "consolidation",
    "feedback",
    "lesson",
    "policy",
    "ruling",
    "run",
    "step",
    "tally",
    "valuation",
]


class Migration(migrations.Migration):
    dependencies = [("reflection", "0001_initial")]

    operations = [IsolateTenants(f"reflection_{table}") for table in TABLES]
