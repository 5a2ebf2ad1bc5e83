from django.db import models

from tenants.models import ErasedBy, Subject, TenantModel


class Consolidation(TenantModel):
    """A cluster that was summarised, its measures, and whether the summary was accepted."""

    erasure = ErasedBy("subject")

    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
