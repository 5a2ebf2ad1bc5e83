"""Use makes a memory last longer, and wakes it."""

from collections.abc import Sequence
from datetime import datetime

from memories.models import Memory
from tenants.actors import Actor


def record(uses: Sequence[tuple[Memory, datetime, float]], *, actor: Actor) -> None:
    """Each is a locked memory, when it was used, and the evidence: above 0, and 1 at most."""
