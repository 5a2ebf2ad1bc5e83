from django.db import models

from tenants.ids import new_id
from tenants.models.people import User


class TokenLogin(models.Model):
    """One login to the management API. Its tokens name this row, and end when it does."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    person = models.ForeignKey(User, models.CASCADE, related_name="+")
    # As in a console session: an HMAC that changes with the password.
    password_mark = models.TextField()
    expires_at = models.DateTimeField(db_index=True)
