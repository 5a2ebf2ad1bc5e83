from django.db import models

from tenants import clock
from tenants.ids import new_id
from tenants.models.base import NoEndUserData


class Tenant(models.Model):
    erasure = NoEndUserData("describes the customer")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    slug = models.SlugField(max_length=63, unique=True)
    time_zone = models.TextField(default="UTC")
    embedder = models.TextField()
    # Every agent is in this group, which holds the grants on the shared and public spaces.
    everyone = models.OneToOneField("auth.Group", models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=clock.now, editable=False)

    def __str__(self) -> str:
        return self.slug
