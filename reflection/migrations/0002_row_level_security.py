from django.db import migrations

from tenants.policies import IsolateTenants

TABLES = [
    "awaitedvector",
    "claimkey",
    "conflict",
    "conflictentry",
    "consolidation",
    "feedback",
    "lesson",
    "nearduplicate",
    "policy",
    "question",
    "rewording",
    "ruling",
    "run",
    "step",
    "tally",
    "valuation",
    "vote",
]


class Migration(migrations.Migration):
    dependencies = [("reflection", "0001_initial")]

    operations = [IsolateTenants(f"reflection_{table}") for table in TABLES]
