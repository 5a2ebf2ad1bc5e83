from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tenants", "0006_token_logins"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(models.F("tenant"), models.F("id"), name="audit_newest"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(models.F("tenant"), models.F("id"), name="job_newest"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                models.F("tenant"),
                models.F("id"),
                condition=models.Q(("status", "failed")),
                name="job_failed",
            ),
        ),
        migrations.AddIndex(
            model_name="subject",
            index=models.Index(models.F("tenant"), models.F("id"), name="subject_newest"),
        ),
    ]
