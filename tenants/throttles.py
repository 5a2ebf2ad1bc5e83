"""Limits on what sends e-mail, so that nobody can fill a stranger's inbox from here."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.utils.crypto import salted_hmac

from tenants import clock, sql
from tenants.errors import TooManyRequests
from tenants.models import Throttle

_WINDOW = timedelta(hours=1)
_ATTEMPT = """
    INSERT INTO tenants_throttle AS held (digest, ends_at, attempts) VALUES (%s, %s, 1)
    ON CONFLICT (digest) DO UPDATE SET attempts = held.attempts + 1
    RETURNING attempts, ends_at
"""


@dataclass(frozen=True)
class HourlyLimit:
    what: str
    most: int

    def attempt(self, who: object) -> None:
        """Count one, or raise. Call it outside any transaction, which a refusal would undo."""
        now = clock.now()
        Throttle.objects.filter(ends_at__lte=now).delete()
        digest = salted_hmac(self.what, str(who), algorithm="sha256").hexdigest()
        [(attempts, ends_at)] = sql.rows(_ATTEMPT, [digest, now + _WINDOW])
        if attempts > self.most:
            seconds = math.ceil((ends_at - now).total_seconds())
            raise TooManyRequests(
                f"There have been too many {self.what}. "
                f"Try again in {math.ceil(seconds / 60)} min.",
                retry_after=seconds,
            )


RESETS_FROM_CLIENT = HourlyLimit("password resets from your network", 20)
RESETS_FOR_ADDRESS = HourlyLimit("password resets for this address", 3)
SIGN_UPS_FROM_CLIENT = HourlyLimit("sign-ups from your network", 10)
SIGN_UPS_FOR_ADDRESS = HourlyLimit("sign-ups for this address", 3)
INVITATIONS_FROM_TENANT = HourlyLimit("invitations from this tenant", 100)
